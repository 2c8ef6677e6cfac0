import * as z from 'zod/mini';
import { messageOf } from '../system/errors.js';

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
