import { setMaxListeners } from 'node:events';
import { type StepStatus, duration } from '../../report/index.js';
import { StepFailure } from '../../sandbox/index.js';
import { Interrupted, OutsideFault, messageOf, plainMessage, withDeadline } from '../../system/index.js';
import { withoutRunningSteps } from '../journal/state.js';
import { PREPARING } from '../project/run-store.js';
import { stepTypeOf } from '../steps/all-steps.js';
import type { ActiveRun, RunBasics } from './active-run.js';
import { isSwitchedOff } from './conditions.js';
import { explainFailure } from './explain-failure.js';
import { RunStopped, outsideFaultBehind, outsideFaultIn } from './outside-faults.js';
import { baseFollower, delivers } from './follow-before-delivery.js';
import { stepsThatRunAlone } from './overlap.js';
import { Cancelled, runStep } from './run-step.js';
import { decide } from './schedule.js';

/** What the `always` steps get in all, once the run's time has run out or its preparation has failed. */
export const ALWAYS_WITHIN_MS = 300_000;

/**
 * Takes a run from where its journal stands to an end. A fault that is not the work's leaves it resumable, and rejects.
 */
export async function runWorkflow(run: ActiveRun, interrupt: AbortSignal): Promise<void> {
  const { workflow, journal, redactor } = run;
  const { timeoutMs } = workflow;
  const left = timeoutMs === null ? null : timeoutMs - (journal.state.durationMs - journal.state.retries.durationMs);
  const outOfTime = (): Error =>
    new StepFailure(`The run's ${duration(timeoutMs ?? 0)} ran out (\`swarm.timeoutMs\`).`);
  let isChecked = false;
  const work = async (signal: AbortSignal): Promise<void> => {
    await preflight(run, signal);
    isChecked = true;
    await prepareFirst(run, journal.state.result, signal);
    await runSteps(run, signal);
  };
  try {
    if (journal.state.stop?.step !== null)
      await withDeadline(interrupt, left, outOfTime, work).catch((error: unknown) => halt(run, error));
    if (journal.state.stop?.step === null) await runAlwaysSteps(run, interrupt);
  } catch (error) {
    if (error instanceof Interrupted)
      return journal.append({ type: 'ended', status: 'interrupted', reason: 'The run was interrupted.' });
    const fault = await outsideFaultBehind(error, run, run.stepContext.runId);
    // What the first preflight refuses is in the set-up, which a new run may have to mend.
    const byFault = fault !== null || (plainMessage(error) !== null && (isChecked || journal.state.byFault === true));
    if (fault || !(error instanceof StepFailure)) throw await stop(run, fault ?? error, byFault);
    const unstarted = [...journal.state.steps.values()].filter(({ status }) => status === 'pending');
    for (const { name } of unstarted) await skip(run, name, 'The run ended before it.');
    await journal.append({ type: 'ended', status: 'failed', reason: await redactor.text(error.message) });
  }
}

/** Journals a failure of the whole run that `always` steps have to follow. Any other error is thrown again. */
async function halt(run: ActiveRun, error: unknown): Promise<void> {
  const { journal, redactor, stepContext } = run;
  const hasMore = [...journal.state.steps.values()].some(({ always, status }) => always && status === 'pending');
  if (!hasMore || !(error instanceof StepFailure) || (await outsideFaultBehind(error, run, stepContext.runId)))
    throw error;
  await journal.append({ type: 'halted', reason: await redactor.text(error.message) });
}

function runAlwaysSteps(run: ActiveRun, interrupt: AbortSignal): Promise<void> {
  const late = `Its \`always\` steps then took more than ${duration(ALWAYS_WITHIN_MS)}.`;
  const tooSlow = (): Error => new StepFailure(`${run.journal.state.stop?.reason}\n${late}`);
  return withDeadline(interrupt, ALWAYS_WITHIN_MS, tooSlow, (signal) => runSteps(run, signal));
}

/** Journals the run as interrupted, and gives the error to reject with. `byFault`: a resume is how to go on. */
async function stop(
  { project, journal, redactor, stepContext }: ActiveRun,
  error: unknown,
  byFault: boolean,
): Promise<unknown> {
  const plain = plainMessage(error);
  const reason = await redactor.text(plain ?? messageOf(error));
  const ended = { status: 'interrupted', reason } as const;
  // A full disk may not take this entry. The run can be resumed without it.
  await journal.append({ type: 'ended', ...ended, byFault }).catch((second: unknown) => {
    if (outsideFaultIn(second) === null) throw second;
  });
  if (plain === null) return error;
  const resume = `review-swarm drive resume ${stepContext.runId}`;
  const next =
    byFault && !reason.includes(resume)
      ? `\nThe run is interrupted, and keeps its finished steps. To go on: ${resume}`
      : '';
  const report = project.runs.reportOf(stepContext.runId, { ...withoutRunningSteps(journal.state), ...ended });
  return new RunStopped(reason + next, report, { cause: error });
}

async function preflight(run: ActiveRun, signal: AbortSignal): Promise<void> {
  for (const step of run.workflow.steps) {
    if (run.journal.state.steps.get(step.name)?.status === 'pending' && !isSwitchedOff(step, run.workflow.vars))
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
    const fault = outsideFaultIn(error);
    status = error instanceof StepFailure && !fault ? 'failed' : 'pending';
    throw fault ?? error;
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
  const end = new AbortController();
  // Another step's failure does not cancel an `always` step.
  const always = AbortSignal.any([signal, end.signal]);
  const steps = AbortSignal.any([signal, end.signal, cancel.signal]);
  setMaxListeners(0, steps, always);
  const faults: unknown[] = [];
  const followBase = baseFollower(run, signal);

  try {
    for (;;) {
      signal.throwIfAborted();
      if (faults.length > 0) {
        // Steps with workspaces of their own may well finish, and their work is then not done twice.
        if (faults[0] instanceof OutsideFault && workflow.sandbox.workspace === 'per-step')
          await Promise.all(running.values());
        throw faults[0];
      }
      const next = decide(rules, journal.state, new Set(running.keys()));
      if ('end' in next) {
        const reason = next.end === 'failed' && next.reason ? await explainFailure(run, next.reason) : next.reason;
        return await journal.append({ type: 'ended', status: next.end, reason });
      }
      if ('skip' in next) {
        await skip(run, next.skip, next.reason);
        continue;
      }
      if ('rewind' in next) {
        await journal.append({ type: 'rewound' });
        continue;
      }
      if (next.cancel !== null) cancel.abort(new Cancelled(next.cancel));
      const followed = delivers(workflow, next.start) ? await followBase() : null;
      if (followed === 'parked') return;
      if (followed === 'merged') continue;
      for (const step of workflow.steps.filter(({ name }) => next.start.includes(name))) {
        const ended = runStep(run, step, step.always ? always : steps).catch((error: unknown) => faults.push(error));
        running.set(
          step.name,
          ended.finally(() => running.delete(step.name)),
        );
      }
      await Promise.race(running.values());
    }
  } finally {
    // Nothing may go on writing once the run has ended.
    end.abort(new Interrupted());
    await Promise.all(running.values());
  }
}

async function skip(run: ActiveRun, step: string, reason: string): Promise<void> {
  await run.journal.append({ type: 'step-skipped', step, reason });
  run.project.onProgress({ kind: 'ended', step, status: 'skipped', durationMs: 0 });
}
