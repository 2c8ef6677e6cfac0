import { StepFailure } from '../../sandbox/step-failure.js';
import { UserError, codeOf, messageOf } from '../../system/errors.js';

/** What git or the disk refuses fails the step. Interruptions and the runner's own faults pass through. */
export async function asStepFailure<T>(what: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof StepFailure || (signal?.aborted && error === signal.reason)) throw error;
    if (!(error instanceof UserError) && codeOf(error) === undefined) throw error;
    throw new StepFailure(`${what}: ${messageOf(error)}`, { cause: error });
  }
}
