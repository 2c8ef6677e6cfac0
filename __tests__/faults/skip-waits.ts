// Import this before the product. A wait between retries then takes no time, and moves the clock on instead.
import * as timers from 'node:timers/promises';
import { jest } from '@jest/globals';

/** The review's deadline is a timer of this length. It is the only one that skipped time counts toward. */
export const DEADLINE_MINUTES = 5;

let skipped = 0;
let deadline = null;

jest.unstable_mockModule('node:timers/promises', () => ({
  ...timers,
  async setTimeout(ms, value, { signal }: any = {}) {
    const until = skipped + ms;
    await timers.setImmediate();
    skipped = Math.max(skipped, until);
    if (deadline && skipped >= deadline.at) deadline.fire();
    signal?.throwIfAborted();
    return value;
  },
}));

const now = performance.now.bind(performance);
performance.now = () => now() + skipped;

const startTimer = globalThis.setTimeout;
globalThis.setTimeout = Object.assign((fire, ms, ...rest) => {
  if (!(ms > (DEADLINE_MINUTES - 1) * 60_000 && ms <= DEADLINE_MINUTES * 60_000)) return startTimer(fire, ms, ...rest);
  deadline = { at: skipped + ms, fire };
  return startTimer(() => undefined, 0);
}, startTimer);
