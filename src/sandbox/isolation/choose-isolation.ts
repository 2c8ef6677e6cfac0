import { type Environment, UserError, findProgram } from '../../system/index.js';
import type { Isolation } from '../shell.js';
import { StepFailure } from '../step-failure.js';
import { type Bubblewrap, bubblewrap, runConfined } from './bubblewrap.js';
import { hostView } from './mounts.js';
import { type HostInfo, type Launch, describeHost, openShell } from './open-shell.js';
import { supervise } from './supervise.js';

/** `auto` is bubblewrap where that works, and otherwise none. */
export type IsolationChoice = 'auto' | 'bubblewrap' | 'none';

const UBUNTU_CURE =
  'On Ubuntu 24.04 and later, GitHub runners included, AppArmor denies it user namespaces: run ' +
  '`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`, or give bwrap an AppArmor profile with `userns`.';

/** bubblewrap counts as available only once a real sandbox has run a command. */
export async function chooseIsolation(
  wanted: IsolationChoice,
  env: Environment,
  signal: AbortSignal,
): Promise<Isolation> {
  const host = describeHost(env);
  if (wanted === 'none') return noIsolation(host, null);
  const found = await tryBubblewrap(host, env, signal);
  if (typeof found !== 'string') return bubblewrap(found);
  if (wanted === 'auto') return noIsolation(host, found);
  throw new UserError(`${found} To run without isolation, set \`sandbox.isolation: none\`.`);
}

/** Resolves to a working bubblewrap, or to a text that says why there is none and what to do. */
async function tryBubblewrap(host: HostInfo, env: Environment, signal: AbortSignal): Promise<Bubblewrap | string> {
  if (process.platform !== 'linux') return 'bubblewrap exists only on Linux. Use a Linux machine or virtual machine.';
  const program = findProgram('bwrap', env);
  if (!program) return `bubblewrap is not installed: run \`sudo apt-get install bubblewrap\`. ${UBUNTU_CURE}`;
  const found = { ...host, program, view: hostView(env) };
  const problem = await runConfined(found, [], ['/bin/sh', '-c', ':'], {
    signal,
    cwd: '/',
    env: {},
    network: false,
  }).then(
    ({ code, stderr }) => (code === 0 ? null : `A trial command exited with code ${code}. ${stderr.trim()}`),
    (error: unknown) => (error instanceof StepFailure && !signal.aborted ? error.message : Promise.reject(error)),
  );
  if (problem === null) return found;
  return `bubblewrap cannot run here (${problem}). ${UBUNTU_CURE} A container has to allow user namespaces and mounts.`;
}

/** Commands get a scrubbed environment and private folders, and can still reach all that the runner can. */
function noIsolation({ bash, tools, basics }: HostInfo, lacking: string | null): Isolation {
  const refuse = async (): Promise<never> => {
    const cure = lacking ?? 'Set `sandbox.isolation: bubblewrap`, or remove `network: false`.';
    throw new StepFailure(`\`network: false\` cannot be enforced without isolation. ${cure}`);
  };
  const launch: Launch = async (argv, options) => {
    if (options.network === false) return refuse();
    const { code, stdout, stderr } = await supervise(argv, { ...options, bash, tools, sweep: true });
    return { code, stdout, stderr };
  };
  return { kind: 'none', lacking, shell: (setup) => openShell(setup, basics, launch), privateNetwork: refuse };
}
