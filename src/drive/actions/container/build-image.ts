import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Log } from '../../../sandbox/shell.js';
import { type Engine, outputOf } from './find-engine.js';
import { imageId } from './find-image.js';
import type { BuildPlan } from './plan-build.js';

export interface BuildOptions {
  tag: string;
  buildArgs: Record<string, string>;
  cache: boolean;
  network: boolean;
}

/** Builds the text that was checked, from a folder that no step can reach. Resolves to the image's id. */
export async function buildImage(
  engine: Engine,
  plan: BuildPlan,
  options: BuildOptions,
  log: Log,
  signal: AbortSignal,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'review-swarm-build-'));
  const [file, idFile] = [join(folder, 'Dockerfile'), join(folder, 'id')];
  try {
    await writeFile(file, plan.dockerfile);
    if (plan.ignore !== null) await writeFile(`${file}.dockerignore`, plan.ignore);
    const args = ['build', ...buildFlags(engine, options), `--file=${file}`, `--iidfile=${idFile}`, plan.context];
    outputOf(await engine.call(args, signal, log), `Building ${options.tag} with ${engine.name}`);
    return imageId(await readFile(idFile, 'utf8'));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function buildFlags({ name, startFlags }: Engine, { tag, buildArgs, cache, network }: BuildOptions): string[] {
  return [
    ...startFlags,
    // docker pulls only what is missing, and nothing is by now. The others' own image format drops health checks.
    ...(name === 'docker' ? [] : ['--pull=never', '--format=docker', `--layers=${cache}`]),
    '--force-rm',
    ...(cache ? [] : ['--no-cache']),
    ...(network ? [] : ['--network=none']),
    ...Object.entries(buildArgs).map(([key, value]) => `--build-arg=${key}=${value}`),
    `--tag=${tag}`,
  ];
}
