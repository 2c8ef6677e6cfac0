import { spawn } from 'node:child_process';
import type { Environment } from '../../../system/environment.js';
import { OutputTail } from '../../sandbox/output-tail.js';
import { type ExecResult, KEPT_CHARACTERS, type Log } from '../../sandbox/sandbox.js';

const GRACE_MS = 10_000;

/**
 * Runs a container tool on the host. The signal asks it to stop before it is killed: what it runs is outside its
 * process group, and would go on running if the tool had no chance to end it.
 */
export function callEngine(
  [program = '', ...args]: readonly string[],
  { env, signal, log }: { env: Environment; signal: AbortSignal; log?: Log | undefined },
): Promise<ExecResult> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const tails = { stdout: new OutputTail(KEPT_CHARACTERS), stderr: new OutputTail(KEPT_CHARACTERS) };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        tails[name].add(text);
        log?.(text);
      });
    }
    let grace: NodeJS.Timeout | undefined;
    const stop = (): void => {
      signalGroup(child.pid, 'SIGTERM');
      grace = setTimeout(() => {
        signalGroup(child.pid, 'SIGKILL');
        child.stdout.destroy();
        child.stderr.destroy();
      }, GRACE_MS);
    };
    signal.addEventListener('abort', stop);
    child.on('error', reject).on('close', (code) => {
      clearTimeout(grace);
      signal.removeEventListener('abort', stop);
      if (signal.aborted) reject(signal.reason);
      else resolve({ code, stdout: tails.stdout.text, stderr: tails.stderr.text });
    });
  });
}

function signalGroup(pid: number | undefined, name: NodeJS.Signals): boolean {
  try {
    return pid !== undefined && process.kill(-pid, name);
  } catch {
    return false;
  }
}
