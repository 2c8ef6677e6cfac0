import pLimit from 'p-limit';
import { listSome } from '../system/words.js';
import { removeExport } from './lens/export-head.js';
import { runLens } from './lens/run-lens.js';
import { type Plan, type Review, startReview } from './plan.js';
import { type LensResult, REPORT_VERSION, type Report } from './report.js';
import { reportedChange } from './reported-change.js';
import { swarmVerdict, verdictLine } from './verdict.js';

const LENSES_AT_ONCE = 8;

/** Runs the lenses in parallel. It rejects only when the user cancels. */
export async function runReview(plan: Plan): Promise<Report> {
  const review = startReview(plan);
  const { sources } = review;
  const lenses = await runLenses(review).finally(() => removeExport(sources));
  plan.signal.throwIfAborted();
  return {
    version: REPORT_VERSION,
    verdict: swarmVerdict(lenses),
    line: verdictLine(lenses),
    change: await reportedChange(sources),
    lenses,
    complete: plan.complete,
    basis: plan.basis,
    notices: noticesOf(plan),
    durationMs: Date.now() - plan.startedAt,
  };
}

function runLenses(review: Review): Promise<LensResult[]> {
  return pLimit(LENSES_AT_ONCE).map(review.lenses, async (lens) => {
    const result = await runLens(review, lens);
    if (!review.signal.aborted) review.onProgress({ kind: 'lens-done', result });
    return result;
  });
}

function noticesOf({ change, repo, notices }: Plan): string[] {
  const allSkipped = change.files.length > 0 && change.files.every(({ skipped }) => skipped !== null);
  const unavailable = [...repo.unavailable].sort();
  return [
    ...(change.files.length === 0 ? ['There was nothing to review: the head has no changes against the base.'] : []),
    ...(allSkipped ? ['Every changed file is skipped, so no content was reviewed.'] : []),
    ...notices,
    ...(unavailable.length > 0 ? [`Not in this clone, and so not read: ${listSome(unavailable)}.`] : []),
  ];
}
