import { type ChangedFile, readFiles, readTree } from '../../../git/index.js';
import { listSome, plural } from '../../../system/index.js';
import { byScope, showPlace } from '../../hits.js';
import { isHandWritten } from '../../own-code.js';
import type { Hit, Probe, ProbeContext } from '../../probe.js';
import { leftUnchecked } from '../../unchecked.js';
import { type Copy, CopyFinder } from './copy-finder.js';
import { excuseFor, whyMinor } from './excuses.js';
import { type NewBlock, codeFileOf, familyOf, newBlocks, removedKeys } from './new-blocks.js';
import { searchUnchanged } from './search-unchanged.js';

const SHORTEST = 3;

export const duplicate: Probe<'minLines'> = {
  rule: 'structure/duplicate',
  severity: 'note',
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
    const excuses = new Map<Copy, string | null>();
    for (const copy of copies) {
      const tree = await readTree(context.repo, context.change.head);
      // A team that blocks on copies means `minLines` as it stands.
      const minor = context.severity === 'blocker' ? null : await whyMinor(copy, copies, size, tree);
      excuses.set(copy, excuseFor(copy, size, context.change) ?? minor);
    }
    const isExcused = (copy: Copy): boolean => excuses.get(copy) !== null;
    const groups = byScope(context, copies, ({ here }) => here.file.path).flatMap((scoped) => [
      scoped.filter((copy) => !isExcused(copy)),
      scoped.filter(isExcused),
    ]);
    const hits: Hit[] = [];
    for (const [longest, ...rest] of groups) {
      if (longest) hits.push(await hitFor(context, longest, rest, excuses.get(longest) ?? null));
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

/** Each added line starts a block, and the blocks take some thirty times the memory of their text. */
export const MAX_COMPARED_LINES = 50_000;
/** So many lines that only stand beside added ones take about as much as one added line. */
const OLD_LINES_AS_ONE = 5;

/** The files that can be compared at once. */
export function withinLimit(files: readonly ChangedFile[], context: ProbeContext): ChangedFile[] {
  const [kept, rest]: [ChangedFile[], string[]] = [[], []];
  let room = MAX_COMPARED_LINES;
  for (const file of files) {
    const added = addedCount(file);
    const size = added + (file.after.length - added) / OLD_LINES_AS_ONE;
    if (size > room) rest.push(file.path);
    else kept.push(file);
    if (size <= room) room -= size;
  }
  if (rest.length === 0) return kept;
  const limit = `at most ${plural(MAX_COMPARED_LINES, 'added line')} of one language are compared`;
  const counted = `${OLD_LINES_AS_ONE} unchanged lines of a changed file count as one`;
  leftUnchecked(
    context,
    `Copies were not looked for in ${listSome(rest)}: ${limit}, and ${counted}.`,
    'Split the change.',
  );
  return kept;
}

function addedCount({ hunks }: ChangedFile): number {
  return hunks.reduce((sum, { newCount }) => sum + newCount, 0);
}
