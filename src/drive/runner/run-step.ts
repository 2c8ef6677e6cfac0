import { StepFailure } from '../../sandbox/index.js';
import type { WorkflowStep } from '../schema/workflow.js';
import { readsItem } from '../templates/expression.js';
import type { ActiveRun } from './active-run.js';
import { bypass, whySkipped } from './conditions.js';
import { landWork } from './land-work.js';
import { outsideFaultBehind } from './outside-faults.js';
import { runAttempts } from './run-attempts.js';
import { runItems } from './run-items.js';
import { type StepRun, beforeAttempt, stateOf } from './step-run.js';

/** Another step has failed, and the run with it. */
export class Cancelled extends Error {
  override name = 'Cancelled';
}

/**
 * Runs a step to an outcome, and journals it. It rejects, with no outcome, on an interrupt or a fault that is not its own.
 */
export async function runStep(run: ActiveRun, step: WorkflowStep, signal: AbortSignal): Promise<void> {
  const { journal } = run;
  const log = run.openLog(step.name);
  try {
    await takeStep({ run, step, log, signal });
  } catch (error) {
    const fault = await outsideFaultBehind(error, run, run.stepContext.runId);
    if (fault) throw fault;
    if (!(error instanceof StepFailure || error instanceof Cancelled) || stateOf(run, step).status !== 'running')
      throw error;
    const reason = await run.redactor.text(error.message);
    await log.conclude(reason);
    if (error instanceof Cancelled)
      await journal.append({ type: 'step-skipped', step: step.name, reason: `Cancelled. ${reason}` });
    else await journal.append({ type: 'step-failed', step: step.name, output: '', reason });
  } finally {
    await log.close();
    const { status, durationMs } = stateOf(run, step);
    // A step that is pending again has sent the work back, which shows as a failure. One that is still running was
    // interrupted, which shows as pending.
    const shown = status === 'pending' ? 'failed' : status === 'running' ? 'pending' : status;
    run.project.onProgress({ kind: 'ended', step: step.name, status: shown, durationMs });
  }
}

async function takeStep(own: StepRun): Promise<void> {
  const { run, step } = own;
  const isDecided = step.when === null || readsItem(step.when) || stateOf(run, step).loop !== null;
  const reason = isDecided ? null : await beforeAttempt(own, () => whySkipped(run, step));
  if (reason !== null) return bypass(own, reason);
  if (step.forEach) return runItems(own, step.forEach);
  await runAttempts(own, {
    complete: (start, done) => landWork(own, start, done, (landed) => ({ type: 'step-completed', ...landed })),
  });
}
