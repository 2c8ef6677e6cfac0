import { UserError, clip, messageOf, plural } from '../system/index.js';
import { type Failure, isOutage, isRateLimit, namedWait } from './retry.js';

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
    /** Whether it is an outage or a rate limit, which may pass by itself. */
    readonly mayPass = false,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof GitHubError && statuses.some((status) => status === error.status);
}

/** Whether a push was refused because GitHub takes it to change a workflow file, which the token may not do. */
export function isWorkflowsRefusal(error: unknown): boolean {
  return /refusing to allow .* to create or update workflow/.test(messageOf(error));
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
  return new GitHubError(message, failure.status, isDenied(failure), isOutage(failure) || isRateLimit(failure));
}

/** GraphQL sends its refusals with the status 200. */
function isDenied({ status, message }: Failure): boolean {
  return (status === 403 || status === 200) && /not accessible by|must have \w+ (?:access|rights)/i.test(message);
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
