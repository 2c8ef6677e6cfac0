// setup.ts imports this, so that it is in place before any test file loads the product.
import * as timers from 'node:timers/promises';
import { jest } from '@jest/globals';

/** A shorter wait is for something real: another process, or the file system's clock. */
const SHORTEST_SKIPPED_MS = 100;
/** A longer wait is one that a test means to end with a signal. */
const LONGEST_SKIPPED_MS = 600_000;

let clock = null;

jest.unstable_mockModule('node:timers/promises', () => ({
  ...timers,
  async setTimeout(ms, value, options: any = {}) {
    if (!clock || ms < SHORTEST_SKIPPED_MS || ms > LONGEST_SKIPPED_MS) return timers.setTimeout(ms, value, options);
    const until = clock.skippedMs + ms;
    await timers.setImmediate();
    clock.skippedMs = Math.max(clock.skippedMs, until);
    clock.onSkip();
    options.signal?.throwIfAborted();
    return value;
  },
}));

/** For the rest of the test file, a wait between retries takes no time, and moves `performance.now()` on instead. */
export function skipWaits(onSkip = () => {}) {
  const now = performance.now.bind(performance);
  globalThis.performance = Object.create(performance, { now: { value: () => now() + clock.skippedMs } });
  return (clock = { skippedMs: 0, onSkip });
}

/** Runs `work` on a fake clock that keeps pace with the real one, and jumps on by `ms` once `ready` resolves. */
export async function withTimePassing(ms, ready, work) {
  jest.useFakeTimers({
    advanceTimers: true,
    doNotFake: ['nextTick', 'setImmediate', 'clearImmediate', 'queueMicrotask'],
  });
  try {
    const [result] = await Promise.all([work(), ready.then(() => jest.advanceTimersByTime(ms))]);
    return result;
  } finally {
    jest.useRealTimers();
  }
}
