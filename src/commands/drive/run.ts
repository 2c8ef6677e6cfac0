import { resumeRun, startRun } from '../../drive/run/own-run.js';
import { userName } from '../../git/user-name.js';
import type { Invocation } from '../invocation.js';
import { check } from './check.js';
import { type DriveFlags, type FileFlags, printRun, readInputs, withProject } from './with-project.js';

export async function run(flags: FileFlags & { dryRun?: boolean }, invocation: Invocation): Promise<number> {
  if (flags.dryRun) return check(flags, invocation);
  const report = await withProject(invocation, async (project) =>
    startRun(project, await readInputs(flags, invocation, project.root)),
  );
  return printRun(report, flags, invocation);
}

/** `drive resume`, and with `text`, `drive answer`. */
export async function resume(
  flags: DriveFlags & { run: string; text?: string },
  invocation: Invocation,
): Promise<number> {
  const report = await withProject(invocation, async (project) => {
    const id = await project.runs.find(flags.run);
    if (flags.text === undefined) return resumeRun(project, id);
    return resumeRun(project, id, { by: await userName(project.clone), answer: flags.text });
  });
  return printRun(report, flags, invocation);
}
