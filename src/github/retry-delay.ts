import { type Failure, isOutage, isRateLimit } from './failure.js';

const MAX_ATTEMPTS = 4;
const FIRST_DELAY_MS = 500;
/** What GitHub asks for after a secondary limit that names no time. */
const UNNAMED_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 120_000;

/** How long to wait after `attempt` (from 1) has failed, or null to give up. */
export function retryDelay(failure: Failure, attempt: number, now: number): number | null {
  if (attempt >= MAX_ATTEMPTS || !(isRateLimit(failure) || isOutage(failure))) return null;
  const backOff = FIRST_DELAY_MS * 2 ** (attempt - 1);
  const wait = Math.max(backOff, namedWait(failure, now) ?? (isRateLimit(failure) ? UNNAMED_WAIT_MS : 0));
  return wait <= LONGEST_WAIT_MS ? wait : null;
}

/** The wait that GitHub asked for, in milliseconds. */
export function namedWait({ headers }: Failure, now: number): number | null {
  const after = Number(headers['retry-after']);
  if (Number.isFinite(after)) return after * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  // The reset time is in whole seconds, so the limit may last up to a second longer.
  return headers['x-ratelimit-remaining'] === '0' && Number.isFinite(reset) ? (reset + 1) * 1000 - now : null;
}
