import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import { findProgram } from '../../system/find-program.js';
import { StepFailure } from '../step-failure.js';
import type { SandboxSettings } from '../workflow/workflow.js';
import { type Bubblewrap, bubblewrap, runConfined } from './bubblewrap.js';
import { hostView } from './host-view.js';
import { type Host, describeHost } from './host.js';
import { noIsolation } from './no-isolation.js';
import type { Isolation } from './sandbox.js';

const UBUNTU_CURE =
  'On Ubuntu 24.04 and later, GitHub runners included, AppArmor denies it user namespaces: run ' +
  '`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`, or give bwrap an AppArmor profile with `userns`.';

/** bubblewrap counts as available only once a real sandbox has run a command. */
export async function chooseIsolation(
  wanted: SandboxSettings['isolation'],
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

/** Text is why it cannot be used, with the cure. */
async function tryBubblewrap(host: Host, env: Environment, signal: AbortSignal): Promise<Bubblewrap | string> {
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
