import type { ChangedFile, Hunk } from '../../git/change.js';
import type { Hit } from '../probe.js';

/** Where a hit on a hunk goes: on what it adds, or else on what it removes. */
export function placeOf(
  { path }: ChangedFile,
  hunk: Hunk | undefined,
  offset = 0,
): Pick<Hit, 'path' | 'line' | 'side'> {
  if (hunk === undefined) return { path, line: null };
  return hunk.newCount > 0
    ? { path, line: hunk.newStart + Math.min(offset, hunk.newCount - 1) }
    : { path, line: hunk.oldStart + offset, side: 'base' };
}
