import { existsSync, readFileSync } from 'node:fs';
import type { Environment } from '../../../system/environment.js';
import { findProgram } from '../../../system/find-program.js';

/** What podman's and buildah's defaults take for granted, and containers and small virtual machines often lack. */
export interface EngineHost {
  linux: boolean;
  systemd: boolean;
  hybridCgroups: boolean;
  root: boolean;
  runc: string | undefined;
  /** The text of /proc/self/limits. */
  limits: string;
  mostProcesses: number;
}

export interface EngineFlags {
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
