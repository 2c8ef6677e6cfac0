import { setTimeout as sleep } from 'node:timers/promises';
import { itemLabel } from '../../report/index.js';
import { clipStart } from '../../system/index.js';
import type { JournalEntry } from '../journal/entries.js';
import { currentItem } from '../journal/items.js';
import type { RunState, StepState } from '../journal/state.js';
import type { WorkflowStep } from '../schema/workflow.js';
import type { StepSandbox } from '../workspace/step-sandbox.js';
import type { JudgedAttempt } from './attempt-step.js';
import { attemptWithinBudget } from './budget/attempt-within-budget.js';
import { type StepRun, beginAttempt, startOf, stateOf } from './step-run.js';

/** What the journal keeps of a step's output, and so what a template can give. */
export const OUTPUT_CHARACTERS = 100_000;

/** Where a step and one of its items differ. Texts are masked. */
interface Endings {
  complete(start: string, done: JudgedAttempt): Promise<void>;
  /** In place of failing the step, when no attempt is left. */
  giveUp?(start: string, last: { output: string; reason: string; flags?: string[] }): Promise<void>;
}

/** Opens a sandbox for a step, or for one of its items, and journals what its attempts come to. */
export async function runAttempts(own: StepRun, endings: Endings): Promise<void> {
  const { run, step, log, signal } = own;
  await beginAttempt(own);
  const { start, from } = await startOf(run, step);
  const sandbox = await run.sandboxes.open({
    name: step.name,
    start,
    from,
    prepare: step.prepare,
    log: log.write,
    signal,
  });
  try {
    await attempts(own, { sandbox, start }, endings);
  } finally {
    await sandbox.close();
  }
}

/** Repeats attempts until one completes or parks the step, or none is left. */
async function attempts(own: StepRun, place: { sandbox: StepSandbox; start: string }, endings: Endings): Promise<void> {
  const { run, step, log, signal } = own;
  const { journal, sandboxes, redactor } = run;
  const { start } = place;
  for (;;) {
    const state = stateOf(run, step);
    const attempted = await attemptWithinBudget(run, {
      context: run.stepContext,
      step,
      state,
      ...place,
      log: log.write,
      signal,
    });
    const output = clipStart(await redactor.text(attempted.output), OUTPUT_CHARACTERS);
    const { work, stop, failure, flags } = attempted;
    if (failure === null && stop?.status !== 'parked') return endings.complete(start, { ...attempted, output });

    const reason = await redactor.text(failure ?? stop?.reason ?? '');
    await log.conclude(reason);
    if (work !== start) await sandboxes.keep(`steps/${step.name}`, work);
    if (failure === null)
      return journal.append({ type: 'step-parked', step: step.name, start, work, output, reason, flags });
    const entry = afterFailure(step, { own: state, run: journal.state }, { ...attempted, output }, { start, reason });
    if (entry.type !== 'attempt-failed' && endings.giveUp) return endings.giveUp(start, { output, reason, flags });
    await journal.append(entry);
    if (entry.type !== 'attempt-failed') return;
    await sleep(run.workflow.retryDelayMs, null, { signal }).catch(() => signal.throwIfAborted());
    await beginAttempt(own);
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
  const current = currentItem(own);
  const about = current ? `At item ${current.index + 1} (${itemLabel(current.item)}): ` : '';
  // What an agent said is its objection; the reason says only that it did not approve.
  const feedback = `The step ${step.name} sent the work back. ${about}${reason}${step.traits.isAgent ? `\n\n${output}` : ''}`;
  const used = (run.steps.get(backTo)?.rounds ?? 0) + 1;
  if (byPerson || used < rounds)
    return { type: 'step-rejected', step: step.name, output, backTo, feedback, counts: !byPerson, flags };
  const question = `${backTo} has had its ${rounds} rounds. An answer gives it one more, and is passed on to it.\n\n${feedback}`;
  // This attempt's work is left out. The guard may have refused it, and a parked run's commits are pushed.
  return { type: 'step-parked', ...outcome, work: start, reason: question, backTo };
}
