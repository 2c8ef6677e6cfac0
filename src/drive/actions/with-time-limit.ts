import { StepFailure } from '../step-failure.js';

/** Runs `work` with a signal that also ends it at the time limit. `key` is where that limit was set. */
export async function withTimeLimit<Value>(
  { seconds, key }: { seconds: number; key: string },
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const deadline = new AbortController();
  const late = new StepFailure(`It was ended after ${seconds} s, the limit in ${key}. Raise that if it needs longer.`);
  const timer = setTimeout(() => deadline.abort(late), seconds * 1000);
  const either = AbortSignal.any([signal, deadline.signal]);
  try {
    return await work(either);
  } catch (error) {
    throw either.aborted ? either.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
