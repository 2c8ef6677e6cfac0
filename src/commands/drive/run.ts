import { findRun } from '../../drive/people/find-run.js';
import { startRun } from '../../drive/run/own-run.js';
import { resumeRun } from '../../drive/run/resume-run.js';
import type { Invocation } from '../invocation.js';
import { check } from './check.js';
import { type DriveFlags, type FileFlags, printRun, readInputs, withProject } from './with-project.js';

export async function run(flags: FileFlags & { dryRun?: boolean }, invocation: Invocation): Promise<number> {
  if (flags.dryRun) return check(flags, invocation);
  const report = await withProject(
    invocation,
    async (project) => startRun(project, await readInputs(flags, invocation, project.root)),
    { announce: flags.announce },
  );
  return printRun(report, flags, invocation);
}

/** `drive resume`, and with `text`, `drive answer`. */
export async function resume(
  flags: DriveFlags & { run: string; text?: string },
  invocation: Invocation,
): Promise<number> {
  const report = await withProject(
    invocation,
    async (project) => resumeRun(project, await findRun(project, flags.run), flags.text),
    { announce: flags.announce },
  );
  return printRun(report, flags, invocation);
}
