import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICE_LOG_CHARACTERS, runOnHost } from '../../../../sandbox/index.js';
import { type Environment, clipStart, findProgram } from '../../../../system/index.js';
import { RUN_TWICE, ifRunnerDies } from '../engine-process.js';
import { type Engine, describeEngineHost, outputOf } from '../engine.js';
import { readHealthCheck } from '../health-check.js';
import { withEngineApi } from './engine-api.js';

export interface RunningContainer {
  id: string;
  /** Its key in the Compose file. */
  name: string;
  isRunning: boolean;
  code: number;
  pid: number;
  address: string;
  /** Null if it has no health check. */
  health: { status: string; intervalMs: number; lastOutput: string } | null;
}

const POLL_MS = 300;
const CALL_MS = 60_000;

/** Takes a filter, the flags of `rm`, and the engine's command. It needs neither Compose nor the project's file. */
const REMOVE_SCRIPT = `
filter=$1 flags=$2
shift 2
ids=$("$@" ps --all --quiet --filter "$filter") && [ -n "$ids" ] && "$@" rm $flags $ids
for kind in volume network; do
  ids=$("$@" $kind ls --quiet --filter "$filter") && [ -n "$ids" ] && "$@" $kind rm $ids
done`;

/** The containers, networks and volumes of one Compose project. They are removed even if the runner is killed. */
export class Stack {
  readonly #name = `review-swarm-${randomBytes(6).toString('hex')}`;
  readonly #filter = `label=com.docker.compose.project=${this.#name}`;
  readonly #removal: string[];
  readonly #release: () => void;
  readonly #env: Environment;

  constructor(
    readonly engine: Engine,
    given: Environment,
  ) {
    // podman's networks need iptables, which Debian puts where only root's PATH looks.
    const env = (this.#env = { ...given, PATH: `${given.PATH}:/usr/sbin` });
    const flags = `--force --volumes${engine.name === 'podman' ? ' --time=0' : ''}`;
    const bash = [findProgram('bash', env) ?? '/bin/bash', '--norc', '-p', '-c', REMOVE_SCRIPT, 'review-swarm'];
    this.#removal = [...bash, this.#filter, flags, ...engine.command];
    this.#release = ifRunnerDies(RUN_TWICE, this.#removal, env);
  }

  /** Has Compose start the project in `file`, and wait until it is healthy. `folder` is private, with a short path. */
  async up(program: string, file: string, folder: string, signal: AbortSignal): Promise<void> {
    const [engine, env] = [this.engine, this.#env];
    const argv = [program, `--project-name=${this.#name}`, `--file=${file}`, 'up', '--wait', '--no-build'];
    const done = new AbortController();
    const isUnchecked = engine.name === 'podman' && !describeEngineHost(env).systemd;
    // If the checks cannot be run, Compose waits in vain, and the time limit says so.
    const checking = isUnchecked ? this.#runHealthChecks(done.signal).catch(() => null) : null;
    try {
      const result = await withEngineApi(engine, { folder, env, signal }, (DOCKER_HOST) =>
        // With the user's own Docker config, Compose would hand its proxies to every container.
        runOnHost(argv, { env: { PATH: env.PATH, HOME: folder, DOCKER_HOST }, signal }),
      );
      const said = result.stderr.split('\n').filter((line) => !/^ +(Container|Network|Volume) /.test(line));
      outputOf({ ...result, stderr: said.join('\n').replaceAll(`${this.#name}-`, '') }, 'Compose');
    } finally {
      done.abort();
      await checking;
    }
  }

  async containers(signal: AbortSignal): Promise<RunningContainer[]> {
    const ask = async (...args: string[]): Promise<string> =>
      outputOf(await this.engine.call(args, signal), 'Asking for the containers').trim();
    const ids = await ask('ps', '--all', '--quiet', '--filter', this.#filter);
    return ids === '' ? [] : parseContainers(await ask('inspect', '--type=container', ...ids.split(/\s+/)));
  }

  /** Resolves when the container has ended. */
  async waitFor({ id }: RunningContainer, signal: AbortSignal): Promise<string> {
    return (await runOnHost([...this.engine.command, 'wait', id], { env: this.#env, signal })).stdout.trim();
  }

  /** The end of each container's output, and what a health check that does not pass has printed. */
  async logs(): Promise<string> {
    const signal = AbortSignal.timeout(CALL_MS);
    const containers = await this.containers(signal);
    const parts = containers.map(async ({ id, name, health }) => {
      let printed = '';
      await this.engine.call(['logs', '--tail=100', id], signal, (text) => (printed += text));
      if (health && health.status !== 'healthy') printed += `\n[health check: ${health.status}] ${health.lastOutput}`;
      const lines = clipStart(printed.trim(), SERVICE_LOG_CHARACTERS / containers.length).split('\n');
      return lines.flatMap((line) => (line ? `${name} | ${line}` : []));
    });
    return (await Promise.all(parts)).flat().join('\n');
  }

  async remove(): Promise<void> {
    await runOnHost(this.#removal, { env: this.#env, signal: AbortSignal.timeout(CALL_MS) }).finally(this.#release);
  }

  /** podman leaves this to systemd's timers, so without systemd no container would ever be healthy. */
  async #runHealthChecks(signal: AbortSignal): Promise<never> {
    const lastAt = new Map<string, number>();
    for (;;) {
      await sleep(POLL_MS, null, { signal });
      for (const { id, isRunning, health } of await this.containers(signal)) {
        if (!isRunning || health?.status !== 'starting') continue;
        if (!lastAt.has(id)) lastAt.set(id, Date.now());
        if (Date.now() - (lastAt.get(id) ?? 0) < health.intervalMs) continue;
        await runOnHost([...this.engine.command, 'healthcheck', 'run', id], { env: this.#env, signal });
        lastAt.set(id, Date.now());
      }
    }
  }
}

function parseContainers(json: string): RunningContainer[] {
  return [JSON.parse(json)].flat().map(({ Id, Config, State, NetworkSettings }) => {
    const check = readHealthCheck(Config.Healthcheck);
    const { Status, Log } = State.Health ?? State.Healthcheck ?? {};
    const [network] = Object.values<{ IPAddress?: string }>(NetworkSettings?.Networks ?? {});
    return {
      id: Id,
      name: Config.Labels['com.docker.compose.service'],
      isRunning: State.Running,
      code: State.ExitCode,
      pid: State.Pid,
      address: network?.IPAddress || '127.0.0.1',
      health: check && {
        status: Status || 'starting',
        intervalMs: check.intervalMs,
        lastOutput: Log?.at(-1)?.Output?.trim() ?? '',
      },
    };
  });
}
