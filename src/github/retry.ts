import * as z from 'zod/mini';
import { messageOf } from '../system/index.js';

/** A request that did not succeed, as plain data. */
export interface Failure {
  /** Null when no answer came. */
  status: number | null;
  message: string;
  headers: Record<string, unknown>;
}

const requestError = z.object({
  status: z.number(),
  response: z.optional(z.object({ headers: z.record(z.string(), z.unknown()) })),
});
const graphqlError = z.object({
  name: z.literal('GraphqlResponseError'),
  headers: z.record(z.string(), z.unknown()),
});

/** Null for an error that is not about a request: a bug, which must not be retried or explained away. */
export function failureOf(error: unknown): Failure | null {
  const message = messageOf(error).replace(/ - https:\/\/\S+$/, '');
  const graphql = graphqlError.safeParse(error).data;
  if (graphql) return { status: 200, message, headers: graphql.headers };
  const request = requestError.safeParse(error).data;
  if (!request) return null;
  // Octokit calls a broken connection a 500.
  return { status: request.response ? request.status : null, message, headers: request.response?.headers ?? {} };
}

export function isRateLimit({ status, message, headers }: Failure): boolean {
  if (status === 429) return true;
  if (status === 422) return /submitted too quickly/i.test(message);
  return (status === 403 || status === 200) && ('retry-after' in headers || /rate limit|abuse/i.test(message));
}

export function isOutage({ status }: Failure): boolean {
  return status === null || status === 408 || status >= 500;
}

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
