import { setTimeout as sleep } from 'node:timers/promises';
import { StepFailure } from '../../sandbox/index.js';
import { clipStart } from '../../system/index.js';
import { guardDiff } from '../guard/diff-guard.js';
import type { JournalEntry } from '../journal/entries.js';
import type { RunState, StepState } from '../journal/state.js';
import type { WorkflowStep } from '../schema/workflow.js';
import type { StepSandbox } from '../workspace/step-sandbox.js';
import type { ActiveRun } from './active-run.js';
import type { JudgedAttempt } from './attempt-step.js';
import { attemptWithinBudget } from './budget/attempt-within-budget.js';
import { outsideFaultBehind } from './outside-faults.js';
import { mayHoldAgentsWork } from './overlap.js';
import type { StepLog } from './step-log.js';

/** Another step has failed, and the run with it. */
export class Cancelled extends Error {
  override name = 'Cancelled';
}

/** What the journal keeps of a step's output, and so what a template can give. */
export const OUTPUT_CHARACTERS = 100_000;

/**
 * Runs a step to an outcome, and journals it. It rejects, with no outcome, on an interrupt or a fault that is not its own.
 */
export async function runStep(run: ActiveRun, step: WorkflowStep, signal: AbortSignal): Promise<void> {
  const { journal } = run;
  const log = run.openLog(step.name);
  try {
    await begin(run, step, log);
    const { start, from } = await startOf(run, step);
    const sandbox = await run.sandboxes.open({
      name: step.name,
      start,
      from,
      prepare: step.prepare,
      services: { names: step.services, network: step.network },
      log: log.write,
      signal,
    });
    try {
      await attempts(run, step, { sandbox, start, log, signal });
    } finally {
      await sandbox.close();
    }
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

interface OpenStep {
  sandbox: StepSandbox;
  start: string;
  log: StepLog;
  signal: AbortSignal;
}

/** Repeats attempts until one completes or parks the step, or none is left. */
async function attempts(run: ActiveRun, step: WorkflowStep, place: OpenStep): Promise<void> {
  const { journal, sandboxes, redactor } = run;
  const { start, log, signal } = place;
  for (;;) {
    const state = stateOf(run, step);
    const attempted = await attemptWithinBudget(run, {
      context: run.stepContext,
      step,
      state,
      ...place,
      log: log.write,
    });
    const output = clipStart(await redactor.text(attempted.output), OUTPUT_CHARACTERS);
    const { work, stop, failure, flags } = attempted;
    if (failure === null && stop?.status !== 'parked') return land(run, step, start, { ...attempted, output });

    const reason = await redactor.text(failure ?? stop?.reason ?? '');
    await log.conclude(reason);
    if (work !== start) await sandboxes.keep(`steps/${step.name}`, work);
    if (failure === null)
      return journal.append({ type: 'step-parked', step: step.name, start, work, output, reason, flags });
    const entry = afterFailure(step, { own: state, run: journal.state }, { ...attempted, output }, { start, reason });
    await journal.append(entry);
    if (entry.type !== 'attempt-failed') return;
    await sleep(run.workflow.retryDelayMs, null, { signal }).catch(() => signal.throwIfAborted());
    await begin(run, step, log);
  }
}

/** What to journal for an attempt that failed. `reason` and `output` are masked. */
function afterFailure(
  step: WorkflowStep,
  { own, run }: { own: StepState; run: RunState },
  { output, work, final, byPerson, flags }: JudgedAttempt,
  { start, reason }: { start: string; reason: string },
): JournalEntry {
  const outcome = { step: step.name, start, work, output, reason, flags };
  if (!final && own.failures + 1 < step.attempts) return { type: 'attempt-failed', ...outcome };
  if (step.onFailure === null) return { type: 'step-failed', step: step.name, output, reason, flags };

  const { backTo, rounds } = step.onFailure;
  // What an agent said is its objection; the reason says only that it did not approve.
  const feedback = `The step ${step.name} sent the work back. ${reason}${step.traits.isAgent ? `\n\n${output}` : ''}`;
  const used = (run.steps.get(backTo)?.rounds ?? 0) + 1;
  if (byPerson || used < rounds)
    return { type: 'step-rejected', step: step.name, output, backTo, feedback, counts: !byPerson, flags };
  const question = `${backTo} has had its ${rounds} rounds. An answer gives it one more, and is passed on to it.\n\n${feedback}`;
  // This attempt's work is left out. The guard may have refused it, and a parked run's commits are pushed.
  return { type: 'step-parked', ...outcome, work: start, reason: question, backTo };
}

/**
 * Adds a completed step's work to the run's result. The commit gets a ref before the journal names it, so that a kill
 * between the two loses nothing.
 */
function land(run: ActiveRun, step: WorkflowStep, start: string, done: JudgedAttempt): Promise<void> {
  const { journal, sandboxes } = run;
  const { work, output, flags, touched, package: workPackage, verdict, delivery } = done;
  return run.landing(async () => {
    const before = journal.state.result;
    const refusal = mayHoldAgentsWork(run.workflow, step)
      ? await guardDiff(run.stepContext.guard, start, work, null)
      : null;
    if (refusal !== null)
      throw new StepFailure(`It shares its workspace with an agent that may have run beside it. ${refusal}`);
    const result = work === start ? before : await sandboxes.join(before, work, step.name);
    if (work !== start && work !== result) await sandboxes.keep(`steps/${step.name}`, work);
    if (result !== before) await sandboxes.keep('result', result);
    const status = done.stop?.status === 'failed' ? 'failed' : 'completed';
    const stop = done.stop && ({ status, reason: await run.redactor.text(done.stop.reason) } as const);
    const facts = { flags, touched, package: workPackage, baseline: done.baseline, verdict, delivery };
    await journal.append({ type: 'step-completed', step: step.name, start, work, output, result, stop, ...facts });
  });
}

/** A step goes on from its last attempt, if that built on the same commit. */
async function startOf(run: ActiveRun, step: WorkflowStep): Promise<{ start: string; from: string }> {
  const { state } = run.journal;
  let start = state.result;
  if (run.workflow.sandbox.workspace === 'per-step') {
    const [first = state.base, ...rest] = step.dependsOn.flatMap((name) => state.steps.get(name)?.work ?? []);
    start = stateOf(run, step).start ?? first;
    if (stateOf(run, step).start === null)
      for (const work of rest) start = await run.sandboxes.join(start, work, step.name);
  }
  const last = stateOf(run, step);
  return { start, from: last.start === start && last.work !== null ? last.work : start };
}

async function begin(run: ActiveRun, step: WorkflowStep, log: StepLog): Promise<void> {
  const before = stateOf(run, step);
  await run.journal.append({ type: 'attempt-started', step: step.name });
  if (before.attempts > 0) await log.markAttempt(stateOf(run, step).attempts, before.open);
  run.project.onProgress({ kind: 'started', step: step.name, attempt: stateOf(run, step).attempts });
}

function stateOf({ journal }: ActiveRun, { name }: WorkflowStep): StepState {
  const state = journal.state.steps.get(name);
  if (!state) throw new Error(`The journal has no step "${name}".`);
  return state;
}
