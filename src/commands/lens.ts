import { resolve } from 'node:path';
import type { Format } from '../report/formats.js';
import { createProgressView } from '../report/progress-view.js';
import { renderEstimate } from '../report/render-estimate.js';
import { renderJson } from '../report/render-json.js';
import type { TerminalOptions } from '../report/render-terminal.js';
import { plainText } from '../report/sanitise.js';
import { terminalStyle } from '../report/terminal-style.js';
import type { Report } from '../review/report.js';
import { runReview } from '../review/run-review.js';
import { exitCodes } from '../review/verdict.js';
import { UserError } from '../system/errors.js';
import { type ChosenTarget, type TargetFlags, chooseTarget } from './choose-target.js';
import type { Invocation } from './invocation.js';
import { type ReviewRequest, planReview } from './plan-review.js';
import { prepareReportFolder, printReport } from './write-reports.js';

export interface LensFlags extends TargetFlags {
  lens?: string[];
  model?: string[];
  config?: string;
  cache: boolean;
  dryRun?: boolean;
  format: Format;
  out?: string;
  post?: boolean;
}

/** `review-swarm lens`. Returns the exit code. */
export async function lens(flags: LensFlags, invocation: Invocation): Promise<number> {
  const { cwd, startDir, env, signal, stdout, stderr } = invocation;
  const out = flags.out === undefined ? null : resolve(startDir, flags.out);
  if (out !== null) await prepareReportFolder(out);
  const chosen = await chooseTarget(flags, invocation);

  const progress = createProgressView(stderr, env);
  const request: ReviewRequest = {
    ...chosen,
    cwd,
    startDir,
    env,
    lenses: flags.lens,
    models: flags.model ?? [],
    configFile: flags.config,
    requireModel: false,
    reuse: flags.cache ? 'same-input' : 'never',
    signal,
    onProgress: (event) => progress.update(event),
  };
  if (flags.dryRun) {
    const style = { ...terminalStyle(stdout, env), root: chosen.clone?.workTree ?? null };
    stdout.write(await dryRun(request, flags.format, style).finally(() => progress.stop()));
    return 0;
  }
  const { report, problems } = await (flags.post ? reviewAndPost(chosen, request) : review(request)).finally(() =>
    progress.stop(),
  );

  await printReport(report, { format: flags.format, out }, { ...chosen, env, signal, stdout, stderr });
  for (const { text } of problems) stderr.write(`review-swarm: ${plainText(text)}\n`);
  return problems.some(({ fatal }) => fatal) ? exitCodes.error : exitCodes[report.verdict];
}

async function dryRun(request: ReviewRequest, format: Format, style: TerminalOptions): Promise<string> {
  if (format !== 'text' && format !== 'json') throw new UserError('--dry-run prints only --format text or json.');
  const { estimateReview } = await import('../review/estimate.js');
  const estimate = await estimateReview(await planReview(request));
  return format === 'json' ? renderJson(estimate) : renderEstimate(estimate, style);
}

interface Outcome {
  report: Report;
  problems: { text: string; fatal: boolean }[];
}

async function review(request: ReviewRequest): Promise<Outcome> {
  return { report: await runReview(await planReview(request)), problems: [] };
}

async function reviewAndPost({ hosted }: ChosenTarget, request: ReviewRequest): Promise<Outcome> {
  if (!hosted) {
    throw new UserError(
      '--post needs a pull request on GitHub. Add --pr N, and --repo OWNER/NAME if origin is elsewhere.',
    );
  }
  if (hosted.target.base !== undefined) {
    throw new UserError(
      '--post speaks for the whole pull request, so it cannot be given another base. Leave --base out.',
    );
  }
  const { NotPosted, postReview } = await import('./post-review.js');
  const problems: Outcome['problems'] = [];
  const onWarning = (text: string): unknown => problems.push({ text, fatal: false });
  try {
    return { report: await postReview({ ...hosted, context: 'review-swarm/local', onWarning }, request), problems };
  } catch (error) {
    if (!(error instanceof NotPosted)) throw error;
    return { report: error.report, problems: [...problems, { text: error.message, fatal: true }] };
  }
}
