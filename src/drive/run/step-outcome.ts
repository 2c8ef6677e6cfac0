import type { JudgedAttempt } from '../steps/attempt-step.js';
import type { WorkflowStep } from '../workflow/workflow.js';
import type { JournalEntry } from './entries.js';
import type { RunState, StepState } from './state.js';

/** What to journal for an attempt that failed. `reason` and `output` are masked. */
export function afterFailure(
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
  const feedback = `The step ${step.name} sent the work back. ${reason}${step.type === 'agent' ? `\n\n${output}` : ''}`;
  const used = (run.steps.get(backTo)?.rounds ?? 0) + 1;
  if (byPerson || used < rounds)
    return { type: 'step-rejected', step: step.name, output, backTo, feedback, counts: !byPerson, flags };
  const question = `${backTo} has had its ${rounds} rounds. An answer gives it one more, and is passed on to it.\n\n${feedback}`;
  // The answer drops this attempt's work, which the guard may have refused. A parked run's commits are pushed.
  return { type: 'step-parked', ...outcome, work: start, reason: question, backTo };
}
