import { itemLabel } from '../../report/index.js';
import { StepFailure } from '../../sandbox/index.js';
import { currentItem } from '../journal/items.js';
import { type StepState, followsFailure } from '../journal/state.js';
import type { WorkflowStep } from '../schema/workflow.js';
import type { ActiveRun } from './active-run.js';
import type { StepLog } from './step-log.js';

/** A step that the runner has taken up. */
export interface StepRun {
  run: ActiveRun;
  step: WorkflowStep;
  log: StepLog;
  signal: AbortSignal;
}

export function stateOf({ journal }: ActiveRun, { name }: WorkflowStep): StepState {
  const state = journal.state.steps.get(name);
  if (!state) throw new Error(`The journal has no step "${name}".`);
  return state;
}

/** A step goes on from its last attempt, if that built on the same commit. */
export async function startOf(run: ActiveRun, step: WorkflowStep): Promise<{ start: string; from: string }> {
  const { state } = run.journal;
  let start = state.result;
  if (run.workflow.sandbox.workspace === 'per-step' && !followsFailure(stateOf(run, step), state)) {
    const [first = state.base, ...rest] = step.dependsOn.flatMap((name) => state.steps.get(name)?.work ?? []);
    start = stateOf(run, step).start ?? first;
    if (stateOf(run, step).start === null)
      for (const work of rest) start = await run.sandboxes.join(start, work, step.name);
  }
  const last = stateOf(run, step);
  return { start, from: last.start === start && last.work !== null ? last.work : start };
}

export async function beginAttempt({ run, step, log }: StepRun): Promise<void> {
  const before = stateOf(run, step);
  await run.journal.append({ type: 'attempt-started', step: step.name });
  const { attempts, loop } = stateOf(run, step);
  if (before.attempts > 0) await log.markAttempt(attempts, before.open);
  const current = currentItem(before);
  const item = current && loop ? { number: current.index + 1, of: loop.items.length } : undefined;
  run.project.onProgress({ kind: 'started', step: step.name, attempt: attempts, item });
  if (item) log.write(`Item ${item.number}: ${itemLabel(current?.item)}\n`);
}

/** For what is worked out before an attempt begins. Only an attempt can fail, so a failure here begins one. */
export async function beforeAttempt<Result>(own: StepRun, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof StepFailure) await beginAttempt(own);
    throw error;
  }
}

/** The commit that a step which does nothing passes on. It may be a new merge, which needs a ref. */
export async function keptStartOf(own: StepRun): Promise<string> {
  const { run, step } = own;
  const { start } = await beforeAttempt(own, () => startOf(run, step));
  const { base, result } = run.journal.state;
  if (start !== base && start !== result) await run.sandboxes.keep(`steps/${step.name}`, start);
  return start;
}
