import { spawn } from 'node:child_process';
import { OutputTail } from '../../../sandbox/output-tail.js';
import { type ExecResult, KEPT_CHARACTERS, type Log } from '../../../sandbox/shell.js';
import type { Environment } from '../../../system/environment.js';
import { STOP_TOOL, ifRunnerDies } from './if-runner-dies.js';
import { stopEngine } from './stop-engine.js';

/** Runs a container tool on the host. The signal ends it, and what it runs, and then rejects with its reason. */
export function callEngine(
  [program = '', ...args]: readonly string[],
  { env, signal, log }: { env: Environment; signal: AbortSignal; log?: Log | undefined },
): Promise<ExecResult> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    if (child.pid !== undefined) child.once('exit', ifRunnerDies(STOP_TOOL, [String(child.pid)], env));
    const tails = { stdout: new OutputTail(KEPT_CHARACTERS), stderr: new OutputTail(KEPT_CHARACTERS) };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        tails[name].add(text);
        log?.(text);
      });
    }
    const stop = (): void => stopEngine(child);
    signal.addEventListener('abort', stop);
    child.on('error', reject).on('close', (code) => {
      signal.removeEventListener('abort', stop);
      if (signal.aborted) reject(signal.reason);
      else resolve({ code, stdout: tails.stdout.text, stderr: tails.stderr.text });
    });
  });
}
