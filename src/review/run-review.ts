import pLimit from 'p-limit';
import type { ChangedFile } from '../git/index.js';
import { Share } from '../models/index.js';
import { isSecretFile, listSome } from '../system/index.js';
import { REVIEW_SHARE } from './afford.js';
import { removeExport } from './lens/export-head.js';
import { runLens } from './lens/run-lens.js';
import { PROVING_LENS } from './lens/run-rules.js';
import { type Plan, type Review, startReview } from './plan.js';
import { type LensResult, REPORT_VERSION, type Report, type ReportedChange, type ReportedFile } from './report.js';
import type { Sources } from './sources.js';
import { concluded } from './verdict.js';

const LENSES_AT_ONCE = 8;

/** Runs the lenses in parallel. It rejects only when the user cancels. */
export async function runReview(plan: Plan): Promise<Report> {
  const review = startReview(plan);
  const { sources } = review;
  const results = await runLenses(review).finally(() => {
    removeExport(sources);
    return review.prover?.close();
  });
  const { verdict, line, lenses } = concluded(results);
  plan.signal.throwIfAborted();
  return {
    version: REPORT_VERSION,
    verdict,
    line,
    enforced: plan.config.enforce,
    change: await reportedChange(sources),
    lenses,
    complete: plan.complete,
    basis: plan.basis,
    ...(plan.extended?.length ? { extends: plan.extended } : {}),
    notices: noticesOf(plan),
    durationMs: Date.now() - plan.startedAt,
  };
}

function runLenses(review: Review): Promise<LensResult[]> {
  const whole = new Share(review.config.budget.tokens * REVIEW_SHARE);
  const shared = review.lenses.map((lens) => ({ lens, share: whole.split(lens.model ? lens.briefs.length : 0) }));
  return pLimit(LENSES_AT_ONCE).map(shared, async ({ lens, share }) => {
    const result = await runLens(review, lens, share);
    share.close();
    if (!review.signal.aborted) review.onProgress({ kind: 'lens-done', result });
    return result;
  });
}

function noticesOf({ change, repo, notices, proving, importFiles, lenses }: Plan): string[] {
  const allSkipped = change.files.length > 0 && change.files.every(({ skipped }) => skipped !== null);
  const unavailable = [...repo.unavailable].sort();
  return [
    ...(change.files.length === 0 ? ['There was nothing to review: the head has no changes against the base.'] : []),
    ...(allSkipped ? ['Every changed file is skipped, so no content was reviewed.'] : []),
    ...notices,
    ...(proving && lenses.every(({ name }) => name !== PROVING_LENS)
      ? [`The tests were not run, because that is the work of the ${PROVING_LENS} lens.`]
      : []),
    ...(importFiles?.length && lenses.every(({ name }) => name !== PROVING_LENS)
      ? [`The linters' results are not in this report, because that is the work of the ${PROVING_LENS} lens.`]
      : []),
    ...(unavailable.length > 0 ? [`Not in this clone, and so not read: ${listSome(unavailable)}.`] : []),
  ];
}

export async function reportedChange({ change, redactor, maskedPaths }: Sources): Promise<ReportedChange> {
  const { base, head, pr, uncommitted, commits } = change;
  const title = change.title || (commits.length === 1 && !uncommitted ? (commits[0]?.subject ?? '') : '');
  const files = change.files.map((file) => reportedFile(file, maskedPaths.has(file.path) || isSecretFile(file.path)));
  return { base, head, pr, title: await redactor.text(title), uncommitted, files };
}

function reportedFile({ path, oldPath, status, skipped, hunks, notes }: ChangedFile, masked: boolean): ReportedFile {
  return {
    path,
    oldPath,
    status,
    skipped,
    additions: hunks.reduce((sum, hunk) => sum + hunk.newCount, 0),
    deletions: hunks.reduce((sum, hunk) => sum + hunk.oldCount, 0),
    notes: masked && skipped === null ? [...notes, 'values that look secret are masked'] : notes,
  };
}
