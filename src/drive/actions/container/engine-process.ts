import { type ChildProcess, spawn } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { type ExecResult, KEPT_CHARACTERS, type Log, OutputTail } from '../../../sandbox/index.js';
import { type Environment, findProgram } from '../../../system/index.js';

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

const SWEEP_MS = 100;
const ASK_AFTER_MS = 3000;
const KILL_AFTER_MS = 10_000;

/**
 * Ends a container tool from the inside out. Signalled themselves, podman and buildah exit and leave a build's RUN
 * running. When that is killed first, they fail by themselves and clear up.
 */
function stopEngine(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  const sweep = (): void => containedUnder(pid).forEach((contained) => send(contained, 'SIGKILL'));
  const end = (signal: NodeJS.Signals): void => {
    sweep();
    send(-pid, signal);
  };
  const abandon = (): void => {
    end('SIGKILL');
    for (const stream of child.stdio) stream?.destroy();
  };
  const timers = [
    setInterval(sweep, SWEEP_MS),
    setTimeout(end, ASK_AFTER_MS, 'SIGTERM'),
    setTimeout(abandon, KILL_AFTER_MS),
  ];
  child.once('close', () => timers.forEach(clearTimeout));
}

/** The descendants of a process that are in a deeper PID namespace than it is. None where there is no /proc. */
function containedUnder(root: number): number[] {
  const processes = (attempt(() => readdirSync('/proc')) ?? [])
    .filter((name) => /^\d+$/.test(name))
    .map((name) => {
      const status = attempt(() => readFileSync(`/proc/${name}/status`, 'utf8')) ?? '';
      const field = (key: string): string[] => new RegExp(`^${key}:\\s+(.*)`, 'm').exec(status)?.[1]?.split('\t') ?? [];
      return { pid: Number(name), parent: Number(field('PPid')[0]), depth: field('NSpid').length };
    });
  const family = processes.filter(({ pid }) => pid === root);
  for (const { pid } of family) family.push(...processes.filter(({ parent }) => parent === pid));
  return family.filter(({ depth }) => depth > (family[0]?.depth ?? 0)).map(({ pid }) => pid);
}

function send(pid: number, signal: NodeJS.Signals): void {
  attempt(() => process.kill(pid, signal));
}

/** A process may be gone at any moment. */
function attempt<Value>(work: () => Value): Value | null {
  try {
    return work();
  } catch {
    return null;
  }
}

/** Standard input ends with no line only when the runner has died. `nap` needs no program on PATH. */
const WATCH = `read -r && exit
exec 3<> <(:)
nap() { read -r -t "$1" -u 3; }
`;

/** What `stopEngine` does, for the tool whose process id is the argument. */
const STOP_TOOL = `
sweep() {
  local list child children
  for list in /proc/$1/task/*/children; do
    children=()
    read -r -a children <"$list"
    for child in "\${children[@]}"; do
      if [ "/proc/$child/ns/pid" -ef /proc/$$/ns/pid ]; then sweep "$child"; else kill -KILL "$child"; fi
    done
  done
}
for round in {1..30}; do
  kill -0 "$1" || exit
  sweep "$1"
  nap 0.1
done
kill -TERM -- "-$1"`;

/** Runs its arguments, and again once a call that was under way has had time to end. */
export const RUN_TWICE = '"$@"; nap 4; "$@"';

/** Has a bash script run if this process is killed before it calls the function that is returned. */
export function ifRunnerDies(script: string, args: readonly string[], env: Environment): () => void {
  const argv = ['--norc', '-p', '-c', WATCH + script, 'review-swarm', ...args];
  const watcher = spawn(findProgram('bash', env) ?? '/bin/bash', argv, {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The runner's own clearing up does not depend on it.
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => undefined);
  return () => void watcher.stdin.end('\n');
}
