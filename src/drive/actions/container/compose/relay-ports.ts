// A container's port is reached through two relays, joined by a Unix socket: one where the step's commands are, and one
// where the container is. That works across networks that have no route between them, and publishes nothing.
import { join } from 'node:path';
import { type PrivateNetwork, StepFailure, findNsenter, runOnHost } from '../../../../sandbox/index.js';
import { type Environment, messageOf, untilAborted } from '../../../../system/index.js';
import type { Engine } from '../engine.js';
import type { ComposeProject } from './judge-compose.js';
import type { RunningContainer } from './stack.js';

type Address = { path: string } | { host: string; port: number };
type Route = [from: Address, to: Address];

/** Takes the routes as JSON, and prints a line once it listens on all. A machine may have no IPv6. */
const RELAY_SCRIPT = `
const net = require('node:net');
const listen = ([from, to]) => new Promise((done) => {
  const server = net.createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
    const far = net.connect({ ...to, allowHalfOpen: true, noDelay: true });
    for (const [one, other] of [[near, far], [far, near]]) one.on('error', () => other.destroy()).pipe(other);
  });
  server.listen(from, done).on('error', (error) => {
    if (from.host === '::1' && error.code !== 'EADDRINUSE') return done();
    console.error(error.message);
    process.exit(1);
  });
});
Promise.all(JSON.parse(process.argv[1]).map(listen)).then(() => console.log('listening'));`;

export interface Relay {
  /** What goes before a command, to run it in the relay's network. */
  enter: readonly string[];
  routes: Route[];
}

interface Ends {
  engine: Engine['name'];
  containers: readonly RunningContainer[];
  loopback: PrivateNetwork | null;
  /** A folder for the sockets. */
  sockets: string;
  env: Environment;
}

/** The relays that put the project's ports on the step's loopback. */
export function planRelays(
  { services }: ComposeProject,
  { engine, containers, loopback, sockets, env }: Ends,
): Relay[] {
  const near: Relay = { enter: loopback?.enter ?? [], routes: [] };
  const far = containers.map(({ name, pid, address }): Relay => {
    // Docker's containers are root's, and can be reached by their address. podman's may have none that the host knows.
    const asOwner = process.getuid?.() === 0 ? [] : ['--user', '--preserve-credentials'];
    const enter = engine === 'docker' ? [] : [findNsenter(env.PATH), `--target=${pid}`, ...asOwner, '--net', '--'];
    const routes = (services[name]?.ports ?? []).map(({ target, published = target }): Route => {
      const socket = { path: join(sockets, `port-${near.routes.length}`) };
      for (const host of ['127.0.0.1', '::1']) near.routes.push([{ host, port: Number(published) }, socket]);
      return [socket, { host: address, port: target }];
    });
    return { enter, routes };
  });
  return [...far, near].filter(({ routes }) => routes.length > 0);
}

/** Resolves once the relay listens. It lasts until `life` aborts, and `ended` then has what it printed. */
export async function startRelay(
  { enter, routes }: Relay,
  { env, life, signal }: { env: Environment; life: AbortSignal; signal: AbortSignal },
): Promise<{ ended: Promise<string> }> {
  const argv = [...enter, process.execPath, '-e', RELAY_SCRIPT, JSON.stringify(routes)];
  let onStdout = (): void => undefined;
  const listening = new Promise<null>((resolve) => (onStdout = () => resolve(null)));
  const ended = runOnHost(argv, { env: { PATH: env.PATH }, signal: life, onStdout }).then(
    ({ stderr }) => stderr.trim(),
    messageOf,
  );
  const why = await untilAborted(signal, () => Promise.race([listening, ended]));
  if (why === null) return { ended };
  const cure = why.includes('EADDRINUSE')
    ? 'Stop the program that has that port, choose another, or set `network: false` on the step, which gives it a loopback of its own.'
    : why.includes('EACCES')
      ? 'Choose a port above 1023.'
      : '';
  throw new StepFailure(`Its ports could not be opened (${why}). ${cure}`.trim());
}
