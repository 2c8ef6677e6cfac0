import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../../sandbox/shell.js';
import { StepFailure } from '../../../sandbox/step-failure.js';
import { type Engine, outputOf } from './find-engine.js';
import type { Image } from './find-image.js';

const POLL_MS = 250;
const REMOVAL_MS = 60_000;

export interface Container {
  image: Image;
  command: string[] | null;
  env: Record<string, string>;
  gpus: boolean;
  network: boolean;
  waitForHealth: boolean;
  seconds: number;
}

/** Resolves to the command's output. The container is removed however it ends. */
export async function runContainer(
  engine: Engine,
  container: Container,
  log: Log,
  signal: AbortSignal,
): Promise<string> {
  const name = `review-swarm-${randomUUID()}`;
  const call = async (what: string, args: string[], shown?: Log): Promise<string> =>
    outputOf(await engine.call(args, signal, shown), what);
  const { image, command } = container;
  const id = image.id.replace('sha256:', '');
  const flags = containerFlags(engine, container);
  const removal = ['rm', ...(engine.name === 'buildah' ? [] : ['--force', '--volumes']), name];
  const release = engine.callIfKilled(removal);
  try {
    if (engine.name === 'buildah') {
      await call('Making the container', [
        'from',
        '--pull=never',
        `--name=${name}`,
        ...engine.startFlags.filter(isForFrom),
        id,
      ]);
      return await call('The container', ['run', ...flags, name, '--', ...(command ?? image.command)], log);
    }
    // The command takes the entry point's place, so that the program which the policy allowed is the one that runs.
    const [program, ...args] = container.waitForHealth ? [] : (command ?? []);
    const entry = program === undefined ? [] : [`--entrypoint=${program}`];
    await call('Making the container', ['create', `--name=${name}`, ...flags, ...entry, id, ...args]);
    if (!container.waitForHealth) return await attach(engine, name, log, signal);
    await call('Starting the container', ['start', name]);
    await untilHealthy(engine, name, log, signal);
    return command ? await call('The command', ['exec', name, ...command], log) : 'The container is healthy.';
  } finally {
    await engine.call(removal, AbortSignal.timeout(REMOVAL_MS)).finally(release);
  }
}

/** buildah takes some of its flags when it makes a container, and the others when it runs a command. */
function isForFrom(flag: string): boolean {
  return !flag.startsWith('--runtime');
}

function containerFlags({ name, startFlags }: Engine, { env, gpus, network, seconds }: Container): string[] {
  const common = [
    ...(network ? [] : ['--network=none']),
    ...Object.entries(env).map(([key, value]) => `--env=${key}=${value}`),
  ];
  if (name === 'buildah') return [...startFlags.filter((flag) => !isForFrom(flag)), ...common];
  const confined = [...startFlags, ...common, '--pull=never', '--security-opt=no-new-privileges', '--stop-timeout=0'];
  if (name === 'docker') return [...confined, ...(gpus ? ['--gpus=all'] : [])];
  // podman 4 accepts --gpus and ignores it. Its own time limit holds even if the runner is killed.
  return [...confined, `--timeout=${seconds + 10}`, ...(gpus ? ['--device=nvidia.com/gpu=all'] : [])];
}

/** A container's first process may ignore the signal that its client passes on, so an abort kills the container. */
async function attach(engine: Engine, name: string, log: Log, signal: AbortSignal): Promise<string> {
  const kill = (): void => void engine.call(['kill', name], AbortSignal.timeout(REMOVAL_MS)).catch(() => undefined);
  signal.addEventListener('abort', kill);
  try {
    return outputOf(await engine.call(['start', '--attach', name], signal, log), 'The container');
  } finally {
    signal.removeEventListener('abort', kill);
  }
}

async function untilHealthy(engine: Engine, name: string, log: Log, signal: AbortSignal): Promise<void> {
  for (;;) {
    // Without systemd, podman's health checks never start by themselves.
    if (engine.name === 'podman') await engine.call(['healthcheck', 'run', name], signal);
    const described = outputOf(
      await engine.call(['inspect', '--type=container', name], signal),
      'Asking for its state',
    );
    const { Running, ExitCode, Health, Healthcheck } = JSON.parse(described)[0].State;
    const status = (Health ?? Healthcheck)?.Status;
    if (Running && status === 'healthy') return;
    if (!Running || status === 'unhealthy') {
      await engine.call(['logs', '--tail=100', name], signal, log);
      const what = Running
        ? 'is unhealthy: its HEALTHCHECK kept failing'
        : `exited with ${ExitCode} before it was healthy`;
      throw new StepFailure(`The container ${what}. Its output is in the log.`);
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}
