import { type Usage, addUsage, chargeFor, noUsage } from '../../models/index.js';
import type { Spent } from '../../report/index.js';
import { UserError, clip } from '../../system/index.js';

/** What one step has spent on models, over all its attempts. */
interface StepSpending {
  usage: Usage;
  /** Null once it has used a model that has no price. */
  cost: number | null;
  /** It ran a program that does not report its usage. */
  uncounted: boolean;
}

export interface Spending {
  /** The workflow's `budget.tokens`, and that with what people have granted. Null with no budget. */
  budget: { written: number; limit: number } | null;
  steps: ReadonlyMap<string, StepSpending>;
}

export const NO_SPENDING: Spending = { budget: null, steps: new Map() };

/** A null `usage` is that of a program which reports none. */
export function addSpent(
  spending: Spending,
  { step, usage, cost }: { step: string; usage: Usage | null; cost: number | null },
): Spending {
  const more = { usage: usage ?? noUsage(), cost: usage ? cost : 0, uncounted: usage === null };
  const steps = new Map(spending.steps).set(step, sum([spending.steps.get(step) ?? [], more].flat()));
  return { ...spending, steps };
}

function sum(parts: readonly StepSpending[]): StepSpending {
  return {
    usage: parts.map(({ usage }) => usage).reduce(addUsage, noUsage()),
    cost: parts.reduce<number | null>((total, { cost }) => (total === null || cost === null ? null : total + cost), 0),
    uncounted: parts.some(({ uncounted }) => uncounted),
  };
}

/** By one step, or by the whole run. Null if no agent or model has run. */
export function spentBy({ steps }: Spending, step?: string): Spent | null {
  const parts = step === undefined ? [...steps.values()] : [steps.get(step) ?? []].flat();
  if (parts.length === 0) return null;
  const { usage, cost, uncounted } = sum(parts);
  return { tokens: Math.ceil(chargeFor(usage)), cost: usage.requests > 0 ? cost : null, usage, uncounted };
}

/** What an answer grants is all there to be used, even if the run had gone over its limit. */
export function grant(spending: Spending, answer: string): Spending {
  const { budget } = spending;
  const more = budget && tokensGranted(answer, budget.written);
  if (!budget || !more) return spending;
  return { ...spending, budget: { ...budget, limit: Math.max(budget.limit, spentBy(spending)?.tokens ?? 0) + more } };
}

const YES = /^(yes|y|ok|okay|approved?|go ahead)$/;
const AMOUNT = /^\+?(\d+|\d{1,3}(?:[,_ ]\d{3})+|\d+\.\d{1,2}(?= ?[km]\b)) ?([km])?(?: more)?(?: tokens)?(?: more)?$/;

/** 0 for an answer that is neither a yes nor an amount. */
export function tokensGranted(answer: string, written: number): number {
  const said = answer.toLowerCase().replace(/^[\s"'“‘]+|(?<![\s"'”’.!])[\s"'”’.!]+$/g, '');
  if (YES.test(said)) return written;
  const [, digits = '0', unit] = AMOUNT.exec(said) ?? [];
  const tokens = Math.round(Number(digits.replace(/[,_ ]/g, '')) * (unit === 'm' ? 1e6 : unit === 'k' ? 1e3 : 1));
  return Number.isSafeInteger(tokens) ? tokens : 0;
}

/** For an answer to a step that waits for more budget. */
export function refuseEmptyGrant({ budget }: Spending, answer: string): void {
  if (budget === null || tokensGranted(answer, budget.written) > 0) return;
  throw new UserError(
    `The run's budget is used up, and "${clip(answer, 60)}" grants nothing, so the run stays parked. ` +
      'Answer "yes", or a number of tokens such as 500000. To end the run, use `review-swarm drive cancel`.',
  );
}
