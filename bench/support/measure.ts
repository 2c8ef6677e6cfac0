import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../src/system/environment.js';
import { UserError } from '../../src/system/errors.js';
import { runProcess } from '../../src/system/run-process.js';
import { median } from './median.js';
import type { Scratch } from './run-benchmark.js';

const TIME = '/usr/bin/time';
const DEADLINE_MS = 10 * 60_000;

export interface Cost {
  seconds: number;
  /** User and system time, of the whole tree. */
  cpuSeconds: number;
  /** The peak resident size of the tree's largest process. */
  megabytes: number;
}

export interface Run extends Cost {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface Where {
  cwd: string;
  env?: Environment;
  input?: string;
}

/** Runs a command under GNU time. The kernel counts every descendant that was waited for. */
export async function measure(scratch: Scratch, command: readonly string[], where: Where): Promise<Run> {
  if (!existsSync(TIME)) throw new UserError(`Measuring needs GNU time at ${TIME}. Install the package "time".`);
  const usage = join(scratch.dir, 'usage');
  const options = {
    ...where,
    env: { ...scratch.env, ...where.env },
    signal: AbortSignal.any([scratch.signal, AbortSignal.timeout(DEADLINE_MS)]),
  };
  const start = performance.now();
  const { code, stdout, stderr } = await runProcess(TIME, ['-q', '-f', '%U %S %M', '-o', usage, ...command], options);
  const seconds = (performance.now() - start) / 1000;
  if (!existsSync(usage)) throw new UserError(`${TIME} measured nothing, so it may not be GNU time: ${stderr}`);
  const [user = NaN, system = NaN, kilobytes = NaN] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024, code, stdout: String(stdout), stderr };
}

/** The median times, and the most memory that any run took. */
export function summarise(runs: readonly Cost[]): Cost {
  return {
    seconds: median(runs.map(({ seconds }) => seconds)),
    cpuSeconds: median(runs.map(({ cpuSeconds }) => cpuSeconds)),
    megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
  };
}

/** The end of what a failed run said, on one line. */
export function lastWords({ stdout, stderr }: Pick<Run, 'stdout' | 'stderr'>): string {
  return (stderr.trim() || stdout.trim()).replace(/\s+/g, ' ').slice(-400);
}
