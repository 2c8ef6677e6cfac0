import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../sandbox/index.js';
import { codeOf } from '../../system/index.js';

const POLL_MS = 100;
const taken = new Set<string>();

/**
 * Waits until no other step of this repository has services on the host's network, where they would meet on a port.
 * Resolves to the function that ends the turn.
 */
export async function takeHostPorts(stateDir: string, log: Log, signal: AbortSignal): Promise<() => void> {
  const name = `review-swarm-services-${createHash('sha256').update(stateDir).digest('hex').slice(0, 20)}`;
  for (let isFirst = true; ; isFirst = false) {
    const release = await tryToTake(name);
    if (release) return release;
    if (isFirst) log("services: waiting for another step, whose services have this machine's ports\n");
    await sleep(POLL_MS, null, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** An abstract socket is a lock among processes that the kernel frees if the runner is killed. Only Linux has them. */
async function tryToTake(name: string): Promise<(() => void) | null> {
  if (process.platform !== 'linux') return taken.has(name) ? null : (taken.add(name), () => void taken.delete(name));
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(`\0${name}`), 'listening');
    return () => void server.close();
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE') return null;
    throw error;
  }
}
