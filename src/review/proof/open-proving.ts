import { type Environment, UserError } from '../../system/index.js';
import type { Prover, Subject } from './prover.js';

/** Gives the prover for one review. */
export type Proving = (subject: Subject) => Prover;

/** Refuses unless this machine can isolate the change. A review that does not prove loads none of the sandbox's code. */
export async function openProving(env: Environment, signal: AbortSignal): Promise<Proving> {
  const [{ chooseIsolation }, { Prover }] = await Promise.all([
    import('../../sandbox/index.js'),
    import('./prover.js'),
  ]);
  const isolation = await chooseIsolation('auto', env, signal);
  if (isolation.lacking === null) return (subject) => new Prover(subject, { isolation, env });
  throw new UserError(
    `Proving runs the change's code, which needs a sandbox. ${isolation.lacking} Or review without proving.`,
  );
}
