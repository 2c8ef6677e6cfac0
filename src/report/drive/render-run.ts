import { clip, plural, shortSha } from '../../system/index.js';
import { duration } from '../phrases.js';
import { plainLine, plainText } from '../sanitise/plain-text.js';
import { type Ink, type Paint, type TerminalStyle, painter } from '../terminal/paint.js';
import { hanging, indented, spaced, wrap } from '../terminal/wrap.js';
import { describeChild } from './child-runs.js';
import { DELIVERED_ELSEWHERE, isDeliveredElsewhere } from './delivered-elsewhere.js';
import { countFacts, itemLabel } from './items.js';
import { answerCommand, cancelCommand, expiryNote } from './question-advice.js';
import { partReason, quotesReply, reasonBesideSteps, withoutRepeats } from './repeats.js';
import type { RunReport, RunStatus, StepReport, StepStatus } from './run-report.js';
import { summaryLines } from './run-summary.js';
import { spentFacts, spentInAll } from './spent.js';
import { stepSummary } from './step-summary.js';

export const statusMarks: Record<StepStatus | RunStatus | 'undone', { glyph: string; ink: Ink }> = {
  pending: { glyph: '·', ink: 'dim' },
  running: { glyph: '▸', ink: 'cyan' },
  completed: { glyph: '✓', ink: 'green' },
  failed: { glyph: '✗', ink: 'red' },
  skipped: { glyph: '-', ink: 'dim' },
  undone: { glyph: '↶', ink: 'yellow' },
  parked: { glyph: '?', ink: 'yellow' },
  interrupted: { glyph: '!', ink: 'yellow' },
};

/** Names are aligned up to this length. One long name would otherwise push every step's facts off the screen. */
const LONGEST_ALIGNED = 32;
const MOST_LISTED = 10;

export function nameColumns(names: readonly string[]): number {
  return Math.max(0, ...names.map(({ length }) => length).filter((length) => length <= LONGEST_ALIGNED));
}

/** `logs` holds the end of each step's log, for `status`. */
export function renderRun(report: RunReport, style: TerminalStyle, logs?: ReadonlyMap<string, string>): string {
  const paint = painter(style.color);
  const width = nameColumns(report.steps.map(({ name }) => name));
  const steps = report.steps.flatMap((step) => [
    stepLine(step, width, paint),
    ...indented(
      (stepSummary(step, report.summary)?.split('\n') ?? []).flatMap((line) => wrap(plainLine(line), style.width - 2)),
    ),
    ...indented(itemLines(step, style.width, paint)),
    ...indented(stepDetails(step, logs?.get(step.name), report.reason, paint)),
  ]);
  const children = (report.children ?? []).map((child) => {
    const { glyph, ink } = statusMarks[child.status];
    return `${paint(glyph, ink)} ${plainLine(describeChild(child))}`;
  });
  const images = report.images.map(({ tag, id }) => `Built ${plainLine(tag)} (${plainLine(id)})`);
  const flags = report.flags.flatMap(({ step, text }) =>
    hanging('flag: ', `${step}: ${text}`, style.width, (label) => paint(label, 'yellow')),
  );
  const about = [`run ${report.run}`, `from ${shortSha(report.base)}`, `isolation: ${report.isolation}`];
  const heading = [paint(plainLine(report.workflow), 'bold'), paint(about.join(' · '), 'dim')];
  const summary = report.summary ? summaryLines(report.summary, style.width, paint) : [];
  return `${spaced([heading, steps, children, summary, images, flags, ending(report, style.width, paint)]).join('\n')}\n`;
}

/** Oldest first. */
export function renderRuns(reports: readonly RunReport[], style: TerminalStyle): string {
  const paint = painter(style.color);
  const lines = reports.map(({ run, workflow, status, steps, durationMs, spent }) => {
    const { glyph, ink } = statusMarks[status];
    const done = `${steps.filter((step) => step.status === 'completed').length} of ${plural(steps.length, 'step')}`;
    const facts = [plainLine(workflow), done, duration(durationMs), ...spentFacts(spent)];
    return `${paint(glyph, ink)} ${run}  ${status.padEnd(11)}  ${facts.join(' · ')}`;
  });
  return `${lines.join('\n') || 'This repository has no runs.'}\n`;
}

