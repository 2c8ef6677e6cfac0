import { findRun } from '../../drive/people/find-run.js';
import { startRun } from '../../drive/run/own-run.js';
import { resumeRun } from '../../drive/run/resume-run.js';
import { UserError } from '../../system/errors.js';
import type { Invocation } from '../invocation.js';
import { check } from './check.js';
import { type DriveFlags, type FileFlags, printRun, readInputs } from './with-project.js';

export async function run(flags: FileFlags & { dryRun?: boolean }, invocation: Invocation): Promise<number> {
  if (flags.dryRun && flags.format === 'html') throw new UserError('--dry-run prints only --format text or json.');
  if (flags.dryRun) return check(flags, invocation);
  return printRun(flags, invocation, async (project) =>
    startRun(project, await readInputs(flags, invocation, project.root)),
  );
}

/** `drive resume`, and with `text`, `drive answer`. */
export async function resume(
  flags: DriveFlags & { run: string; text?: string },
  invocation: Invocation,
): Promise<number> {
  return printRun(flags, invocation, async (project) =>
    resumeRun(project, await findRun(project, flags.run), flags.text),
  );
}
