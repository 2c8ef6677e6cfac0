import type { ChangedFile } from '../../../git/change.js';
import { listSome, plural } from '../../../system/words.js';
import { leftUnchecked } from '../../left-unchecked.js';
import type { ProbeContext } from '../../probe.js';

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

export function addedCount({ hunks }: ChangedFile): number {
  return hunks.reduce((sum, { newCount }) => sum + newCount, 0);
}
