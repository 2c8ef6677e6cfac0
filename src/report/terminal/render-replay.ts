import { type Finding, severities } from '../../probes/index.js';
import type { ReplayReport, ReplayedChange, TestSummary } from '../../review/index.js';
import { plural, shortSha } from '../../system/index.js';
import { extendsLines } from '../extends-line.js';
import { duration } from '../phrases.js';
import { plainLine } from '../sanitise/plain-text.js';
import { testsLine } from '../shown-proof.js';
import { findingLines } from './finding-lines.js';
import { type TerminalOptions, type TerminalView, painter } from './paint.js';
import { errorLines } from './proof-lines.js';
import { remark } from './render-terminal.js';
import { indented, spaced, wrap } from './wrap.js';

/** What would have been blocked or was proved, or with `everyFinding` all that was found; then how often each rule fires. */
export function renderReplay(report: ReplayReport, options: TerminalOptions, everyFinding: boolean): string {
  const view = { ...options, paint: painter(options.color) };
  const isShown = (finding: Finding): boolean =>
    everyFinding || finding.severity === 'blocker' || finding.proof !== undefined;
  const changes = report.changes.map((change) => changeLines(change, change.findings.filter(isShown), view));
  const hint = view.paint("To read a rule's findings, add --rule NAME.", 'dim');
  const settings = [
    ...extendsLines(report).flatMap((line) => wrap(line, view.width)),
    ...(report.notices ?? []).flatMap((notice) => remark('notice', notice, view)),
  ];
  const lines = spaced([
    ...changes,
    ruleTable(report, view),
    settings,
    [...totalLines(report), ...(everyFinding ? [] : [hint])],
  ]);
  return `${lines.join('\n')}\n`;
}

function changeLines(
  { commit, subject, errors, tests, notices = [] }: ReplayedChange,
  findings: readonly Finding[],
  view: TerminalView,
): string[] {
  if (findings.length + errors.length + notices.length === 0) return [];
  const inner = { ...view, width: view.width - 2 };
  return [
    ...wrap(`${shortSha(commit)} ${subject}`, view.width).map((line) => view.paint(line, 'bold')),
    ...indented(
      spaced([
        tests ? wrap(testsLine(tests), inner.width) : [],
        ...errors.map((error) => errorLines(`Could not be reviewed. ${error}`, inner)),
        ...findings.map((finding) => findingLines(finding, inner)),
        notices.flatMap((notice) => remark('notice', notice, inner)),
      ]),
    ),
  ];
}

function ruleTable({ rules }: ReplayReport, { paint }: TerminalView): string[] {
  const width = Math.max(...rules.map(({ rule }) => rule.length));
  const row = (name: string, cells: readonly (string | number)[]): string =>
    plainLine(name).padEnd(width) + cells.map((cell) => String(cell || '·').padStart(10)).join('');
  return [
    paint(row('rule', ['changes', ...severities.map((severity) => `${severity}s`)]), 'bold'),
    ...rules
      .toSorted((a, b) => b.changes - a.changes)
      .map((each) => row(each.rule, [each.changes, ...severities.map((severity) => each[severity])])),
  ];
}

function totalLines({ totals, tip, durationMs, changes: all }: ReplayReport): string[] {
  const { changes, blocked, errors, concerns } = totals;
  return [
    `${plural(changes, 'merged change')} up to ${shortSha(tip)} · probes only · ${duration(durationMs)}`,
    `${blocked} would have been blocked (${((100 * blocked) / changes).toFixed(1)}%), ` +
      `with ${(concerns / changes).toFixed(2)} concerns a change.`,
    ...testTotals(all.flatMap(({ tests }) => tests ?? [])),
    ...(errors > 0 ? [`${errors} could not be reviewed.`] : []),
  ];
}

function testTotals(runs: readonly TestSummary[]): string[] {
  if (runs.length === 0) return [];
  const total = (key: 'tried' | 'noticed'): number => runs.reduce((sum, { edits }) => sum + edits[key], 0);
  const edits = total('tried') === 0 ? '' : ` They noticed ${total('noticed')} of ${plural(total('tried'), 'edit')}.`;
  return [`Ran the tests of ${plural(runs.length, 'change')}.${edits}`];
}
