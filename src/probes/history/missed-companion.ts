import { type ChangedFile, addedLines, removedLines } from '../../git/change.js';
import { isLockFile } from '../../git/file-kinds.js';
import { matchGlobs } from '../../system/match-globs.js';
import { clip, listSome, shortSha } from '../../system/words.js';
import type { Declared, Hit, Probe } from '../probe.js';
import { codeGrowth } from './code-lines.js';
import { type Companion, findCompanions } from './find-companions.js';
import { placeOf } from './place-of.js';
import { isSignificantPath } from './significant-lines.js';

const MOST_HITS = 3;
const EXAMPLES = 3;
/** What a line of a manifest holds if it names a dependency. */
const DEPENDENCY = /\d\.\d|["'][~^>=]*\d+["']|\b(workspace|catalog|link|file):/;

export const missedCompanion: Probe<'support' | 'confidence'> = {
  rule: 'history/missed-companion',
  severity: 'concern',
  summary: 'A file that nearly always changes with these did not.',
  options: { support: 10, confidence: 0.9 },
  async run({ repo, change, declared }, thresholds) {
    const files = change.files.filter(
      (file) => file.status === 'modified' && isSignificantPath(file.path) && editedCode(file).length > 0,
    );
    const found = (await findCompanions(repo, change, files, thresholds)).filter((each) => isOwed(each, declared));
    const byFile = new Map<ChangedFile, Companion[]>();
    const named = new Set<string>();
    for (const each of found) {
      if (!named.has(each.companion)) byFile.set(each.file, [...(byFile.get(each.file) ?? []), each]);
      named.add(each.companion);
    }
    return [...byFile.values()].slice(0, MOST_HITS).flatMap(describe);
  },
};

/** Comments, formatting and moved lines call for nothing elsewhere. */
function editedCode(file: ChangedFile): string[] {
  const [removed = [], added = []] = [removedLines, addedLines].map((of) => of(file).map(({ text }) => text));
  return [...codeGrowth(removed, added, file.path).keys()];
}

function isOwed({ file, companion }: Companion, { ignore, generated }: Declared): boolean {
  if (matchGlobs(ignore)(companion)) return false;
  // A declared pair is the business of `structure/generated-edit`.
  if (generated.some(({ path, from }) => [file.path, companion].every(matchGlobs([path, ...from])))) return false;
  return !isLockFile(companion) || editedCode(file).some((line) => DEPENDENCY.test(line));
}

function describe([first, ...others]: Companion[]): Hit[] {
  if (first === undefined) return [];
  const { file, companion, together, of } = first;
  const examples = together.slice(0, EXAMPLES);
  const more = listSome(others.map((each) => `\`${each.companion}\` (${each.together.length} of ${each.of})`));
  const body = [
    `${together.length} of the last ${of} changes to \`${file.path}\` also changed \`${companion}\`, such as:`,
    examples.map(({ sha, title }) => `- ${shortSha(sha)}: ${clip(title, 120)}`).join('\n'),
    ...(more ? [`The same goes for ${more}.`] : []),
    'This change does not. Check whether it needs the matching edit.',
  ];
  return [
    {
      title: `${companion} nearly always changes with this file, and did not`,
      body: body.join('\n\n'),
      ...placeOf(file, file.hunks[0]),
      key: companion,
      commits: examples.map(({ sha }) => sha),
    },
  ];
}
