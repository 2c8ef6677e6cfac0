import { setMaxListeners } from 'node:events';
import { type StepStatus, duration } from '../../report/index.js';
import { StepFailure } from '../../sandbox/index.js';
import { Interrupted, messageOf, withDeadline } from '../../system/index.js';
import { PREPARING } from '../project/run-store.js';
import { stepTypeOf } from '../steps/all-steps.js';
import type { ActiveRun, RunBasics } from './active-run.js';
import { stepsThatRunAlone } from './overlap.js';
import { Cancelled, runStep } from './run-step.js';
import { decide } from './schedule.js';

/**
 * Takes a run from where its journal stands to an end. A fault of the runner's own leaves it resumable, and rejects.
 */
export async function runWorkflow(run: ActiveRun, interrupt: AbortSignal): Promise<void> {
  const { workflow, journal, redactor } = run;
  const { timeoutMs } = workflow;
  const left = timeoutMs === null ? null : timeoutMs - (journal.state.durationMs - journal.state.retries.durationMs);
  const outOfTime = (): Error =>
    new StepFailure(`The run's ${duration(timeoutMs ?? 0)} ran out (\`swarm.timeoutMs\`).`);
  try {
    await withDeadline(interrupt, left, outOfTime, async (signal) => {
      await preflight(run, signal);
      await prepareFirst(run, journal.state.result, signal);
      await runSteps(run, signal);
    });
  } catch (error) {
    const reason = error instanceof Interrupted ? 'The run was interrupted.' : await redactor.text(messageOf(error));
    if (error instanceof StepFailure) {
      const unstarted = [...journal.state.steps.values()].filter(({ status }) => status === 'pending');
      for (const { name } of unstarted) await skip(run, name, 'The run ended before it.');
    }
    await journal.append({ type: 'ended', status: error instanceof StepFailure ? 'failed' : 'interrupted', reason });
    if (!(error instanceof StepFailure || error instanceof Interrupted)) throw error;
  }
}

async function preflight(run: ActiveRun, signal: AbortSignal): Promise<void> {
  for (const step of run.workflow.steps) {
    if (run.journal.state.steps.get(step.name)?.status === 'pending')
      await stepTypeOf(step).preflight?.(step, run.stepContext, signal);
  }
}

/** Runs every preparation once, in a sandbox of its own, so that one which fails stops the run before any step. */
export async function prepareFirst(run: RunBasics, commit: string, signal: AbortSignal): Promise<void> {
  const prepare = run.workflow.prepare.map(({ name }) => name);
  if (prepare.length === 0) return;
  const log = run.openLog(PREPARING);
  const startedAt = Date.now();
  let status: StepStatus = 'completed';
  run.project.onProgress({ kind: 'started', step: PREPARING, attempt: 1 });
  try {
    const request = { name: PREPARING, start: commit, from: commit, prepare, log: log.write, signal };
    await (await run.sandboxes.open(request)).close();
  } catch (error) {
    status = error instanceof StepFailure ? 'failed' : 'pending';
    throw error;
  } finally {
    await log.close();
    run.project.onProgress({ kind: 'ended', step: PREPARING, status, durationMs: Date.now() - startedAt });
  }
}

async function runSteps(run: ActiveRun, signal: AbortSignal): Promise<void> {
  const { workflow, journal } = run;
  const rules = { ...workflow, alone: stepsThatRunAlone(workflow) };
  const running = new Map<string, Promise<unknown>>();
  const cancel = new AbortController();
  const steps = AbortSignal.any([signal, cancel.signal]);
  setMaxListeners(0, steps);
  const faults: unknown[] = [];

  try {
    for (;;) {
      signal.throwIfAborted();
      if (faults.length > 0) throw faults[0];
      const next = decide(rules, journal.state, new Set(running.keys()));
      if ('end' in next) return await journal.append({ type: 'ended', status: next.end, reason: next.reason });
      if ('skip' in next) {
        await skip(run, next.skip, next.reason);
        continue;
      }
      if ('rewind' in next) {
        await journal.append({ type: 'rewound' });
        continue;
      }
      if (next.cancel !== null) cancel.abort(new Cancelled(next.cancel));
      for (const step of workflow.steps.filter(({ name }) => next.start.includes(name))) {
        const ended = runStep(run, step, steps).catch((error: unknown) => faults.push(error));
        running.set(
          step.name,
          ended.finally(() => running.delete(step.name)),
        );
      }
      await Promise.race(running.values());
    }
  } finally {
    // Nothing may go on writing once the run has ended.
    cancel.abort(new Interrupted());
    await Promise.all(running.values());
  }
}

async function skip(run: ActiveRun, step: string, reason: string): Promise<void> {
  await run.journal.append({ type: 'step-skipped', step, reason });
  run.project.onProgress({ kind: 'ended', step, status: 'skipped', durationMs: 0 });
}
