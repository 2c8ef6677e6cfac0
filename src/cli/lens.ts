import { resolve } from 'node:path';
import {
  type ChosenTarget,
  type GateOptions,
  type TargetOptions,
  chooseTarget,
  dryRun,
  review,
} from '../library/index.js';
import { NotPosted } from '../publish/index.js';
import { type Format, type TerminalOptions, plainText, renderEstimate, renderJson } from '../report/index.js';
import { type Report, exitCodeOf, exitCodes } from '../review/index.js';
import { UserError } from '../system/index.js';
import type { Invocation } from './command-line.js';
import { createProgressView } from './progress/review-progress.js';
import { terminalStyle } from './progress/terminal-style.js';
import { prepareReportFolder, printReport } from './write-reports.js';

export interface LensFlags extends TargetOptions {
  lens?: string[];
  model?: string[];
  effort?: string;
  config?: string;
  prove?: boolean;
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
  const options: GateOptions = {
    chosen,
    cwd,
    startDir,
    env,
    lenses: flags.lens,
    models: flags.model,
    effort: flags.effort,
    config: flags.config,
    prove: flags.prove,
    cache: flags.cache,
    signal,
    onProgress: (event) => progress.update(event),
  };
  if (flags.dryRun) {
    const style = { ...terminalStyle(stdout, env), root: chosen.clone?.workTree ?? null };
    stdout.write(await renderDryRun(options, flags.format, style).finally(() => progress.stop()));
    return 0;
  }
  const problems: PostingProblem[] = [];
  const reviewed = flags.post ? reviewAndPost(chosen, options, problems) : review(options);
  const report = await reviewed.finally(() => progress.stop());

  await printReport(report, { format: flags.format, out }, { ...chosen, env, signal, stdout, stderr });
  for (const { text } of problems) stderr.write(`review-swarm: ${plainText(text)}\n`);
  return problems.some(({ fatal }) => fatal) ? exitCodes.error : exitCodeOf(report);
}

async function renderDryRun(options: GateOptions, format: Format, style: TerminalOptions): Promise<string> {
  if (format !== 'text' && format !== 'json') throw new UserError('--dry-run prints only --format text or json.');
  const estimate = await dryRun(options);
  return format === 'json' ? renderJson(estimate) : renderEstimate(estimate, style);
}

interface PostingProblem {
  text: string;
  fatal: boolean;
}

/** A report that GitHub would not take is still returned, and the cause is added to `problems`. */
async function reviewAndPost(
  { hosted }: ChosenTarget,
  options: GateOptions,
  problems: PostingProblem[],
): Promise<Report> {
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
  const onWarning = (text: string): unknown => problems.push({ text, fatal: false });
  try {
    return await review({ ...options, postTo: { ...hosted, context: 'review-swarm/local', onWarning } });
  } catch (error) {
    if (!(error instanceof NotPosted)) throw error;
    problems.push({ text: error.message, fatal: true });
    return error.report;
  }
}
