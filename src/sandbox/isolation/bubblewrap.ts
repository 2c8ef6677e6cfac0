import { basename, dirname, resolve } from 'node:path';
import { clipStart } from '../../system/index.js';
import { realPathOf } from '../paths.js';
import type { ExecResult, Isolation, ShellSetup } from '../shell.js';
import { StepFailure } from '../step-failure.js';
import { COMMAND_LIMITS } from './limits.js';
import { type Mount, hide, mountArguments } from './mounts.js';
import { type HostInfo, type Launch, openShell } from './open-shell.js';
import { openPrivateNetwork } from './private-network.js';
import { supervise } from './supervise.js';

/**
 * No --new-session: the supervisor has no terminal, and the sandbox's first process must stay in the group it kills.
 */
const CONFINEMENT = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--proc', '/proc', '--dev', '/dev'];
const TEMPORARY: Mount[] = ['/tmp', '/var/tmp'].map((path) => ({ kind: 'temporary', path }));
/** A second path of `$BUILD_DIR`, the same in every sandbox. Compilers build again what has moved. */
const FIXED_BUILD_DIR = '/review-swarm-build';

export interface Bubblewrap extends HostInfo {
  program: string;
  view: readonly Mount[];
}

export function bubblewrap(host: Bubblewrap): Isolation {
  const shell: Isolation['shell'] = (setup) =>
    openShell(setup, { ...host.basics, FIXED_BUILD_DIR }, (argv, options) =>
      runConfined(host, mountsFor(setup, options.readable ?? []), argv, options),
    );
  return { kind: 'bubblewrap', lacking: null, shell, privateNetwork: (signal) => openPrivateNetwork(host, signal) };
}

function mountsFor(setup: ShellSetup, further: readonly string[]): Mount[] {
  const { workspace, buildDir, scratchDir, tempDir = scratchDir, tempAlias, readable } = setup;
  const writable = [workspace, buildDir, scratchDir, tempDir].flatMap((path) => [
    resolve(path),
    realPathOf(path) ?? path,
  ]);
  // A repository may lie under a folder that is shown, such as /usr/src. Its objects are wanted, its config is not.
  const gitFolders = readable.filter((path) => basename(path) === 'objects').map((path) => dirname(path));
  return [
    ...writable.map((path): Mount => ({ kind: 'write', path })),
    { kind: 'alias', path: FIXED_BUILD_DIR, source: resolve(buildDir) },
    ...(tempAlias ? [{ kind: 'alias', path: tempAlias, source: resolve(tempDir) } as const] : []),
    ...gitFolders.flatMap(hide),
    ...[...readable, ...further].map((path): Mount => ({ kind: 'read', path: resolve(path) })),
  ];
}

/** Rejects with a `StepFailure` if the sandbox, as opposed to the command, failed. */
export async function runConfined(
  { program, view, bash, tools }: Bubblewrap,
  mounts: readonly Mount[],
  argv: readonly string[],
  options: Parameters<Launch>[1],
): Promise<ExecResult> {
  const joined = options.network === false ? options.loopback : undefined;
  // Variables go through a pipe. A command line is public, and in bubblewrap's own environment LD_PRELOAD would take
  // effect outside the sandbox.
  const settings = [
    ...(options.network === false && !joined ? [] : ['--share-net']),
    ...mountArguments([...TEMPORARY, ...view, ...mounts]),
    ...Object.entries(options.env).flatMap(([name, value]) => ['--setenv', name, value]),
    '--chdir',
    options.cwd,
  ];
  // Through a shell, a missing program is exit 127 like anywhere else, and not a sandbox that failed to start.
  const exec = ['/bin/sh', '-c', `${options.limited ? kernelLimits() : ''}exec "$@"`, 'review-swarm'];
  const command = [
    ...(joined?.enter ?? []),
    program,
    ...CONFINEMENT,
    '--json-status-fd',
    '5',
    '--args',
    '4',
    '--',
    ...exec,
    ...argv,
  ];
  let pid: string | undefined;
  const onReport = (text: string): void => {
    if (pid) return;
    pid = /"child-pid": *(\d+)\D/.exec(text)?.[1];
    if (pid) options.onSandbox?.(Number(pid));
  };
  const outside = { bash, tools, cwd: '/', env: {}, sweep: false, settings: `${settings.join('\0')}\0` };
  const { report, ...result } = await supervise(command, { ...options, ...outside, onReport });
  if (report.includes('"exit-code"') || result.code === null || result.code > 128) return result;
  throw new StepFailure(`The sandbox did not start, so the command never ran: ${clipStart(result.stderr.trim(), 600)}`);
}

/**
 * For a command that outruns its watcher: the kernel refuses it further threads, and ends it before any other program
 * when memory runs out. What bash calls `ulimit -u`, dash calls `-p`.
 */
function kernelLimits(): string {
  const { threads } = COMMAND_LIMITS;
  return `{ ulimit -u ${threads} || ulimit -p ${threads}; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null; `;
}
