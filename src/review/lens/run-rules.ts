import { type Finding, isProofRule } from '../../probes/index.js';
import type { Checked, Checks } from '../memory/memory.js';
import type { PlannedLens, Review } from '../plan.js';
import type { ProofResults } from '../proof/run-proofs.js';
import { liesIn } from '../waivers.js';
import { type ProbeResults, runProbes } from './run-probes.js';

/** The lens whose rules run the tests, and which reports what the team's linters found. */
export const PROVING_LENS = 'maintainability';

export interface RuleResults extends ProbeResults {
  /** For the pull request to remember. A part is absent if it was never checked on these commits. */
  checks: Checks;
}

/**
 * All of one lens that needs no model: its probes, the team's linters, and the rules that run the tests. Whoever
 * started the review asked for the last two, so the lens's `paths` do not switch them off.
 */
export async function runRules(review: Review, planned: PlannedLens): Promise<RuleResults> {
  const lens = planned.name;
  const progress = (text: string): void => review.onProgress({ kind: 'lens', lens, text });
  progress('running the probes');
  const probed = await runProbes(review, planned);
  if (lens !== PROVING_LENS) return { ...probed, checks: {} };
  const [imported, proofs] = [await importsOf(review), await proofsOf(review, progress)];
  const isInScope = ({ rule, path }: Finding): boolean =>
    path === null || liesIn(path, review.config.rules.get(rule)?.paths);
  const proved = proofs && { ...proofs, findings: proofs.findings.filter(isInScope) };
  const parts = [probed, imported ?? [], proved ?? []].flat();
  const { base, head } = review.change;
  const checked = async ({ findings, errors, tests }: ProofResults): Promise<Checked> => {
    return {
      base,
      head,
      findings,
      errors: await Promise.all(errors.map((error) => review.redactor.text(error))),
      tests,
    };
  };
  // The error of a check that a cancel cut short says nothing about the commits.
  const counts = ({ errors }: ProofResults): boolean => errors.length === 0 || !review.signal.aborted;
  return {
    rules: parts.flatMap(({ rules }) => rules),
    findings: parts.flatMap(({ findings }) => findings),
    notices: parts.flatMap(({ notices }) => notices),
    errors: parts.flatMap(({ errors }) => errors),
    checks: {
      ...(imported && counts(imported) && { imported: await checked(imported) }),
      ...(proved && counts(proved) && { proved: await checked(proved) }),
    },
  };
}

/** A run that is given no linter's output, such as one started by a comment, must not wipe what it showed. */
async function importsOf({ imports, memory, change }: Review): Promise<ProbeResults | null> {
  const [given, known] = [await imports(), memory?.earlier.get(PROVING_LENS)?.imported];
  if (given || known?.base !== change.base || known.head !== change.head) return given;
  const notices = ['What the linters found is from an earlier run on the same commits.'];
  return { rules: [], findings: known.findings, notices, errors: known.errors };
}

/** A run that does not prove, such as one started by a comment, must not wipe what the tests showed on these commits. */
async function proofsOf(review: Review, progress: (text: string) => void): Promise<ProofResults | null> {
  const { prover, change, config, memory, reuse } = review;
  const known = memory?.earlier.get(PROVING_LENS)?.proved;
  const stands = known?.base === change.base && known.head === change.head;
  if (prover && !(stands && reuse === 'same-change'))
    return (await import('../proof/run-proofs.js')).runProofs(review, prover, progress);
  if (!stands) return null;
  return {
    rules: [...config.rules.keys()].filter(isProofRule),
    findings: known.findings.filter(({ rule }) => config.rules.has(rule)),
    notices: ['What the tests showed is from an earlier run on the same commits.'],
    errors: known.errors,
    tests: known.tests,
  };
}
