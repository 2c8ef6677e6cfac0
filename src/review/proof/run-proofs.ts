import {
  type Finding,
  type Proof,
  type Rule,
  changedTests,
  droppedTest,
  failingTest,
  proofRules,
  severityOf,
  untestedChange,
} from '../../probes/index.js';
import { StepFailure } from '../../sandbox/index.js';
import { UserError, diskTrouble, messageOf } from '../../system/index.js';
import { finishFindings } from '../lens/finish-findings.js';
import type { ProbeResults } from '../lens/run-probes.js';
import type { Review } from '../plan.js';
import type { TestSummary } from '../report.js';
import { isGreen, passedTests, redTests } from './compare-runs.js';
import { checkDroppedTests } from './dropped-test.js';
import { planEdits } from './edits/plan-edits.js';
import { checkFailingTests } from './failing-test.js';
import { type ProofContext, type ProvedHit, endOf } from './proof-context.js';
import { OutOfTime, type Prover } from './prover.js';
import { checkUntestedChange } from './untested-change.js';

export interface ProofResults extends ProbeResults {
  /** Absent if the head's own tests did not run to their end. */
  tests?: TestSummary;
}

const NO_TESTS =
  'No test command is known for this repository, so nothing could be run. Set `prove.test` in the config of the base branch.';

/** Runs the rules that need the change's tests and no model. Whatever goes wrong becomes one of `errors`. */
export async function runProofs(
  review: Review,
  prover: Prover,
  progress: (text: string) => void,
): Promise<ProofResults> {
  const rules = proofRules.filter(({ rule }) => review.config.rules.has(rule));
  const found: Found = { hits: [], notices: [] };
  const errors: string[] = [];
  try {
    if (rules.length > 0) await runRules(review, prover, found, progress);
  } catch (error) {
    const output = error instanceof OutOfTime ? await endOf(review, error.output) : '';
    const cure = error instanceof OutOfTime ? ' Raise it, or mend what hangs.' : '';
    errors.push(
      `The change could not be proved. ${diskTrouble(error) ?? messageOf(error)}${cure}${output && ` Its output ends:\n${output}`}`,
    );
  }
  const findings = await findingsOf(review, found.hits);
  return {
    rules: rules.map(({ rule }) => rule),
    findings,
    notices: [...new Set(found.notices)],
    errors,
    tests: found.tests,
  };
}

interface Found {
  hits: (ProvedHit & { rule: string })[];
  notices: string[];
  tests?: TestSummary;
}

async function runRules(review: Review, prover: Prover, found: Found, progress: (text: string) => void): Promise<void> {
  const { suite, hasTests } = await prover.setup('head');
  if (!hasTests) throw new UserError(NO_TESTS);
  progress('installing in the sandbox');
  await prover.shared('tests', 'head').sandbox();
  const command = await review.redactor.text(suite.command);
  progress(`running ${command}`);
  const head = await prover.headRun();
  if (isGreen(head) && head.tests !== null && passedTests(head).length === 0) {
    throw new UserError(`\`${head.command}\` ran no test. Set \`prove.test\` to a command that does.`);
  }
  const summary: TestSummary = {
    command,
    passed: head.tests && passedTests(head).length,
    failed: head.tests && redTests(head).length,
    edits: { tried: 0, noticed: 0 },
    runs: 1,
    prepareMs: prover.prepareMs,
    suiteMs: head.ms,
    testsMs: head.ms,
  };
  if (head.stopped === null) found.tests = summary;

  const tests = await changedTests(review.change);
  const contextFor = ({ rule }: Rule): ProofContext => ({
    review,
    prover,
    suite,
    head,
    tests,
    async run(side, trial) {
      const run = await prover.shared('tests', side).run(trial);
      Object.assign(summary, {
        runs: summary.runs + 1,
        testsMs: summary.testsMs + run.ms,
        prepareMs: prover.prepareMs,
      });
      return run;
    },
    report: (hit) => void found.hits.push({ ...hit, rule }),
    notice: (text) => void found.notices.push(text),
  });
  const isOn = ({ rule }: Rule): boolean => review.config.rules.has(rule);

  if (!isGreen(head)) progress('comparing its failures with the base');
  if (!isGreen(head) && !(await checkFailingTests(contextFor(failingTest)))) {
    found.notices.push('Untested changes and dropped tests were not looked for, because the tests do not pass.');
    return;
  }
  if (isOn(droppedTest)) {
    progress('running the tests that it drops');
    await checkDroppedTests(contextFor(droppedTest)).catch((error: unknown) => {
      if (!(error instanceof OutOfTime || error instanceof StepFailure)) throw error;
      found.notices.push(`Not every dropped test was tried. ${error.message}`);
    });
  }
  if (isOn(untestedChange)) {
    progress('undoing its changes, to see whether a test notices');
    await checkUntestedChange(contextFor(untestedChange), await planEdits(review.change), summary.edits);
  }
}

async function findingsOf(review: Review, hits: Found['hits']): Promise<Finding[]> {
  const drafts = hits.flatMap((hit) => {
    const severity = review.config.rules.get(hit.rule)?.severity;
    return severity ? [{ ...hit, severity: severityOf(hit, severity) }] : [];
  });
  const findings = await finishFindings(review.sources, drafts);
  return Promise.all(
    findings.map(async (finding, i) => ({ ...finding, proof: await masked(review, drafts[i]?.proof) })),
  );
}

async function masked(review: Review, proof: Proof | undefined): Promise<Proof | undefined> {
  const mask = (text: string): Promise<string> => review.redactor.text(text);
  return (
    proof && {
      ...proof,
      command: proof.command && (await mask(proof.command)),
      patch: proof.patch && (await mask(proof.patch)),
      output: await endOf(review, proof.output),
    }
  );
}
