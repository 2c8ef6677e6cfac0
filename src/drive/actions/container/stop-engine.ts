import type { ChildProcess } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';

const SWEEP_MS = 100;
const ASK_AFTER_MS = 3000;
const KILL_AFTER_MS = 10_000;

/**
 * Ends a container tool from the inside out. Signalled themselves, podman and buildah exit and leave a build's RUN
 * running. When that is killed first, they fail by themselves and clear up.
 */
export function stopEngine(child: ChildProcess): void {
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
