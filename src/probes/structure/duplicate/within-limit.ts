import type { ChangedFile } from '../../../git/change.js';
import { UserError } from '../../../system/errors.js';
import { listSome, plural } from '../../../system/words.js';
import type { ProbeContext } from '../../probe.js';

/** Each added line starts a block, and the blocks take some thirty times the memory of their text. */
export const MAX_COMPARED_LINES = 50_000;
/** A line that only stands beside added ones takes about this share of that. */
const OLD_LINE_SHARE = 0.2;

/** The files that can be compared at once. A rule that gates must not pass the rest unread. */
export function withinLimit(files: readonly ChangedFile[], { severity, notice }: ProbeContext): ChangedFile[] {
  const [kept, rest]: [ChangedFile[], string[]] = [[], []];
  let room = MAX_COMPARED_LINES;
  for (const file of files) {
    const added = addedCount(file);
    const size = added + (file.after.length - added) * OLD_LINE_SHARE;
    if (size > room) rest.push(file.path);
    else kept.push(file);
    if (size <= room) room -= size;
  }
  if (rest.length === 0) return kept;
  const said = `Copies were not looked for in ${listSome(rest)}: at most ${plural(MAX_COMPARED_LINES, 'added line')} are compared.`;
  if (severity === 'blocker') throw new UserError(`${said} Split the change.`);
  notice(said);
  return kept;
}

export function addedCount({ hunks }: ChangedFile): number {
  return hunks.reduce((sum, { newCount }) => sum + newCount, 0);
}
