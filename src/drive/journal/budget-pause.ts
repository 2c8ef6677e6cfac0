import { grant, type Spending } from './spending.js';

/** The part of a step's state that a stop for the budget must leave as it was. */
interface PausedStep {
  name: string;
  status: string;
  open: boolean;
  reason: string | null;
  answered: boolean;
  start: string | null;
  work: string | null;
  /** Set while the budget has stopped it: what its attempt began with. */
  overBudget?: { reason: string | null; answered: boolean };
}

const CUT_SHORT = "It was stopped part-way, because the run's budget was used up. A person has granted more.";

/**
 * An answer about the budget is for the run: it frees every step that the budget stopped, and no agent is told it.
 * Each goes on with the attempt that it was in.
 */
export function grantBudget<Step extends PausedStep>(
  state: { spending: Spending; steps: ReadonlyMap<string, Step> },
  answer: string,
): { spending: Spending; steps: Map<string, Step> } {
  const steps = [...state.steps].map(([name, step]): [string, Step] => {
    if (step.status !== 'parked' || !step.overBudget) return [name, step];
    const { reason, answered } = step.overBudget;
    const told = reason ?? (step.work === step.start ? null : CUT_SHORT);
    return [name, { ...step, status: 'pending', open: true, reason: told, answered, overBudget: undefined }];
  });
  return { spending: grant(state.spending, answer), steps: new Map(steps) };
}
