import { type Change, type Hunk, addedLines } from '../../git/change.js';
import type { PastCommit } from '../../git/history/recent-history.js';
import { codeGrowth, codeLine, codeLines } from './code-lines.js';
import { isFix } from './commit-kinds.js';
import type { FilePast } from './file-pasts.js';

/** A few neighbouring lines that the change rewrites or removes. */
export interface Spot {
  hunk: Hunk;
  /** How far into the hunk they start. */
  offset: number;
  /** Newest first. */
  fixes: Set<PastCommit>;
}

/** Lines further apart than this are not one place, and a longer rewrite leaves no telling which line became which. */
const SPAN = 10;

/** The lines that the change adds anywhere. One that it also removes was only moved or reformatted. */
export function keptLines({ files }: Change): Set<string> {
  return new Set(files.flatMap((file) => addedLines(file).flatMap(({ text }) => codeLine(text, file.path) ?? [])));
}

/** Follows each rewritten line back through its earlier forms, by its text, so merges and moves do not lose it. */
export function findHotspots({ file, steps }: FilePast, kept: ReadonlySet<string>): Spot[] {
  const copies = codeGrowth([], file.before, file.path);
  const spots: Spot[] = [];
  const followed = new Map<string, Spot>();
  for (const hunk of file.hunks) {
    for (let offset = 0; offset < hunk.oldCount; offset += SPAN) {
      const spot: Spot = { hunk, offset, fixes: new Set() };
      spots.push(spot);
      const first = hunk.oldStart - 1 + offset;
      for (const text of file.before.slice(first, first + Math.min(SPAN, hunk.oldCount - offset))) {
        const key = codeLine(text, file.path);
        if (key !== null && copies.get(key) === 1 && !kept.has(key)) followed.set(key, spot);
      }
    }
  }
  const elsewhere = new Set([...copies.keys()].filter((key) => !followed.has(key)));
  for (const { commit, patch } of followed.size > 0 ? steps : []) {
    const growth = codeGrowth(
      patch.flatMap(({ removed }) => removed),
      patch.flatMap(({ added }) => added),
      file.path,
    );
    for (const { removed, added } of patch) {
      for (const key of codeLines(added, file.path)) {
        const spot = followed.get(key);
        if (spot === undefined || (growth.get(key) ?? 0) <= 0) continue;
        followed.delete(key);
        if (isFix(commit.title)) spot.fixes.add(commit);
        if (removed.length > SPAN) continue;
        // A line that the file still has elsewhere would lead to the history of that other place.
        for (const earlier of codeLines(removed, file.path)) {
          if (!elsewhere.has(earlier)) followed.set(earlier, spot);
        }
      }
    }
  }
  return spots;
}
