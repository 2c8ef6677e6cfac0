// A wait between retries takes no time, and counts toward the review's deadline instead.
import { skipWaits } from '../support/clock.js';

/** The review's deadline is a timer of this length. It is the only one that skipped time counts toward. */
export const DEADLINE_MINUTES = 5;

let deadline = null;

const clock = skipWaits(() => {
  if (deadline && clock.skippedMs >= deadline.at) deadline.fire();
});

const startTimer = globalThis.setTimeout;
globalThis.setTimeout = Object.assign((fire, ms, ...rest) => {
  if (!(ms > (DEADLINE_MINUTES - 1) * 60_000 && ms <= DEADLINE_MINUTES * 60_000)) return startTimer(fire, ms, ...rest);
  deadline = { at: clock.skippedMs + ms, fire };
  return startTimer(() => undefined, 0);
}, startTimer);
