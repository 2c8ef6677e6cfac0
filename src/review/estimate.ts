import { estimateTokens, noUsage } from '../models/index.js';
import { FIXED_TOKENS } from './dossier/room.js';
import { REVIEW_SHARE } from './lens/model-session.js';
import { priceOf } from './lens/run-lens.js';
import { type Plan, startReview } from './plan.js';
import type { ReportedChange } from './report.js';
import { reportedChange } from './run-review.js';

/** What `--dry-run` prints. Tokens are those of the opening requests, before any cache's discount. */
export interface Estimate {
  version: 1;
  dryRun: true;
  change: ReportedChange;
  /** One request for each lens. */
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

/** Works out what a review would send, and sends nothing. */
export async function estimateReview(plan: Plan): Promise<Estimate> {
  const { budget, prices } = plan.config;
  const review = startReview(plan);
  const made = plan.change.files.length === 0 ? [] : (await review.dossier()).groups;
  const groups = made.map(({ paths, text }) => ({
    files: paths,
    estimatedTokens: FIXED_TOKENS + estimateTokens(text),
  }));
  const inputTokens = sum(groups);
  const lenses = plan.lenses.map(({ name, model, challenger }) => ({
    name,
    model: model?.name ?? null,
    challenger: challenger?.name ?? null,
    estimatedTokens: model ? inputTokens : 0,
    cost: model && priceOf(new Map([[model.name, { ...noUsage(), inputTokens }]]), prices),
  }));
  const over = sum(lenses) > budget.tokens * REVIEW_SHARE;
  return {
    version: 1,
    dryRun: true,
    change: await reportedChange(review.sources),
    groups,
    lenses,
    estimatedTokens: sum(lenses),
    budget,
    notices: [
      ...plan.notices,
      ...(over ? ['This may run out of budget. Raise `budget.tokens`, or `ignore` files.'] : []),
    ],
  };
}

function sum(parts: readonly { estimatedTokens: number }[]): number {
  return parts.reduce((total, { estimatedTokens }) => total + estimatedTokens, 0);
}
