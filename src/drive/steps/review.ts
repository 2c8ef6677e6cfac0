import * as z from 'zod/mini';
import { flag, modelProblem, text } from '../../config/parsing.js';
import type { Finding } from '../../probes/index.js';
import { isVerified, pathAndLine, proofText, testsLine } from '../../report/index.js';
import { type Plan, type Report, planReview, runReview } from '../../review/index.js';
import { watchReview } from '../agents/meter.js';
import { type Keys, defaulted, readerOf, several } from '../schema/keys.js';
import type { CommonStep } from '../schema/workflow.js';
import { type StepContext, type StepType, failed, succeeded, withoutPreparations } from './step-type.js';
import { describePackage } from './work-package.js';

const model = text('a model, as SPEC or LENS=SPEC', (spec) => modelProblem(spec.replace(/^[^:=]*=/, ''))).check(
  z.meta({ modelSpec: true }),
);

interface ReviewStep extends CommonStep {
  lenses: string[] | undefined;
  models: string[];
  prove: boolean;
}

const KEYS = {
  lenses: several('The lenses to run', text("a lens's name"), "the config's"),
  model: several('`SPEC` or `LENS=SPEC`', model, "the config's `models`, else `auto`"),
  prove: defaulted('`true` runs the diff in a sandbox, as `lens --prove` does', flag, false),
} satisfies Keys;

/** The swarm on the run's whole diff, under the base's config. The first line of its output is the verdict line. */
export const reviewStep: StepType<ReviewStep> = {
  description: "Reviews the run's diff, and fails on a blocker",
  keys: KEYS,

  read(at, common, { uses }) {
    const read = readerOf(at, KEYS);
    const lenses = at.get('lenses').present ? read('lenses') : undefined;
    const models = read('model');
    const specs = models.map((each) => each.replace(/^[^=:]*=/, ''));
    // Unless one spec is for every lens, the config and the keys that are set choose for the other lenses.
    uses.models.push(...specs, ...(specs.some((spec, i) => spec === models[i]) ? [] : ['auto']));
    return { ...withoutPreparations(at, common), lenses, models, prove: read('prove') };
  },

  traits: ({ prove }) => ({ changes: 'none', judges: 'review', isolatesItself: prove }),

  /** A missing key, a broken config or a machine that cannot prove should show before any agent is paid for. */
  async preflight(step, context, signal) {
    (await plan(context, step, context.state.base, signal)).stop.abort();
  },

  async perform({ context, step, start, meter, log, signal }) {
    const planned = watchReview(await plan(context, step, start, signal), meter);
    const report = await runReview(planned).finally(() => planned.stop.abort());
    const ran = report.lenses.flatMap(({ tests }) => (tests ? testsLine(tests) : []));
    const output = [
      report.line,
      ...ran,
      ...report.notices,
      ...listed(report, 'blocker'),
      ...listed(report, 'concern'),
    ].join('\n\n');
    // Notes ask nothing of a later step, so only the log has them.
    log(`${[output, ...listed(report, 'note')].join('\n\n')}\n`);
    if (report.verdict === 'passed') return { ...succeeded(output), verdict: report.line };
    if (report.verdict === 'failed') {
      return {
        ...failed(['The review found blockers:', ...listed(report, 'blocker')].join('\n\n')),
        output,
        final: true,
      };
    }
    // A review that could not finish is no fault of the builder's, so the work is not sent back.
    const errors = report.lenses.flatMap(({ name, error }) => (error === null ? [] : `${name}: ${error}`));
    return {
      ...succeeded(output),
      stop: {
        status: 'parked',
        reason: ['The review could not finish. Any answer runs it again.', ...errors].join('\n'),
      },
    };
  },
};

async function plan(
  { state, env, review }: StepContext,
  { lenses, models, prove }: ReviewStep,
  head: string,
  signal: AbortSignal,
): Promise<Plan> {
  // Loaded here, so that a workflow with no review does not load the probes.
  const description = state.package ? describePackage(state.package) : '';
  const target = { kind: 'local', base: state.base, head, description } as const;
  return planReview({
    ...review,
    keepsEveryLens: true,
    env,
    target,
    lenses,
    models,
    prove,
    signal,
    onProgress: () => undefined,
  });
}

function listed({ lenses }: Report, severity: Finding['severity']): string[] {
  return lenses.flatMap(({ findings }) => findings.filter((finding) => finding.severity === severity)).map(describe);
}

function describe(finding: Finding): string {
  const { severity, rule, path, line, title, body, quote, sameAs, suggestion } = finding;
  const opening = [
    `${severity} (${rule})${path === null ? '' : ` at ${pathAndLine(path, line)}`}: ${title}`,
    quote.replace(/^(?=.)/gm, '> '),
    body,
  ];
  const cure = suggestion === '' ? 'are removed.' : `are replaced with:\n${suggestion}`;
  return [
    opening.filter(Boolean).join('\n'),
    !sameAs && proofText(finding),
    isVerified(finding) && `The reproduction and the tests pass if the quoted lines ${cure}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
