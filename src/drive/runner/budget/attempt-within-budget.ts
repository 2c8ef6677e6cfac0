import { withCommas } from '../../../system/index.js';
import { type Spending, spentBy } from '../../journal/spending.js';
import type { WorkflowStep } from '../../schema/workflow.js';
import { stepTypeOf } from '../../steps/all-steps.js';
import { type StepAttempt, succeeded } from '../../steps/step-type.js';
import type { ActiveRun } from '../active-run.js';
import type { JudgedAttempt } from '../attempt-step.js';
import { attemptWithServices } from '../attempt-with-services.js';
import { AttemptMeter, OverBudget } from './attempt-meter.js';

type GivenAttempt = Omit<StepAttempt<WorkflowStep>, 'values' | 'env' | 'meter'>;

/** One attempt, with what it spent and ran in the journal. If the budget stops it, it parks with its work so far. */
export async function attemptWithinBudget(run: ActiveRun, given: GivenAttempt): Promise<JudgedAttempt> {
  const { journal, redactor } = run;
  const { step, start } = given;
  const meter = new AttemptMeter(run.budget, step.name, given.signal);
  const outcome = await attemptWithServices({ ...given, meter, signal: meter.signal })
    .catch((error: unknown) => {
      if (meter.signal.reason instanceof OverBudget) return meter.signal.reason;
      throw error;
    })
    .finally(() => meter.settled());

  const overBudget = outcome instanceof OverBudget;
  const attempted: JudgedAttempt = overBudget
    ? {
        ...succeeded(''),
        work: await workSoFar({ ...given, meter, values: new Map(), env: {} }),
        stop: { status: 'parked', reason: question(journal.state.spending, outcome) },
      }
    : outcome;
  const { work, ran } = attempted;
  const command = ran?.command && (await redactor.text(ran.command));
  await journal.append({
    type: 'attempted',
    step: step.name,
    start,
    work,
    ran: ran && { ...ran, command },
    overBudget: overBudget || undefined,
  });
  return attempted;
}

/** Work that the guard refuses is left out, because a parked run's commits are pushed. */
async function workSoFar(attempt: StepAttempt<WorkflowStep>): Promise<string> {
  const { step, sandbox, start, signal } = attempt;
  signal.throwIfAborted();
  if (step.traits.changes !== 'kept') return start;
  const work = await sandbox.snapshot(step.name);
  const refusal = await stepTypeOf(step).guard?.(attempt, work);
  if (refusal) attempt.log(`The work of this attempt is not kept. ${refusal}\n`);
  return refusal ? start : work;
}

function question(spending: Spending, { upcoming }: OverBudget): string {
  const { limit = 0, written = 0 } = spending.budget ?? {};
  const next = upcoming > 0 ? `, and the next request needs about ${withCommas(upcoming)}` : '';
  return (
    `The run's budget of ${withCommas(limit)} tokens has run out (\`budget.tokens\`): ` +
    `it has used ${withCommas(spentBy(spending)?.tokens ?? 0)}${next}. The finished steps are kept.\n\n` +
    `Answer "yes" to grant ${withCommas(written)} more tokens, or answer with the number of tokens to grant.`
  );
}
