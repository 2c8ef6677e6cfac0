import type { ChangedFile } from '../../git/change.js';
import { readFiles } from '../../git/read-tree.js';
import { listSome, plural } from '../../system/words.js';
import { isHandWritten } from '../is-hand-written.js';
import type { Hit, Probe, ProbeContext } from '../probe.js';
import { showPlace } from '../show-place.js';
import { type Copy, CopyFinder } from './duplicate/copy-finder.js';
import { excuseFor } from './duplicate/excuse-for.js';
import { familyOf } from './duplicate/family-of.js';
import { type NewBlock, codeFileOf, newBlocks, removedKeys } from './duplicate/new-blocks.js';
import { searchUnchanged } from './duplicate/search-unchanged.js';
import { addedCount, withinLimit } from './duplicate/within-limit.js';

const SHORTEST = 3;

export const duplicate: Probe<'minLines'> = {
  rule: 'structure/duplicate',
  severity: 'concern',
  summary: 'An added block already exists in the repository, or is added twice.',
  options: { minLines: 10 },
  async run(context, { minLines }) {
    const size = Math.max(SHORTEST, Math.ceil(minLines));
    const edited = context.change.files.filter((file) => file.hunks.length > 0 && isHandWritten(file));
    const families = new Set(edited.flatMap(({ path, newMode }) => familyOf(path, newMode) ?? []));
    const copies: Copy[] = [];
    for (const family of families) {
      const files = edited.filter(({ path, newMode }) => familyOf(path, newMode) === family);
      if (files.some((file) => addedCount(file) >= size / 2))
        copies.push(...(await copiesIn(context, family, files, size)));
    }
    copies.sort((a, b) => b.length - a.length);
    const isExcused = (copy: Copy): boolean => excuseFor(copy, size) !== null;
    const groups = [copies.filter((copy) => !isExcused(copy)), copies.filter(isExcused)];
    const hits: Hit[] = [];
    for (const [longest, ...rest] of groups) {
      if (longest) hits.push(await hitFor(context, longest, rest, excuseFor(longest, size)));
    }
    return hits;
  },
};

async function copiesIn(context: ProbeContext, family: string, changed: ChangedFile[], size: number): Promise<Copy[]> {
  const files = withinLimit(changed, context).map((file) => codeFileOf(family, file));
  const blocks = newBlocks(files, removedKeys(family, context.change.files), size);
  if (blocks.length === 0) return [];
  const finder = new CopyFinder(blocks, size);
  for (const file of files) finder.search(file);
  await searchUnchanged(context, family, finder);
  return finder.copies();
}

async function hitFor(
  { repo, change }: ProbeContext,
  copy: Copy,
  rest: readonly Copy[],
  excuse: string | null,
): Promise<Hit> {
  const { here, there, length, existing, written } = copy;
  const [own, other] = [spanOf(here, length), spanOf(there, length)];
  const text = (await readFiles(repo, change.head, [other.path])).get(other.path);
  const quote = typeof text === 'object' ? (text[other.line - 1]?.trim() ?? '') : '';
  const times = written > 1 ? `${written + 1} times` : 'twice';
  const cure = excuse ?? 'A fix to one copy will miss the other. Keep the block in one place and use it from both.';
  const more = rest.map((each) => `${placeOf(each.here, each.length)} repeats ${placeOf(each.there, each.length)}`);
  const paragraphs = [
    `${placeOf(here, length)} is the same as ${placeOf(there, length)}, apart from white space and comments. ${cure}`,
    more.length > 0 ? `Also: ${listSome(more)}.` : '',
  ];
  return {
    title: `${plural(length, 'line')} of code ${existing > 0 ? `already exist in ${other.path}` : `are added ${times}`}`,
    body: paragraphs.filter((each) => each !== '').join('\n\n'),
    ...own,
    evidence: [{ ref: change.head, path: other.path, line: other.line, quote }],
    excused: excuse !== null,
  };
}

function spanOf({ file, start }: NewBlock, length: number): { path: string; line: number; endLine: number } {
  const numberAt = (index: number): number => file.lines[index]?.number ?? 1;
  return { path: file.path, line: numberAt(start), endLine: numberAt(start + length - 1) };
}

function placeOf(block: NewBlock, length: number): string {
  const { path, line, endLine } = spanOf(block, length);
  return showPlace(path, `${line}-${endLine}`);
}
