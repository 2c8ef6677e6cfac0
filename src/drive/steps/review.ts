import { pathAndLine } from '../../report/phrases.js';
import type { Finding } from '../../probes/finding.js';
import type { Report } from '../../review/report.js';
import { runReview } from '../../review/run-review.js';
import type { Plan } from '../../review/plan.js';
import type { ActiveRun } from '../run/run.js';
import type { ReviewStep } from '../workflow/workflow.js';
import { type StepKind, failed, succeeded } from './step-kind.js';
import { describePackage } from './work-package.js';

/** The swarm on the run's whole diff, under the base's config. The first line of its output is the verdict line. */
export const kind: StepKind<ReviewStep> = {
  changesNothing: true,

  /** A missing key or a broken config should show before any agent is paid for. */
  async preflight(run, step, signal) {
    (await plan(run, step, run.journal.state.base, signal)).stop.abort();
  },

  async perform({ run, step, start, log, signal }) {
    const planned = await plan(run, step, start, signal);
    const report = await runReview(planned).finally(() => planned.stop.abort());
    const output = [report.line, ...report.notices, ...listed(report, 'blocker'), ...listed(report, 'concern')].join(
      '\n\n',
    );
    log(`${output}\n`);
    if (report.verdict === 'passed') return { ...succeeded(output), verdict: report.line };
    if (report.verdict === 'failed') {
      return {
        ...failed(['The review found blockers:', ...listed(report, 'blocker')].join('\n\n')),
        output,
        final: true,
      };
    }
    // That is no fault of the builder's, so it is not sent back.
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

function plan(
  { project, journal }: ActiveRun,
  { lenses, models }: ReviewStep,
  head: string,
  signal: AbortSignal,
): Promise<Plan> {
  const { base, package: workPackage } = journal.state;
  const description = workPackage ? describePackage(workPackage) : '';
  return project.planReview({ target: { kind: 'local', base, head, description }, lenses, models, signal });
}

function listed({ lenses }: Report, severity: Finding['severity']): string[] {
  return lenses
    .flatMap(({ findings }) => findings.filter((finding) => finding.severity === severity))
    .map(({ rule, path, line, title, body, quote }) =>
      [
        `${severity} (${rule})${path === null ? '' : ` at ${pathAndLine(path, line)}`}: ${title}`,
        quote.replace(/^(?=.)/gm, '> '),
        body,
      ]
        .filter(Boolean)
        .join('\n'),
    );
}
