import { resolve } from 'node:path';
import { readMessageFile } from '../git/index.js';
import {
  type ChosenTarget,
  type GateOptions,
  type TargetOptions,
  chooseTarget,
  dryRun,
  review,
} from '../library/index.js';
import { NotPosted } from '../publish/index.js';
import {
  type Format,
  type TerminalOptions,
  distinctFindings,
  plainText,
  renderEstimate,
  renderJson,
} from '../report/index.js';
import { type Report, exitCodeOf, exitCodes } from '../review/index.js';
import { UserError, plural } from '../system/index.js';
import type { Invocation } from './command-line.js';
import { createProgressView } from './progress/review-progress.js';
import { terminalStyle } from './progress/terminal-style.js';
import { prepareReportFolder, printReport } from './write-reports.js';

export interface LensFlags extends Omit<TargetOptions, 'message'> {
  /** The path of a file. */
  message?: string;
  failOn?: 'blocker' | 'concern';
  lens?: string[];
  model?: string[];
  effort?: string;
  config?: string;
  partial?: boolean;
  prove?: boolean;
  import?: string[];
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
  const message =
    flags.message === undefined ? undefined : await readMessageFile(resolve(startDir, flags.message), invocation);
  const chosen = await chooseTarget({ ...flags, message }, invocation);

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
    partial: flags.partial,
    prove: flags.prove,
    imports: flags.import,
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
  if (problems.some(({ fatal }) => fatal)) return exitCodes.error;
  const { code, why } = exitOf(report, flags.failOn);
  if (why) stderr.write(`review-swarm: ${why}\n`);
  return code;
}

/** `why` explains an exit code that the verdict does not. A dismissed or waived concern is a note, and does not count. */
function exitOf(report: Report, failOn: LensFlags['failOn']): { code: number; why?: string } {
  // Whoever gives the flag wants it to stop them, in a trial too.
  if (failOn === undefined) return { code: exitCodeOf(report) };
  const concerns = distinctFindings(report.lenses).filter(({ severity }) => severity === 'concern').length;
  if (failOn !== 'concern' || concerns === 0 || report.verdict === 'failed') return { code: exitCodes[report.verdict] };
  const standing = plural(concerns, 'concern stands', 'concerns stand');
  return { code: exitCodes.failed, why: `The exit code is 1, because ${standing} and --fail-on concern was given.` };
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
