import type { Environment } from '../../system/index.js';
import type { ExecOptions, ExecResult } from '../shell.js';
import { describeHost } from './open-shell.js';
import { supervise } from './supervise.js';

/** Runs a program of the runner's own, outside any sandbox. Its process group ends with the signal, or the runner. */
export function runOnHost(
  argv: readonly string[],
  options: Pick<ExecOptions, 'signal' | 'log' | 'onStdout'> & { env: Environment },
): Promise<ExecResult> {
  const { bash, tools } = describeHost(options.env);
  return supervise(argv, { ...options, bash, tools, cwd: '/', sweep: false });
}
