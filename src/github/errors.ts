import * as z from 'zod/mini';
import { UserError, clip, messageOf, plural } from '../system/index.js';

/** What a call is for, in the words that its error uses. */
export interface Purpose {
  /** Follows "Could not": `read pull request #68 of acme/shop`. */
  to: string;
  /** The workflow permission that it takes: `pull-requests: read`. */
  needs: string;
}

export class GitHubError extends UserError {
  constructor(
    message: string,
    /** Null when no answer came. */
    readonly status: number | null,
    /** Whether the token lacks the permission, as opposed to any other refusal. */
    readonly denied: boolean,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof GitHubError && statuses.some((status) => status === error.status);
}

/** Resolves to false if what the request is about has been deleted. */
export async function unlessGone(request: Promise<unknown>): Promise<boolean> {
  try {
    await request;
    return true;
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}

export const SET_A_TOKEN = 'set GITHUB_TOKEN or run `gh auth login`';

interface RequestContext {
  apiUrl: string;
  anonymous: boolean;
  now: number;
}

export function explainFailure(failure: Failure, purpose: Purpose, caller: RequestContext): GitHubError {
  const message = `Could not ${purpose.to}: ${causeAndCure(failure, purpose, caller)}`;
  return new GitHubError(message, failure.status, isDenied(failure));
}

function isDenied({ status, message }: Failure): boolean {
  return status === 403 && /not accessible by|must have \w+ (?:access|rights)/i.test(message);
}

function causeAndCure(failure: Failure, { needs }: Purpose, { apiUrl, anonymous, now }: RequestContext): string {
  const { status } = failure;
  const said = clip(failure.message.replace(/\s+/g, ' ').trim(), 300);
  const answered = `GitHub answered ${status} (${said}).`;
  if (status === null)
    return `no answer from ${apiUrl} (${said}). Check the network and GITHUB_API_URL, then run again.`;
  if (isRateLimit(failure)) {
    const minutes = Math.max(1, Math.ceil((namedWait(failure, now) ?? 0) / 60_000));
    const cure = anonymous ? `Anonymous requests have a low one: ${SET_A_TOKEN}, or run` : 'Run';
    return `GitHub's rate limit was reached. ${cure} again in ${plural(minutes, 'minute')}.`;
  }
  if (isOutage(failure)) return `${answered} It did so several times; run again when it has recovered.`;
  if (anonymous && [401, 403, 404].includes(status)) return `${answered} No token was found: ${SET_A_TOKEN}.`;
  if (status === 401) return `${answered} The token is wrong or has expired: ${SET_A_TOKEN}.`;
  if (isDenied(failure)) return `${answered} Give the token the permission \`${needs}\`.`;
  if (status === 403 || status === 404) return `${answered} Check that the token has \`${needs}\` on this repository.`;
  return answered;
}

/** A request that did not succeed, as plain data. */
interface Failure {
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
  // A call inside another has had its own tries, and its own explanation.
  if (error instanceof GitHubError) return null;
  const message = messageOf(error).replace(/ - https:\/\/\S+$/, '');
  const graphql = graphqlError.safeParse(error).data;
  if (graphql) return { status: 200, message, headers: graphql.headers };
  const request = requestError.safeParse(error).data;
  if (!request) return null;
  // Octokit calls a broken connection a 500.
  return { status: request.response ? request.status : null, message, headers: request.response?.headers ?? {} };
}

function isRateLimit({ status, message, headers }: Failure): boolean {
  if (status === 429) return true;
  if (status === 422) return /submitted too quickly/i.test(message);
  return (status === 403 || status === 200) && ('retry-after' in headers || /rate limit|abuse/i.test(message));
}

function isOutage({ status }: Failure): boolean {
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
function namedWait({ headers }: Failure, now: number): number | null {
  const after = Number(headers['retry-after']);
  if (Number.isFinite(after)) return after * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  // The reset time is in whole seconds, so the limit may last up to a second longer.
  return headers['x-ratelimit-remaining'] === '0' && Number.isFinite(reset) ? (reset + 1) * 1000 - now : null;
}
