import { noUsage } from '../models/index.js';
import { budgetShortfall, isBudgetTight, openingTokens } from './afford.js';
import { priceOf } from './lens/run-lens.js';
import { type Plan, startReview } from './plan.js';
import type { ReportedChange } from './report.js';
import { reportedChange } from './run-review.js';

/** What `--dry-run` prints. Tokens are those of the opening requests, before any cache's discount. */
export interface Estimate {
  version: 1;
  dryRun: true;
  change: ReportedChange;
  /** One request for each conversation of each lens. */
  groups: { files: string[]; estimatedTokens: number }[];
  lenses: {
    name: string;
    model: string | null;
    challenger: string | null;
    estimatedTokens: number;
    cost: number | null;
  }[];
  estimatedTokens: number;
  budget: Plan['config']['budget'];
  notices: string[];
}

const MAY_RUN_OUT = 'This may run out of budget. Raise `budget.tokens`, or `ignore` files.';
const NOT_PROVED =
  'Nothing was installed and no test was run. The tokens that models would spend on reproducing blockers are not counted.';

/** Works out what a review would send, and sends nothing. */
export async function estimateReview(plan: Plan): Promise<Estimate> {
  const { budget, prices } = plan.config;
  const review = startReview(plan);
  const made = plan.change.files.length === 0 ? [] : (await review.dossier()).groups;
  const groups = made.map((group) => ({ files: group.paths, estimatedTokens: openingTokens(group) }));
  const isTight = isBudgetTight(plan, made);
  const lenses = plan.lenses.map(({ name, model, challenger, briefs }) => {
    const inputTokens = model ? sum(groups) * (isTight ? 1 : briefs.length) : 0;
    return {
      name,
      model: model?.name ?? null,
      challenger: challenger?.name ?? null,
      estimatedTokens: inputTokens,
      cost: model && priceOf(new Map([[model.name, { ...noUsage(), inputTokens }]]), prices),
    };
  });
  const warning = budgetShortfall(plan, made) ?? (isTight && MAY_RUN_OUT);
  return {
    version: 1,
    dryRun: true,
    change: await reportedChange(review.sources),
    groups,
    lenses,
    estimatedTokens: sum(lenses),
    budget,
    notices: [...plan.notices, ...(plan.proving ? [NOT_PROVED] : []), ...(warning ? [warning] : [])],
  };
}

function sum(parts: readonly { estimatedTokens: number }[]): number {
  return parts.reduce((total, { estimatedTokens }) => total + estimatedTokens, 0);
}
