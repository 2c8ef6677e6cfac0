import type { ChangedFile, Hunk } from '../../../git/change.js';
import { likeness } from '../likeness.js';
import type { Swallow } from './find-swallows.js';

export interface FileSwallows {
  file: ChangedFile;
  before: Swallow[];
  after: Swallow[];
}

interface Touched {
  file: ChangedFile;
  swallow: Swallow;
  hunks: Hunk[];
  words: Set<string>;
}

/** Ways to tell that a handler is an old one, surest first: moved, moved and edited, edited in place. */
const SAME: ((now: Touched, old: Touched) => boolean)[] = [
  (now, old) => likeness(now.words, old.words) === 1,
  (now, old) => likeness(now.words, old.words) >= 0.5,
  (now, old) => now.hunks.some((hunk) => old.hunks.includes(hunk)),
];

/** The unexplained handlers that the change wrote or emptied. Each one that it took away accounts for one of them. */
export function newSwallows(files: readonly FileSwallows[]): { file: ChangedFile; swallow: Swallow }[] {
  let added = files.flatMap(({ file, after }) => touched(file, after, 'new'));
  const removed = files.flatMap(({ file, before }) => touched(file, before, 'old'));
  for (const isSame of SAME) {
    added = added.filter((now) => {
      const at = removed.findIndex((old) => old.swallow.kind === now.swallow.kind && isSame(now, old));
      if (at >= 0) removed.splice(at, 1);
      return at < 0;
    });
  }
  return added.filter(({ swallow }) => !swallow.commented);
}

function touched(file: ChangedFile, swallows: readonly Swallow[], side: 'old' | 'new'): Touched[] {
  return swallows.flatMap((swallow) => {
    // A hunk with no lines on this side lies between two lines, and counts if both are the handler's.
    const hunks = file.hunks.filter(
      (hunk) => hunk[`${side}Start`] <= swallow.endLine && hunk[`${side}Start`] + hunk[`${side}Count`] > swallow.line,
    );
    return hunks.length > 0 ? [{ file, swallow, hunks, words: new Set(swallow.guarded.match(/\w+/g)) }] : [];
  });
}
