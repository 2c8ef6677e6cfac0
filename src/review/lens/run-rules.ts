import { isProofRule } from '../../probes/index.js';
import type { Proved } from '../memory/memory.js';
import type { Review } from '../plan.js';
import { type ProofResults, runProofs } from '../proof/run-proofs.js';
import { liesIn } from '../waivers.js';
import { type ProbeResults, runProbes } from './run-probes.js';

/** The lens whose rules run the tests. */
export const PROVING_LENS = 'maintainability';

export interface RuleResults extends ProbeResults {
  /** For the pull request to remember. Absent if the tests were never run on these commits. */
  proved?: Proved;
}

/** All of one lens that needs no model: its probes, and in a review that proves, the rules that run the tests. */
export async function runRules(review: Review, lens: string): Promise<RuleResults> {
  const progress = (text: string): void => review.onProgress({ kind: 'lens', lens, text });
  progress('running the probes');
  const probed = await runProbes(review, lens);
  const proofs = lens === PROVING_LENS ? await proofsOf(review, progress) : null;
  if (proofs === null) return probed;
  const { base, head } = review.change;
  const findings = proofs.findings.filter(
    ({ rule, path }) => path === null || liesIn(path, review.config.rules.get(rule)?.paths),
  );
  const errors = await Promise.all(proofs.errors.map((error) => review.redactor.text(error)));
  return {
    rules: [...probed.rules, ...proofs.rules],
    findings: [...probed.findings, ...findings],
    notices: [...probed.notices, ...proofs.notices],
    errors: [...probed.errors, ...errors],
    proved: { base, head, findings, errors, tests: proofs.tests },
  };
}

/** A run that does not prove, such as one started by a comment, must not wipe what the tests showed on these commits. */
function proofsOf(review: Review, progress: (text: string) => void): Promise<ProofResults> | ProofResults | null {
  const { prover, change, config, memory, reuse } = review;
  const known = memory?.earlier.get(PROVING_LENS)?.proved;
  const stands = known?.base === change.base && known.head === change.head;
  if (prover && !(stands && reuse === 'same-change')) return runProofs(review, prover, progress);
  if (!stands) return null;
  return {
    rules: [...config.rules.keys()].filter(isProofRule),
    findings: known.findings.filter(({ rule }) => config.rules.has(rule)),
    notices: ['What the tests showed is from an earlier run on the same commits.'],
    errors: known.errors,
    tests: known.tests,
  };
}
