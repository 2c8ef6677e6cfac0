import { existsSync, readFileSync } from 'node:fs';
import { type ExecResult, type Log, StepFailure } from '../../../sandbox/index.js';
import {
  type Environment,
  clip,
  clipStart,
  findProgram,
  messageOf,
  unknownName,
  withDeadline,
} from '../../../system/index.js';
import { RUN_TWICE, callEngine, ifRunnerDies } from './engine-process.js';

const ENGINES = ['docker', 'podman', 'buildah'] as const;
const VARIABLE = 'REVIEW_SWARM_ENGINE';
const PROBE_MS = 30_000;

export interface Engine {
  name: (typeof ENGINES)[number];
  /** Its program, with the flags that go before a subcommand. */
  command: string[];
  /** Flags for whatever starts a container. */
  startFlags: string[];
  call(args: readonly string[], signal: AbortSignal, log?: Log): Promise<ExecResult>;
  /** Makes this call if the runner is killed before it calls the function that is returned. */
  callIfKilled(args: readonly string[]): () => void;
}

/** The first engine that answers. A docker client with no daemon does not. */
export async function findEngine(env: Environment, signal: AbortSignal): Promise<Engine> {
  const named = env[VARIABLE]?.trim();
  const candidates = ENGINES.filter((name) => !named || name === named);
  if (candidates.length === 0) throw new StepFailure(`${VARIABLE}: ${unknownName('engine', named ?? '', ENGINES)}`);
  const reasons = [];
  for (const name of candidates) {
    const program = findProgram(name, env);
    const engine = program ? engineAt(program, name, env) : null;
    const reason = engine ? await whyUnusable(engine, signal) : 'is not on PATH';
    if (engine && reason === null) return engine;
    reasons.push(`${name} ${reason}`);
  }
  const cure = named ? `Mend it, or unset ${VARIABLE}.` : "Install podman, or start Docker's daemon.";
  throw new StepFailure(`No container engine works: ${reasons.join('; ')}. ${cure}`);
}

function engineAt(program: string, name: Engine['name'], env: Environment): Engine {
  const { global, start } = engineQuirks(name, describeEngineHost(env));
  return {
    name,
    command: [program, ...global],
    startFlags: start,
    call: (args, signal, log) => callEngine([program, ...global, ...args], { env, signal, log }),
    callIfKilled: (args) => ifRunnerDies(RUN_TWICE, [program, ...global, ...args], env),
  };
}

async function whyUnusable(engine: Engine, signal: AbortSignal): Promise<string | null> {
  try {
    // `docker info` succeeds in some versions with no daemon. `docker version` does not.
    const question = engine.name === 'docker' ? 'version' : 'info';
    const late = (): Error => new Error(`it took more than ${PROBE_MS / 1000} s`);
    const { code, stderr } = await withDeadline(signal, PROBE_MS, late, (bounded) => engine.call([question], bounded));
    return code === 0 ? null : `does not work (${clip(stderr.trim().split('\n').at(-1) ?? '', 200)})`;
  } catch (error) {
    signal.throwIfAborted();
    return `does not answer (${messageOf(error)})`;
  }
}

/** The output of a call that has to succeed. */
export function outputOf({ code, stdout, stderr }: ExecResult, what: string): string {
  if (code === 0) return stdout;
  const ending = code === null ? 'was ended by a signal' : `failed with exit code ${code}`;
  throw new StepFailure(`${what} ${ending}.\n${clipStart(stderr.trim() || stdout.trim(), 2000)}`.trim());
}

/** What podman's and buildah's defaults take for granted, and containers and small virtual machines often lack. */
interface EngineHost {
  linux: boolean;
  systemd: boolean;
  hybridCgroups: boolean;
  root: boolean;
  runc: string | undefined;
  /** The text of /proc/self/limits. */
  limits: string;
  mostProcesses: number;
}

interface EngineFlags {
  /** Go before the subcommand. */
  global: string[];
  /** For whatever starts a container. */
  start: string[];
}

export function describeEngineHost(env: Environment): EngineHost {
  const read = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  return {
    linux: process.platform === 'linux',
    systemd: existsSync('/run/systemd/system'),
    hybridCgroups: existsSync('/sys/fs/cgroup/unified'),
    root: process.getuid?.() === 0,
    // Debian puts it where only root's PATH looks.
    runc: findProgram('runc', { PATH: `${env.PATH}:/usr/sbin` }),
    limits: read('/proc/self/limits'),
    mostProcesses: Number(read('/proc/sys/kernel/pid_max')) || Infinity,
  };
}

export function engineQuirks(engine: string, machine: EngineHost): EngineFlags {
  if (engine === 'docker' || !machine.linux) return { global: [], start: [] };
  // crun, the default runtime, refuses hybrid cgroups.
  const runtime = machine.hybridCgroups && machine.runc ? [`--runtime=${machine.runc}`] : [];
  const cgroups = machine.systemd ? [] : ['--cgroup-manager=cgroupfs'];
  // As root they raise these limits, which fails where root may not. They hold their own nproc to pid_max.
  const limits = Object.entries({ nofile: 'open files', nproc: 'processes' }).flatMap(([name, label]) => {
    const hard = new RegExp(`^Max ${label} +\\S+ +(\\d+)`, 'm').exec(machine.limits)?.[1];
    const most = Math.min(Number(hard), name === 'nproc' ? machine.mostProcesses : Infinity);
    return machine.root && hard ? [`--ulimit=${name}=${most}:${most}`] : [];
  });
  // The runner's proxy variables may hold a password.
  const start = [...limits, '--http-proxy=false'];
  if (engine === 'buildah') return { global: cgroups, start: [...runtime, ...start] };
  return { global: [...runtime, ...cgroups, ...(machine.systemd ? [] : ['--events-backend=file'])], start };
}
