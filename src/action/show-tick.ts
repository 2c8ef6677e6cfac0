import { randomUUID } from 'node:crypto';
import { info, notice, setFailed } from '@actions/core';
import {
  DELIVERED_ELSEWHERE,
  type RunReport,
  childOutcome,
  codeBlock,
  codeSpan,
  dispatchAdvice,
  duration,
  expiryNote,
  isDeliveredElsewhere,
  plainText,
  renderRun,
  spentFacts,
  spentInAll,
  stepSummary,
  summaryLines,
} from '../report/index.js';
import { type Environment, clip } from '../system/index.js';
import { addToSummary, output } from './show-outcome.js';

const REASON_CHARACTERS = 20_000;

/** The log, the job summary, and the outputs that name the run and its pull request. `isKept`: on the remote. */
export async function showTick(report: RunReport, isKept: boolean, env: Environment): Promise<void> {
  const resume = randomUUID();
  // Agents wrote some of it, and the runner obeys what it reads in the log.
  info(`::stop-commands::${resume}`);
  // This machine is about to go, so only a run on the remote can be retried.
  info(
    renderRun(
      { ...report, retryable: report.retryable && isKept },
      { color: false, links: false, width: 120 },
    ).trimEnd(),
  );
  info(`::${resume}::`);
  output('run', report.run);
  output('pull-request', report.delivery?.url ?? '');
  await addToSummary(summaryOf(report, isKept), env);
}

/** A job that was started to cancel a run passes, although the run has failed. */
export function concludeTick({ run, status, reason }: RunReport, wasToCancel: boolean): void {
  output('status', status);
  const said = clip(plainText(reason ?? ''), 4000);
  if (status === 'parked') notice(said, { title: `The run ${run} needs a person` });
  else if (wasToCancel) notice(said, { title: `The run ${run} has ended` });
  else if (status !== 'completed') setFailed(said);
}

export async function showWaiting(unfinished: readonly string[], env: Environment): Promise<void> {
  output('status', 'waiting');
  notice(plainText(`No run was started. ${unfinished.join(' ')}`));
  const list = unfinished.map((line) => `- ${line}`).join('\n');
  await addToSummary(`## drive: waiting\n\n${list}\n\nA dispatch with a \`task\` starts a run all the same.\n`, env);
}

export async function showSkipped(why: string, env: Environment): Promise<void> {
  output('status', 'skipped');
  info(plainText(`No run was started. ${why}`));
  await addToSummary(`## drive: skipped\n\n${codeBlock(why)}\n`, env);
}

/** `cause` must be redacted already. */
export async function showTickFailure(cause: string, env: Environment): Promise<void> {
  output('status', 'error');
  setFailed(plainText(cause));
  await addToSummary(`\n## drive: error\n\n${codeBlock(clip(cause, REASON_CHARACTERS))}\n`, env);
}

function summaryOf(report: RunReport, isKept: boolean): string {
  const { run, status, reason, steps, flags, delivery, question, summary } = report;
  const told = [
    ...steps.flatMap((step) => stepSummary(step, summary) ?? []),
    ...(summary ? [summaryLines(summary).join('\n')] : []),
  ];
  const used = (cell: string): string => (spentFacts(report.spent).length > 0 ? ` ${cell} |` : '');
  const rows = steps.map(
    (step) =>
      `| ${codeSpan(step.name)} | ${step.status} | ${step.attempts} | ${duration(step.durationMs)} |${used(spentFacts(step.spent).join(' · '))}`,
  );
  const next = {
    parked: question && [dispatchAdvice(run, question), ...expiryNote(question)].join('\n\n'),
    failed: `To try again from where it failed, run this workflow with \`run\` set to \`${run}\` and \`retry\` ticked.`,
    interrupted: `To go on, run this workflow with \`run\` set to \`${run}\`.`,
  }[status as string];
  const parts = [
    `## drive: ${status}`,
    `Run \`${run}\``,
    reason && codeBlock(clip(reason, REASON_CHARACTERS)),
    isDeliveredElsewhere(report) && DELIVERED_ELSEWHERE,
    delivery && (delivery.url ?? `The work is on ${codeSpan(delivery.branch ?? delivery.ref)}.`),
    [`| Step | Status | Attempts | Time |${used('Used')}`, `| --- | --- | --- | --- |${used('---')}`, ...rows].join(
      '\n',
    ),
    ...told.map((text) => codeBlock(clip(text, REASON_CHARACTERS))),
    report.children?.map((child) => `- ${codeSpan(childOutcome(child))} ${child.url ?? ''}`.trimEnd()).join('\n'),
    ...spentInAll(report),
    flags.map(({ step, text }) => `- Flag: ${codeSpan(`${step}: ${text}`)}`).join('\n'),
    isKept && next,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
