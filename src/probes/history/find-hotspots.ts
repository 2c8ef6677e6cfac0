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

/** The lines that are being followed back, in the form that they had then. */
interface Trail {
  path: string;
  followed: Map<string, Spot>;
  /** The file's other lines. Following one of them would lead to the history of that other place. */
  elsewhere: ReadonlySet<string>;
}

/** Follows each rewritten line back through its earlier forms, by its text, so merges and moves do not lose it. */
export function findHotspots({ file, steps }: FilePast, kept: ReadonlySet<string>): Spot[] {
  const { path, before } = file;
  const copies = codeGrowth([], before, path);
  const spots = file.hunks.flatMap(spotsIn);
  const followed = new Map<string, Spot>();
  for (const spot of spots) {
    for (const key of codeLines(linesOf(spot, before), path)) {
      if (copies.get(key) === 1 && !kept.has(key)) followed.set(key, spot);
    }
  }
  const elsewhere = new Set([...copies.keys()].filter((key) => !followed.has(key)));
  for (const step of steps) if (followed.size > 0) stepBack({ path, followed, elsewhere }, step);
  return spots;
}

function spotsIn(hunk: Hunk): Spot[] {
  return Array.from({ length: Math.ceil(hunk.oldCount / SPAN) }, (_, i) => ({
    hunk,
    offset: i * SPAN,
    fixes: new Set(),
  }));
}

function linesOf({ hunk, offset }: Spot, before: readonly string[]): string[] {
  const first = hunk.oldStart - 1 + offset;
  return before.slice(first, first + Math.min(SPAN, hunk.oldCount - offset));
}

/** Credits the commit to the spots whose lines it wrote, and goes on with the lines that those replaced. */
function stepBack({ path, followed, elsewhere }: Trail, { commit, patch }: FilePast['steps'][number]): void {
  const growth = codeGrowth(
    patch.flatMap(({ removed }) => removed),
    patch.flatMap(({ added }) => added),
    path,
  );
  for (const { removed, added } of patch) {
    const earlier = removed.length > SPAN ? [] : codeLines(removed, path).filter((key) => !elsewhere.has(key));
    for (const key of codeLines(added, path)) {
      const spot = followed.get(key);
      if (spot === undefined || (growth.get(key) ?? 0) <= 0) continue;
      followed.delete(key);
      if (isFix(commit.title)) spot.fixes.add(commit);
      for (const each of earlier) followed.set(each, spot);
    }
  }
}
