import type { LensResult, Report, ReportedChange } from '../../review/index.js';
import { listSome, shortSha } from '../../system/index.js';
import { extendsLines } from '../extends-line.js';
import { asShown, changeSize, cost, duration, findingCounts, modelName } from '../phrases.js';
import { plainLine } from '../sanitise/plain-text.js';
import { testsLine } from '../shown-proof.js';
import { verdictRemarks } from '../verdict-remarks.js';
import { findingLines } from './finding-lines.js';
import { type TerminalOptions, type TerminalView, painter, verdictMarks } from './paint.js';
import { errorLines } from './proof-lines.js';
import { hanging, indented, spaced, wrap, wrapProse } from './wrap.js';

/** A change that touches a vendored tree would otherwise open with thousands of lines. */
const MOST_FILES = 20;

/** The report for a person at a terminal, with a final newline. */
export function renderTerminal(report: Report, options: TerminalOptions): string {
  const view = { ...options, paint: painter(options.color) };
  const remarks = verdictRemarks(report).flatMap((text) => wrap(text, view.width));
  const lines = spaced([
    [...changeLines(report.change, view), ...extendsLines(report).flatMap((line) => wrap(line, view.width))],
    lensesLines(report.lenses, view),
    report.notices.flatMap((notice) => remark('notice', notice, view)),
    [view.paint(cost(report.lenses, report.durationMs), 'dim'), report.line, ...remarks],
  ]);
  return `${lines.join('\n')}\n`;
}

export function changeLines(change: ReportedChange, view: TerminalView): string[] {
  const { paint, width } = view;
  const subject = [change.pr !== null && `PR #${change.pr}`, change.title].filter(Boolean).join(' · ');
  const range = `${shortSha(change.base)}..${change.uncommitted ? 'uncommitted work' : shortSha(change.head)}`;
  const noted = change.files.filter((file) => file.notes.length > 0);
  return [
    ...(subject === '' ? [] : wrap(subject, width).map((line) => paint(line, 'bold'))),
    ...(change.head === '' ? [] : [paint(`${range} · ${changeSize(change.files)}`, 'dim')]),
    ...[...skippedByReason(change)].flatMap(([reason, paths]) =>
      remark('skipped', `${listSome(paths, MOST_FILES)} (${reason})`, view),
    ),
    ...noted.slice(0, MOST_FILES).flatMap((file) => remark('file', `${file.path} (${file.notes.join('; ')})`, view)),
    ...(noted.length > MOST_FILES ? remark('file', `${noted.length - MOST_FILES} more: see --format json`, view) : []),
  ];
}

function skippedByReason({ files }: ReportedChange): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { path, skipped } of files) {
    if (skipped === null) continue;
    const paths = groups.get(skipped) ?? [];
    paths.push(path);
    groups.set(skipped, paths);
  }
  return groups;
}

/** Lenses that take one line each stay together; a blank line sets the others apart. */
function lensesLines(lenses: readonly LensResult[], view: TerminalView): string[] {
  const blocks = lenses.map((lens) => [
    heading(lens, view),
    ...indented(body(lens, { ...view, width: view.width - 2 })),
  ]);
  return blocks.flatMap((lines, i) => {
    const previous = blocks[i - 1];
    return previous && previous.length + lines.length > 2 ? ['', ...lines] : lines;
  });
}

function heading(lens: LensResult, { paint }: TerminalView): string {
  const { glyph, ink } = verdictMarks[lens.verdict];
  const title = paint(`${glyph} ${plainLine(lens.name)} lens — ${lens.verdict.toUpperCase()}`, 'bold', ink);
  const details = [
    findingCounts(lens.findings),
    plainLine(modelName(lens)),
    lens.cached && 'stored result',
    duration(lens.durationMs),
  ];
  return `${title} ${paint(`· ${details.filter(Boolean).join(' · ')}`, 'dim')}`;
}

function body(lens: LensResult, view: TerminalView): string[] {
  const opening = [
    ...(lens.tests ? wrap(testsLine(lens.tests), view.width) : []),
    ...(lens.error === null ? [] : errorLines(`Could not finish. ${lens.error}`, view)),
    ...wrapProse(lens.summary, view.width),
  ];
  const findings = lens.findings.map((finding) => findingLines(asShown(finding), view));
  const remarks = [
    ...lens.fixed.flatMap(({ severity, title }) => remark(`fixed ${severity}`, title, view)),
    ...lens.notices.flatMap((notice) => remark('notice', notice, view)),
    ...lens.dropped.flatMap(({ severity, title, reason }) =>
      remark(`dropped ${severity}`, `${title} (${reason})`, view),
    ),
  ];
  return [...(opening.length === 0 && findings.length > 0 ? [''] : []), ...spaced([opening, ...findings, remarks])];
}

export function remark(name: string, text: string, { paint, width }: TerminalView): string[] {
  return hanging(`${name}: `, text, width, (label) => paint(label, 'dim'));
}
