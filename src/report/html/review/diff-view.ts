import type { Side } from '../../../probes/finding.js';
import { plural } from '../../../system/words.js';
import { excerptRows } from '../../excerpt-rows.js';
import { type Content, type Markup, markup } from '../markup.js';
import type { ShownFile, ShownFinding } from './choose-shown.js';
import { type LineRow, type Row, diffRows, isLine } from './diff-rows.js';
import { filterKeys, findingCard } from './finding-card.js';
import { gapRow, lineRow } from './row-markup.js';
import type { View } from './view.js';

/** On a narrow screen a finding follows its lines, but no more of them than this. */
const MOST_LINES_BEFORE = 12;
const MOST_EXCERPT_LINES = 40;
/** Rows around a finding. Those after it fill the height of its card. */
const UNFOLDED = { before: 5, after: 24 };
const FEWEST_FOLDED = 10;

/** A file's rows with each finding at its first line. Findings that have no line among the rows come after them. */
export function diffView({ path, findings, allowance }: ShownFile, view: View): Content {
  const file = view.files.get(path);
  const rows = file && allowance !== null ? diffRows(file, findings, allowance) : [];
  const lines = rows.filter(isLine);
  // From the top of the file, because a hunk may begin inside a comment or a string.
  const upTo = (side: Side, source: readonly string[] = []): Markup[] => {
    const last = lines.findLast((row) => (side === 'head' ? row.head !== null : row.head === null))?.[side] ?? 0;
    return view.highlight(path, source.slice(0, last));
  };
  const [before, after] = [upTo('base', file?.before), upTo('head', file?.after)];
  const startOf = ({ side, line }: ShownFinding): number =>
    line === null ? -1 : rows.findIndex((row) => isLine(row) && row[side] === line);
  const starts = findings.map(startOf);
  const placed = findings.filter((_, i) => starts[i] !== -1);

  function show(row: Row): Markup {
    if (!isLine(row)) return gapRow(row);
    const code = row.head === null ? before[(row.base ?? 0) - 1] : after[row.head - 1];
    const kind = row.base === null ? 'added' : row.head === null ? 'removed' : 'same';
    const flagging = placed.filter((finding) => covers(finding, row));
    return lineRow(kind, row, code, flagging);
  }

  /** The rows between two findings. Those far from both are folded, so that a finding is in sight at once. */
  function between(from: number, to: number): Content {
    const first = from === 0 ? 0 : from + UNFOLDED.after;
    const end = to === rows.length ? to : to - UNFOLDED.before;
    const far = rows.slice(first, Math.max(first, end));
    if (placed.length === 0 || far.length < FEWEST_FOLDED) return rows.slice(from, to).map(show);
    const summary = `${plural(far.filter(isLine).length, 'more line')} of the diff`;
    const fold = markup`<details class="far"><summary class="gap">${summary}</summary>${far.map(show)}</details>`;
    return [rows.slice(from, first).map(show), fold, rows.slice(end, to).map(show)];
  }

  const parts: Content[] = [];
  const spots = [...new Set(starts)].filter((start) => start >= 0).sort((a, b) => a - b);
  let done = 0;
  for (const [i, at] of spots.entries()) {
    const here = findings.filter((_, each) => starts[each] === at);
    const length = Math.max(1, ...here.map(({ line, endLine }) => (endLine ?? line ?? 0) - (line ?? 0) + 1));
    const end = Math.min(at + length, at + MOST_LINES_BEFORE, spots[i + 1] ?? rows.length);
    const cards = here.map((finding) => findingCard(finding, view));
    const spot = markup`<div class="spot">${cards}<div class="lines">${rows.slice(at, end).map(show)}</div></div>`;
    parts.push(between(done, at), spot);
    done = end;
  }
  parts.push(between(done, rows.length));
  const others = findings.filter((finding) => !placed.includes(finding));
  return [parts, others.map((finding) => excerptView(finding, rows.length > 0, view))];
}

/** A finding beside the code, or the words, that it carries itself. */
export function excerptView(finding: ShownFinding, besideDiff: boolean, view: View): Markup {
  const { path, side, line } = finding;
  const excerpt = excerptRows(finding).slice(0, MOST_EXCERPT_LINES);
  const code = view.highlight(
    path ?? '',
    excerpt.map(({ text }) => text),
  );
  const rows = excerpt.map(({ number, quoted }, i) => {
    const numbers = { base: null, head: null, [side]: number === '' ? null : Number(number) };
    return lineRow('same', numbers, code[i], quoted ? [finding] : []);
  });
  const place = line === null ? 'About the whole file' : besideDiff ? 'Outside the changed lines' : 'Excerpt';
  const label = path === null ? 'In the words of the change' : place;
  return markup`<div class="spot apart" ${filterKeys(finding)}>${findingCard(finding, view)}
    <div class="lines"><div class="gap">${label}</div>${rows}</div></div>`;
}

function covers({ side, line, endLine }: ShownFinding, row: LineRow): boolean {
  const number = row[side];
  return number !== null && line !== null && number >= line && number <= (endLine ?? line);
}
