import pLimit from 'p-limit';
import type { Isolation, Log, Shell } from '../shell.js';
import { ServiceGroup } from './service-group.js';
import type { Service } from './service.js';

interface Setting {
  shell: Shell;
  isolation: Isolation;
  /** With false, the services and the commands share a loopback that nothing else has. */
  network: boolean;
  log: Log;
  signal: AbortSignal;
}

export interface ServicesInUse {
  /** Also aborts, with a `ServiceFailure`, when a service ends. */
  signal: AbortSignal;
  /** The same shell, whose commands reach the services. */
  reach: <Kind extends Shell>(shell: Kind) => Kind;
  /** The end of each service's log. */
  logs: () => Promise<string>;
  /** Ends them before the work has ended. Later commands run without them. */
  stop: () => Promise<void>;
}

/**
 * Starts the services in order, each once the last is ready, and ends them after `work`. It rejects with a
 * `ServiceFailure` if one is never ready, or ends before the work has.
 */
export async function withServices<Result>(
  services: readonly Service[],
  { shell, isolation, network, log, signal: outer }: Setting,
  work: (inUse: ServicesInUse) => Promise<Result>,
): Promise<Result> {
  if (services.length === 0)
    return work({ signal: outer, reach: (given) => given, logs: async () => '', stop: async () => undefined });
  outer.throwIfAborted();
  const life = new AbortController();
  const { signal } = life;
  outer.addEventListener('abort', () => life.abort(outer.reason), { signal });
  const inTurn = pLimit(1);
  let group: ServiceGroup | undefined;
  let isStopped = false;

  /** A step with the network may run some commands without, as `baseline` does. The services then start again there. */
  const groupFor = (online: boolean): Promise<ServiceGroup> =>
    inTurn(async () => {
      signal.throwIfAborted();
      if (group && (group.place.loopback === null) === online) return group;
      await group?.stop();
      const loopback = online ? null : await isolation.privateNetwork(signal);
      group = new ServiceGroup({ shell, isolation, loopback }, (failure) => life.abort(failure));
      for (const service of services) await group.start(service, log, signal);
      return group;
    }).catch((error: unknown) => {
      life.abort(error);
      throw error;
    });

  const reach: ServicesInUse['reach'] = (given) => ({
    ...given,
    async exec(argv, options) {
      if (isStopped) return given.exec(argv, options);
      const { loopback } = (await groupFor(network && options.network !== false)).place;
      return given.exec(argv, loopback ? { ...options, network: false, loopback } : options);
    },
  });

  async function stop(): Promise<void> {
    await group?.confirm(signal);
    await inTurn(() => group?.stop());
    [group, isStopped] = [undefined, true];
  }

  try {
    await groupFor(network);
    const result = await work({ signal, reach, logs: async () => (await group?.logs()) ?? '', stop });
    await group?.confirm(signal);
    return result;
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    life.abort();
    await inTurn(() => group?.stop());
  }
}
