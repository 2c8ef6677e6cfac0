import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { UserError } from '../../src/system/errors.js';
import { packagePath } from '../../src/system/package.js';
import type { Scratch } from '../support/run-benchmark.js';

const REFUSAL = 'The peers are run only where loopback is the whole network';

/** The machine is read-only, and the folders that hold its sockets are empty. */
function bubblewrap({ dir }: Scratch): string[] {
  const binds = ['--ro-bind', packagePath(), packagePath(), '--bind', dir, dir, '--chdir', dir];
  return [
    ...'--unshare-net --unshare-pid --unshare-ipc --die-with-parent --new-session'.split(' '),
    ...'--ro-bind / / --dev /dev --proc /proc --tmpfs /run --tmpfs /tmp'.split(' '),
    ...binds,
  ];
}

export function requireBubblewrap(scratch: Scratch): void {
  const { status, error, stderr } = spawnSync('bwrap', [...bubblewrap(scratch), 'true'], { env: scratch.env });
  if (status === 0) return;
  const why = error?.message ?? String(stderr).trim();
  throw new UserError(`${REFUSAL}, and bwrap failed (${why}). Use Linux, with bubblewrap and user namespaces.`);
}

/** Runs the command in a network namespace of its own, and returns its exit code. */
export async function runLoopbackOnly(scratch: Scratch, command: string[]): Promise<number> {
  const { env, dir, signal } = scratch;
  const child = spawn('bwrap', [...bubblewrap(scratch), ...command], {
    env: { ...env, TMPDIR: dir },
    stdio: ['ignore', 'inherit', 'inherit'],
    signal,
  });
  const [code] = await once(child, 'close');
  return code ?? 2;
}

export function requireLoopbackOnly(): void {
  const outward = Object.entries(networkInterfaces()).find(([, all]) => all?.some(({ internal }) => !internal));
  if (outward) throw new UserError(`${REFUSAL}, and ${outward[0]} is up. Run: node bench/run.mjs peers CLONE`);
}
