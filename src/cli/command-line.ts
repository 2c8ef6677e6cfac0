import { InvalidArgumentError } from 'commander';
import type { Environment } from '../system/index.js';
import type { ProgressStream } from './progress/live-lines.js';

/** Turns a command into an action for commander, and records its exit code. */
export type Runner = <Flags>(
  command: (flags: Flags, invocation: Invocation) => Promise<number>,
) => (flags: Flags & { C?: string }) => Promise<void>;

/** An unset shell variable must not turn into the default. */
export function given(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It is empty.');
  return value;
}

export function count(value: string): number {
  if (!/^[1-9]\d{0,6}$/.test(value)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(value);
}

export function addOne(value: string, earlier: string[] = []): string[] {
  return [...earlier, given(value)];
}

export function addNames(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').flatMap((name) => name.trim() || [])];
}

/** What a command gets from the process that runs it. */
export interface Invocation {
  /** Where the command works: `-C`, else where it was started. */
  cwd: string;
  /** Where it was started, which is what the paths in its flags are relative to. */
  startDir: string;
  env: Environment;
  signal: AbortSignal;
  stdout: ProgressStream;
  stderr: ProgressStream;
}
