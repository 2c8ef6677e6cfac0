import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StepFailure, runOnHost } from '../../../../sandbox/index.js';
import { type Environment, clipStart, messageOf } from '../../../../system/index.js';
import { type Engine, outputOf } from '../engine.js';

/** Why Compose services cannot run on this engine, or null. */
export function lacksCompose({ name }: Engine): string | null {
  if (process.platform !== 'linux') return 'A Compose service needs Linux. Use a service with a `command` here.';
  return name === 'buildah' ? 'A Compose file needs podman or docker, and the engine here is buildah.' : null;
}

/** Lends the address at which Compose can call the engine. For podman, that is a server in `folder`, ended afterwards. */
export async function withEngineApi<Result>(
  engine: Engine,
  { folder, env, signal }: { folder: string; env: Environment; signal: AbortSignal },
  use: (address: string) => Promise<Result>,
): Promise<Result> {
  if (engine.name === 'docker') return use(await dockerAddress(engine, signal));
  const socket = join(folder, 'engine');
  const life = new AbortController();
  // podman hands its own proxy variables to every container, and they may hold a password.
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => !/_proxy$/i.test(name)));
  let ended: string | undefined;
  const argv = [...engine.command, 'system', 'service', '--time=0', `unix://${socket}`];
  const serving = runOnHost(argv, { env: own, signal: life.signal })
    .then(({ stderr }) => stderr.trim(), messageOf)
    .then((why) => (ended = why));
  try {
    while (!existsSync(socket)) {
      if (ended !== undefined) throw new StepFailure(`podman could not serve Compose: ${clipStart(ended, 600)}`);
      await sleep(20, null, { signal }).catch(() => signal.throwIfAborted());
    }
    return await use(`unix://${socket}`);
  } finally {
    life.abort();
    await serving;
  }
}

/** The runner reaches a container by its address, which only the machine that runs Docker's own daemon can. */
async function dockerAddress(engine: Engine, signal: AbortSignal): Promise<string> {
  const ask = async (...args: string[]): Promise<string> =>
    outputOf(await engine.call(args, signal), `docker ${args[0]}`).trim();
  const address = await ask('context', 'inspect', '--format={{.Endpoints.docker.Host}}');
  const kind = await ask('info', '--format={{.OperatingSystem}} {{.SecurityOptions}}');
  if (address.startsWith('unix://') && !/Docker Desktop|rootless/.test(kind)) return address;
  throw new StepFailure(
    'The containers of Docker Desktop, rootless Docker or a remote daemon cannot be reached from here. Install podman, and set REVIEW_SWARM_ENGINE=podman.',
  );
}
