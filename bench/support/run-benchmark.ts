import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../src/system/environment.js';
import { UserError, messageOf } from '../../src/system/errors.js';
import { interruptSignal } from '../../src/system/signals.js';

export interface Scratch {
  dir: string;
  /** Holds no key and none of the user's settings. */
  env: Environment;
  signal: AbortSignal;
}

/** Gives the benchmark a folder that goes when it ends. A failure exits 2, since 1 means a missed target. */
export async function runBenchmark(work: (scratch: Scratch) => Promise<void> | void): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), 'review-swarm-bench-'));
  const signal = interruptSignal();
  try {
    await work({ dir, env: { PATH: process.env.PATH, HOME: dir, GIT_CONFIG_NOSYSTEM: '1' }, signal });
  } catch (error) {
    console.error(signal.aborted ? 'Interrupted.' : messageOf(error));
    process.exitCode = signal.aborted ? 130 : 2;
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

export function git({ dir, env }: Scratch, ...args: string[]): string {
  return execFileSync('git', args, { cwd: dir, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity }).trim();
}

export function countOf(flag: string, text: string, least = 1): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new UserError(`--${flag} takes a whole number from ${least} up, not "${text}".`);
}

/** The entries of a table that `--only` names; without it, all. */
export function chosen<Entry>(table: Record<string, Entry>, only: string | undefined): [string, Entry][] {
  const known = Object.keys(table);
  const names = only?.split(',') ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UserError(`--only takes ${known.join(', ')}, not "${unknown}".`);
  return Object.entries(table).filter(([name]) => names.includes(name));
}
