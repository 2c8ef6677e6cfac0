import type { ChangedFile } from '../../../git/index.js';
import type { Finding } from '../../../probes/index.js';

/** A line's number in the base and in the head. An added line has no `base`, and a removed one no `head`. */
export interface LineRow {
  base: number | null;
  head: number | null;
}

/** Lines that are not shown, and how many of them are changed. */
export interface GapRow {
  lines: number;
  changed: number;
}

export type DiffRow = LineRow | GapRow;
type FindingLine = Pick<Finding, 'line' | 'side'>;
type Diff = Pick<ChangedFile, 'after' | 'hunks'>;

const CONTEXT = 3;
/** What is kept around a finding in a file that is cut. */
const AROUND = { before: 3, after: 12 };

/** The hunks with their context, up to `allowance` changed lines; past that, only what surrounds a finding. */
export function diffRows(file: Diff, places: readonly FindingLine[], allowance: number): DiffRow[] {
  const all = allRows(file);
  const inDiff = new Uint8Array(all.length);
  const kept = new Uint8Array(all.length);
  let changed = 0;
  for (const [i, row] of all.entries()) {
    if (!isChanged(row)) continue;
    inDiff.fill(1, Math.max(0, i - CONTEXT), i + CONTEXT + 1);
    if (++changed <= allowance) kept.fill(1, Math.max(0, i - CONTEXT), i + CONTEXT + 1);
  }
  for (const { side, line } of places) {
    const at = line === null ? -1 : all.findIndex((row) => row[side] === line);
    if (!inDiff[at]) continue;
    for (let i = at - AROUND.before; i <= at + AROUND.after; i++) if (inDiff[i]) kept[i] = 1;
  }

  const rows: DiffRow[] = [];
  let gap: GapRow | null = null;
  for (const [i, row] of all.entries()) {
    // A gap of one line would take as much room as the line.
    if (kept[i] || (kept[i + 1] && (i === 0 || kept[i - 1]))) {
      rows.push(row);
      gap = null;
      continue;
    }
    if (gap === null) rows.push((gap = { lines: 0, changed: 0 }));
    gap.lines++;
    gap.changed += Number(isChanged(row));
  }
  return rows;
}

export function isLine(row: DiffRow): row is LineRow {
  return 'head' in row;
}

function isChanged({ base, head }: LineRow): boolean {
  return base === null || head === null;
}

function allRows({ after, hunks }: Diff): LineRow[] {
  const rows: LineRow[] = [];
  let [base, head] = [1, 1];
  const unchangedUpTo = (end: number): void => {
    while (head < end) rows.push({ base: base++, head: head++ });
  };
  for (const { oldCount, newStart, newCount } of hunks) {
    unchangedUpTo(newStart);
    for (let i = 0; i < oldCount; i++) rows.push({ base: base++, head: null });
    for (let i = 0; i < newCount; i++) rows.push({ base: null, head: head++ });
  }
  unchangedUpTo(after.length + 1);
  return rows;
}
