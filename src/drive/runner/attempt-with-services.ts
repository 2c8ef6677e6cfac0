import { ServiceFailure } from '../../sandbox/index.js';
import { failed } from '../steps/step-type.js';
import type { StepSandbox } from '../workspace/step-sandbox.js';
import { type JudgedAttempt, attemptStep } from './attempt-step.js';

/** Each attempt has services of its own, started from the files as they then are. One that fails, fails the attempt. */
export async function attemptWithServices(given: Parameters<typeof attemptStep>[0]): Promise<JudgedAttempt> {
  const { step, start, log } = given;
  let attempted: JudgedAttempt | undefined;
  try {
    return await given.sandbox.withServices(log, given.signal, async ({ signal, reach, logs, stop }) => {
      const withCopy: StepSandbox['withCopy'] = (use) => given.sandbox.withCopy((shell) => use(reach(shell)));
      const withServices: StepSandbox['withServices'] = (ownLog, ownSignal, work) =>
        stop().then(() => given.sandbox.withServices(ownLog, ownSignal, work));
      attempted = await attemptStep({ ...given, sandbox: { ...reach(given.sandbox), withCopy, withServices }, signal });
      // Why a request failed is often only in the server's log.
      if (attempted.failure !== null) log(await logs());
      return attempted;
    });
  } catch (error) {
    given.signal.throwIfAborted();
    if (!(error instanceof ServiceFailure)) throw error;
    const work = step.traits.changes === 'kept' ? await given.sandbox.snapshot(step.name) : start;
    return { ...failed(error.message), output: attempted?.output ?? '', work };
  }
}
