import type { DiffPlace } from '../../github/index.js';
import type { Finding } from '../../probes/index.js';

/** Where GitHub takes a comment: the head's lines of each hunk, and each run of removed lines. */
export function commentablePlaces(path: string, patch: string): DiffPlace[] {
  const places: DiffPlace[] = [];
  let oldLine = 0;
  let removed: DiffPlace | null = null;
  for (const row of patch.split('\n')) {
    const [, oldStart, newStart, newCount = '1'] = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))? @@/.exec(row) ?? [];
    if (row.startsWith('-')) {
      if (removed) removed.endLine = oldLine;
      else places.push((removed = { path, side: 'base', line: oldLine, endLine: oldLine }));
    } else removed = null;
    if (/^[- ]/.test(row)) oldLine++;
    if (newStart === undefined) continue;
    oldLine = Number(oldStart);
    const line = Number(newStart);
    if (newCount !== '0') places.push({ path, side: 'head', line, endLine: line + Number(newCount) - 1 });
  }
  return places;
}

export function placeOf({ path, side, line, endLine }: Finding): DiffPlace | null {
  return path === null || line === null ? null : { path, side, line, endLine: Math.max(line, endLine ?? line) };
}

/** As much of the finding's lines as one comment can cover. Null if they are outside every hunk. */
export function placeFinding(finding: Finding, commentable: readonly DiffPlace[]): DiffPlace | null {
  const wanted = placeOf(finding);
  const parts = commentable.flatMap((place) => overlap(wanted, place) ?? []);
  return parts.toSorted((a, b) => size(b) - size(a))[0] ?? null;
}

/** Two lenses seldom quote exactly the same lines, while one line of a long function is another matter than the whole. */
export function isSamePlace(a: DiffPlace | null, b: DiffPlace | null): boolean {
  return 2 * size(overlap(a, b)) >= Math.max(size(a), size(b), 1);
}

export function isExactly(a: DiffPlace | null, b: DiffPlace | null): boolean {
  return size(overlap(a, b)) === Math.max(size(a), size(b), 1);
}

function overlap(a: DiffPlace | null, b: DiffPlace | null): DiffPlace | null {
  if (!a || !b || a.path !== b.path || a.side !== b.side) return null;
  const shared = { ...a, line: Math.max(a.line, b.line), endLine: Math.min(a.endLine, b.endLine) };
  return shared.line <= shared.endLine ? shared : null;
}

function size(place: DiffPlace | null): number {
  return place ? place.endLine - place.line + 1 : 0;
}
