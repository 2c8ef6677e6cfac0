import { resolve } from 'node:path';
import {
  type ProjectOptions,
  RunStopped,
  drive,
  openProject,
  prepareOnly,
  readInputs,
  runJob,
} from '../../drive/index.js';
import { type RunReport, plainText, renderJson, renderRun } from '../../report/index.js';
import { UserError } from '../../system/index.js';
import type { Invocation } from '../command-line.js';
import { withProgress } from '../progress/run-progress.js';
import { terminalStyle } from '../progress/terminal-style.js';
import { check } from './check.js';
import { RUN_EXIT_CODES } from './exit-codes.js';
import { type DriveFlags, type FileFlags, requestOf } from './flags.js';
import { runPage } from './status.js';

export async function run(
  flags: FileFlags & { dryRun?: boolean; id?: string },
  invocation: Invocation,
): Promise<number> {
  if (flags.dryRun && flags.format === 'html') throw new UserError('--dry-run prints only --format text or json.');
  if (flags.dryRun) return check(flags, invocation);
  return printRun(flags, invocation, (options) => drive({ ...options, ...requestOf(flags), id: flags.id }));
}

type RunFlags = DriveFlags & { run: string };

/** `drive resume`, and with `text`, `drive answer`. */
export function resume(
  flags: RunFlags & { text?: string; question?: number },
  invocation: Invocation,
): Promise<number> {
  const { text: answer, question } = flags;
  return printRun(flags, invocation, (options) => drive({ ...options, run: flags.run, answer, question }));
}

/** It exits with 0 although the run has failed, since that is what was asked for. */
export async function cancel(flags: RunFlags & { reason?: string }, invocation: Invocation): Promise<number> {
  await printRun(flags, invocation, (options) =>
    drive({ ...options, run: flags.run, cancel: true, reason: flags.reason }),
  );
  return 0;
}

export function retry(flags: RunFlags & { from?: string }, invocation: Invocation): Promise<number> {
  return printRun(flags, invocation, (options) => drive({ ...options, run: flags.run, retry: true, from: flags.from }));
}

/** `drive job`: what each job of an exported workflow runs. */
export function job(
  flags: FileFlags & { step?: string; in: string; out: string },
  invocation: Invocation,
): Promise<number> {
  const { startDir } = invocation;
  const asked = { step: flags.step ?? null, inDir: resolve(startDir, flags.in), outDir: resolve(startDir, flags.out) };
  return printRun(flags, invocation, async (options) => {
    const project = await openProject(options);
    return runJob(project, await readInputs(requestOf(flags), project), asked);
  });
}

export async function prepare(flags: FileFlags, invocation: Invocation): Promise<number> {
  const prepared = await withProgress(invocation, async (options) => {
    const project = await openProject(options);
    return prepareOnly(project, await readInputs(requestOf(flags), project));
  });
  const { preparations, isolation, reason } = prepared;
  const done =
    preparations.length > 0
      ? `Prepared, with isolation: ${isolation}: ${preparations.join(', ')}.`
      : 'There is nothing to prepare.';
  invocation.stdout.write(flags.format === 'json' ? renderJson(prepared) : `${plainText(reason ?? done)}\n`);
  return RUN_EXIT_CODES[prepared.status];
}

/** Does the work, prints the run as it then stands, and returns the exit code. */
async function printRun(
  { format, announce }: DriveFlags,
  invocation: Invocation,
  work: (options: ProjectOptions) => Promise<RunReport>,
): Promise<number> {
  const { cwd, env, stdout } = invocation;
  const print = async (report: RunReport): Promise<void> => {
    if (format === 'html') stdout.write(await runPage(await openProject({ cwd, env }), report));
    else stdout.write(format === 'json' ? renderJson(report) : renderRun(report, terminalStyle(stdout, env)));
  };
  const report = await withProgress(invocation, (options) => work({ ...options, announce })).catch(
    async (error: unknown) => {
      // As text, the error says it all.
      if (error instanceof RunStopped && format !== 'text') await print(error.report);
      throw error;
    },
  );
  await print(report);
  return RUN_EXIT_CODES[report.status];
}