function stepLine(step: StepReport, width: number, paint: Paint): string {
  const { name, status, attempts, durationMs, spent } = step;
  const { glyph, ink } = statusMarks[status];
  const facts = [status, attempts > 0 && duration(durationMs), ...countFacts(step), ...spentFacts(spent)];
  return `${paint(glyph, ink)} ${plainLine(name).padEnd(width)}  ${paint(facts.filter(Boolean).join(' · '), 'dim')}`;
}

/** Of a long list, only the items that need a look. */
function itemLines({ items = [] }: StepReport, width: number, paint: Paint): string[] {
  return items.flatMap(({ item, status, reason }, i) => {
    if (items.length > MOST_LISTED && ['completed', 'pending', 'skipped'].includes(status)) return [];
    const { glyph, ink } = statusMarks[status];
    const line = `${paint(glyph, ink)} ${i + 1}. ${itemLabel(item)}  ${paint(status, 'dim')}`;
    return status === 'undone' && reason ? [line, ...indented(wrap(clip(plainLine(reason), 300), width - 8))] : [line];
  });
}

/** `runReason` is printed at the end. A question or a reply that it holds is not printed here too. */
function stepDetails(
  { status, reason, output, log }: StepReport,
  tail: string | undefined,
  runReason: string | null,
  paint: Paint,
): string[] {
  const lines = (text: string | null | undefined): string[] => (text ? plainText(text).trimEnd().split('\n') : []);
  const why = status === 'completed' ? '' : (reason ?? '');
  const quoted = status === 'failed' && quotesReply(runReason, output) ? output : '';
  const shown =
    status === 'parked'
      ? { reason: runReason?.includes(why) ? '' : why, log: withoutRepeats(tail ?? '', why) }
      : partReason(why, withoutRepeats(tail ?? '', quoted));
  return [
    ...lines(shown.reason),
    ...lines(shown.log).map((line) => paint(`│ ${line}`, 'dim')),
    ...(log !== null && (tail !== undefined || status === 'failed') ? [paint(`log: ${plainLine(log)}`, 'dim')] : []),
  ];
}

/** The command that goes on with a run, if one does. */
export function nextCommand({ run, status, question, retryable }: RunReport): string | null {
  if (status === 'parked') return answerCommand(run, question, 'TEXT');
  if (retryable) return `review-swarm drive retry ${run}`;
  return status === 'interrupted' ? `review-swarm drive resume ${run}` : null;
}

function ending(report: RunReport, width: number, paint: Paint): string[] {
  const { status, base, result, delivery, durationMs } = report;
  const reason = reasonBesideSteps(report);
  const next = nextCommand(report);
  const unchanged = report.children ? [] : ['No file was changed.'];
  const range = `${shortSha(base)} ${shortSha(result)}`;
  return [
    `${paint(`drive: ${status.toUpperCase()}`, 'bold', statusMarks[status].ink)} · ${duration(durationMs)}`,
    ...(reason === null
      ? []
      : plainText(reason)
          .trimEnd()
          .split('\n')
          .flatMap((line) => wrapIndented(line, width))),
    ...spentInAll(report).map(plainLine),
    ...(result === base ? unchanged : [`The work is in commit ${shortSha(result)}: git diff ${range}`]),
    ...(delivery
      ? [
          plainLine(
            isDeliveredElsewhere(report)
              ? `${DELIVERED_ELSEWHERE} ${delivery.url ?? delivery.branch}`
              : delivery.url
                ? `Pull request: ${delivery.url}`
                : `It was ${delivery.branch === null ? `left on ${delivery.ref}` : `pushed to the branch ${delivery.branch}`}.`,
          ),
        ]
      : []),
    ...(next ? [`To go on: ${next}`] : []),
    ...(report.question
      ? [`To say no, and end the run: ${cancelCommand(report.run)}`, ...expiryNote(report.question)]
      : []),
  ];
}

/** A question may quote code or a test's output, so a line that fits is left as it is. */
function wrapIndented(line: string, width: number): string[] {
  return line.length <= width ? [line] : wrap(line, width);
}
