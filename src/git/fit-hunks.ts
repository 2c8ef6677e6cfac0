import type { Hunk } from './change.js';

/**
 * Git compares bytes, and a review reads decoded lines. This drops the lines at a hunk's ends that differ only as
 * bytes (in encoding, or a final line break), and returns null unless the hunks turn `before` into `after`.
 */
export function fitHunks(hunks: readonly Hunk[], before: readonly string[], after: readonly string[]): Hunk[] | null {
  const end = { oldStart: before.length + 1, oldCount: 0, newStart: after.length + 1, newCount: 0 };
  let [oldAt, newAt] = [0, 0];
  for (const { oldStart, oldCount, newStart, newCount } of [...hunks, end]) {
    if (oldStart - 1 < oldAt || oldStart - oldAt !== newStart - newAt) return null;
    while (oldAt < oldStart - 1) if (before[oldAt++] !== after[newAt++]) return null;
    oldAt += oldCount;
    newAt += newCount;
  }
  return hunks.map((hunk) => trim(hunk, before, after)).filter((hunk) => hunk.oldCount + hunk.newCount > 0);
}

function trim(hunk: Hunk, before: readonly string[], after: readonly string[]): Hunk {
  let { oldStart, oldCount, newStart, newCount } = hunk;
  const same = (oldLine: number, newLine: number): boolean =>
    oldCount > 0 && newCount > 0 && before[oldLine - 1] === after[newLine - 1];
  while (same(oldStart, newStart)) {
    [oldStart, oldCount, newStart, newCount] = [oldStart + 1, oldCount - 1, newStart + 1, newCount - 1];
  }
  while (same(oldStart + oldCount - 1, newStart + newCount - 1)) [oldCount, newCount] = [oldCount - 1, newCount - 1];
  return { oldStart, oldCount, newStart, newCount };
}
