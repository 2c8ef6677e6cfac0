import type { LensResult, Report } from '../review/report.js';
import { concluded, lensVerdict } from '../review/verdict.js';

const AWAITED = "It is waiting for a maintainer's `/review-swarm review`.";

/** Teams merge on a comment's words, so a review that has had its probes alone must not say that it passed. */
export function awaitApproval(report: Report): Report {
  const lenses = report.lenses.map((lens): LensResult => {
    // A lens with no probes says that it needs a model, which is what it waits for.
    const error = lens.error !== null && lens.probes.length > 0 ? `${lens.error}\n\n${AWAITED}` : AWAITED;
    return { ...lens, error, verdict: lensVerdict(lens.findings, error) };
  });
  return { ...report, ...concluded(lenses) };
}
