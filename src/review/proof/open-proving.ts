import { chooseIsolation } from '../../sandbox/index.js';
import { type Environment, UserError } from '../../system/index.js';
import type { Proving } from './prover.js';

/** Refuses unless this machine can isolate the change. */
export async function openProving(env: Environment, signal: AbortSignal): Promise<Proving> {
  const isolation = await chooseIsolation('auto', env, signal);
  if (isolation.lacking === null) return { isolation, env };
  throw new UserError(
    `Proving runs the change's code, which needs a sandbox. ${isolation.lacking} Or review without proving.`,
  );
}
