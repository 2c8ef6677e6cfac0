import { type DiffRow, isLine } from './diff-rows.js';

/** Rows, from `start` up to `end`. */
export interface RowRange {
  start: number;
  end: number;
}

/** Neighbouring findings and their rows, which begin with some context. */
export interface Scene<T> extends RowRange {
  /** From the top. */
  findings: T[];
}

const LEAD_IN = 4;
/** A finding that starts this near to a scene's first joins it. On a narrow screen no more rows come before the cards. */
const MOST_ROWS = 12;
/** Rows after a scene that stay in sight, to fill the height of its cards. */
const UNFOLDED = 24;

/** Groups findings, so that the code is not broken up to make room for each one's card. */
export function scenesOf<T extends RowRange>(rows: readonly DiffRow[], findings: readonly T[]): Scene<T>[] {
  const scenes: Scene<T>[] = [];
  let limit = 0;
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    let scene = scenes.at(-1);
    if (!scene || finding.start >= limit) {
      const lead = Math.max(finding.start - LEAD_IN, scene?.end ?? 0);
      const start = lead + rows.slice(lead, finding.start).findLastIndex((row) => !isLine(row)) + 1;
      scenes.push((scene = { start, end: start, findings: [] }));
      limit = Math.min(finding.start + MOST_ROWS, rows.length);
    }
    scene.findings.push(finding);
    scene.end = Math.max(scene.end, Math.min(finding.end, limit));
  }
  return scenes;
}

/** Where the fold after a scene begins: at a gap, if one is near, so that no scrap of a hunk is left outside it. */
export function foldAfter(rows: readonly DiffRow[], scene: RowRange): number {
  const end = scene.end + UNFOLDED;
  const gap = rows.slice(end - LEAD_IN, end).findIndex((row) => !isLine(row));
  return gap === -1 ? end : end - LEAD_IN + gap;
}
