import type { Earlier, Recalled } from '../memory/recall.js';
import type { Review } from '../plan.js';
import { runAgain } from './reproduction.js';

/**
 * Runs the reproductions of earlier pushes on this one. A finding whose test now passes is gone, and one whose test
 * still fails stands, whatever a model would say. Where the test cannot run, the usual rules decide.
 */
export async function retryEarlier(review: Review, recalled: Recalled): Promise<Recalled> {
  const { prover } = review;
  const earlier: Earlier[] = [];
  for (const each of recalled.earlier) {
    const { finding, mayBeFixed } = each;
    const isDue = prover !== null && mayBeFixed && finding.proof?.status === 'reproduced';
    const now = isDue && finding.proof ? await runAgain(review, prover, finding.proof).catch(() => null) : null;
    if (now === null) earlier.push(each);
    else if (now !== 'fixed') earlier.push({ ...each, finding: { ...finding, proof: now }, mayBeFixed: false });
  }
  return { ...recalled, earlier };
}
