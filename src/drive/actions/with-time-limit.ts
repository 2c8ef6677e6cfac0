import { StepFailure } from '../../sandbox/step-failure.js';
import { withDeadline } from '../../system/with-deadline.js';

/** Runs `work` with a signal that also ends it at the time limit. `key` is where that limit was set. */
export function withTimeLimit<Value>(
  { seconds, key }: { seconds: number; key: string },
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const late = (): Error =>
    new StepFailure(`It was ended after ${seconds} s, the limit in ${key}. Raise that if it needs longer.`);
  return withDeadline(signal, seconds * 1000, late, (bounded) =>
    work(bounded).catch((error: unknown) => Promise.reject(bounded.aborted ? bounded.reason : error)),
  );
}
