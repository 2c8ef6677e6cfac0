import { type Change, type ChangedFile, addedLines, removedLines } from '../../git/change.js';
import { hasGeneratedHeader, isSourcePath, isTestPath } from '../../git/file-kinds.js';
import { languageOf } from '../../syntax/languages.js';
import { type FunctionSpan, readFunctions } from '../../syntax/read-functions.js';
import { isOwnCode } from '../is-own-code.js';
import type { Hit, Probe } from '../probe.js';

export const fileSize: Probe<'maxLines'> = {
  rule: 'structure/file-size',
  severity: 'concern',
  summary: 'A source file grows past the limit on lines.',
  options: { maxLines: 500 },
  async run({ change }, { maxLines }) {
    const hits: Hit[] = [];
    for (const file of change.files) {
      if (file.before.length > maxLines || file.after.length <= maxLines) continue;
      if (!isWrittenSource(file) || isSplitFromLarger(file, change, maxLines)) continue;
      hits.push(hitFor(file, await readFunctions(file.path, file.after), maxLines));
    }
    return hits;
  },
};

function isWrittenSource({ path, after }: ChangedFile): boolean {
  const isSource = isSourcePath(path) || languageOf(path, after) !== null;
  return isSource && isOwnCode(path) && !isTestPath(path) && !hasGeneratedHeader(after);
}

/** Code that leaves a file which was over the limit already is a step towards the cure. */
function isSplitFromLarger(file: ChangedFile, change: Change, maxLines: number): boolean {
  const larger = change.files.filter(({ before }) => before.length > maxLines);
  const left = new Set(larger.flatMap(removedLines).map(({ text }) => text.trim()));
  const added = addedLines(file).filter(({ text }) => /\w/.test(text));
  return added.filter(({ text }) => left.has(text.trim())).length > added.length / 2;
}

function hitFor(file: ChangedFile, functions: FunctionSpan[] | null, maxLines: number): Hit {
  const largest = (functions ?? []).toSorted((a, b) => b.endLine - b.line - (a.endLine - a.line)).slice(0, 3);
  return {
    title: `Grows from ${file.before.length} to ${file.after.length} lines, past the limit of ${maxLines}`,
    body: largest.map(({ name, line, endLine }) => `- \`${name}\`: lines ${line} to ${endLine}`).join('\n'),
    path: file.path,
    line: null,
    quote: 'over the limit on lines',
  };
}
