import { resolve } from 'node:path';
import { runJob } from '../../drive/export/run-job.js';
import type { Invocation } from '../invocation.js';
import { type FileFlags, printRun, readInputs } from './with-project.js';

/** `drive job`: what each job of an exported workflow runs. */
export async function job(
  flags: FileFlags & { step?: string; in: string; out: string },
  invocation: Invocation,
): Promise<number> {
  const { startDir } = invocation;
  const asked = { step: flags.step ?? null, inDir: resolve(startDir, flags.in), outDir: resolve(startDir, flags.out) };
  return printRun(flags, invocation, async (project) =>
    runJob(project, await readInputs(flags, invocation, project.root), asked),
  );
}
