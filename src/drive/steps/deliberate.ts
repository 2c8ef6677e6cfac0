import { join } from 'node:path';
import { paragraphs } from '../../models/providers/provider.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { allowedActions } from '../actions/allowed-actions.js';
import { deliberate } from '../deliberate/deliberate.js';
import type { Deliberation } from '../deliberate/deliberation.js';
import { findFlags } from '../deliberate/find-flags.js';
import { openTranscript } from '../deliberate/open-transcript.js';
import { describeActions } from '../deliberate/prompts.js';
import { NeedsPerson } from '../deliberate/turn.js';
import { guardDiff } from '../guard/guard-diff.js';
import type { DeliberateStep } from '../workflow/step-types/deliberate.js';
import { fillText } from '../workflow/templates.js';
import {
  type AttemptResult,
  type StepAttempt,
  type StepKind,
  actionContext,
  describeAnswers,
  failed,
  scopeOf,
  succeeded,
} from './step-kind.js';

export const kind: StepKind<DeliberateStep> = {
  perform,
  guard: ({ run, step, start }, work) => guardDiff(run, start, work, scopeOf(run, step)),
};

async function perform(attempt: StepAttempt<DeliberateStep>): Promise<AttemptResult> {
  const { run, step, state, signal } = attempt;
  const path = join(run.project.runs.dirOf(run.id), 'deliberations', `${step.name}.jsonl`);
  // An attempt that was cut short is begun again under its own number, and so finds its rounds.
  const transcript = await openTranscript(path, state.attempts, run.redactor);
  const task = await run.redactor.text(taskOf(attempt));
  const opening = { proposer: step.proposer.name, critic: step.critic.name, rounds: step.rounds, task };
  await transcript.add(transcript.events.length > 0 ? { type: 'resumed' } : { type: 'started', ...opening });

  const brief = paragraphs(task, await run.redactor.text(describeActions(allowedActions(run.workflow.policy))));
  const performed = await conclude({ ...attempt, brief, transcript, context: actionContext(attempt) });
  const { failure, stop } = performed;
  const unfailed = stop?.status === 'parked' ? 'parked' : 'executed';
  const outcome = failure === null ? unfailed : signal.aborted ? 'timed-out' : 'failed';
  await transcript.add({ type: 'ended', outcome, reason: failure ?? stop?.reason ?? '' });
  return {
    ...performed,
    output: `The conversation is in ${path}\n${performed.output}`.trimEnd(),
    flags: findFlags(transcript.events, step.needs),
  };
}

/** A failure or a deadline is returned, not thrown, so that the flags are reported with it. */
async function conclude(deliberation: Deliberation): Promise<AttemptResult> {
  const { signal } = deliberation.context;
  try {
    const result = await deliberate(deliberation);
    if ('gaveUp' in result) return { ...failed(result.gaveUp), final: true };
    return { ...succeeded(result.output), stop: result.stop };
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error instanceof NeedsPerson) return { ...succeeded(''), stop: { status: 'parked', reason: error.message } };
    if (error instanceof StepFailure) return failed(error.message);
    throw error;
  }
}

function taskOf({ run, step, state, values }: StepAttempt<DeliberateStep>): string {
  const scope = scopeOf(run, step);
  return paragraphs(
    fillText(step.task, values).trim(),
    scope !== null && `Only these may change: ${scope.join(', ')}`,
    step.needs.length > 0 && `The task is expected to need: ${step.needs.join(', ')}`,
    state.feedback !== null && `An earlier plan has run, and its work is in place. ${state.feedback}`,
    ...describeAnswers(state),
    state.reason !== null && `The last attempt's work is in place. It failed:\n${state.reason}`,
  );
}
