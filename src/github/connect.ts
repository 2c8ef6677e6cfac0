import { setTimeout as sleep } from 'node:timers/promises';
import type { GitHub as Octokit } from '@actions/github/lib/utils';
import { type Environment, UserError, apiUrl, clipStart, parseJson, webUrl } from '../system/index.js';
import { type RepoName, fullName } from './address.js';
import { GitHubError, type Purpose, explainFailure } from './errors.js';
import { failureOf, retryDelay } from './retry.js';

export type Api = InstanceType<typeof Octokit>;

/** One repository on GitHub. Only this folder uses `at` and `call`: other code calls its functions, which are named for their intent. */
export interface GitHub {
  repo: RepoName;
  /** The repository, as Octokit's parameters. */
  at: { owner: string; repo: string };
  /** The repository's page. */
  url: string;
  token: string | null;
  /**
   * Runs `send`, and again after an outage or a rate limit, so `send` must be safe to repeat.
   * Rejects with a `GitHubError`, or with the signal's reason.
   */
  call<Result>(purpose: Purpose, send: (api: Api, attempt: number) => Promise<Result>): Promise<Result>;
  /** The same connection under another signal, for what must still be said after a cancel. */
  withSignal(signal: AbortSignal): GitHub;
}

interface Connection {
  repo: RepoName;
  /** Null is anonymous. */
  token: string | null;
  env: Environment;
  signal: AbortSignal;
  /** For one request. */
  timeoutMs?: number;
}

export async function connect({ repo, token, env, signal: first, timeoutMs = 30_000 }: Connection): Promise<GitHub> {
  // The error that fetch gives for a bad header would print the token.
  if (token && !/^[!-~]+$/.test(token)) {
    throw new UserError('The GitHub token holds a space, a line break or a non-ASCII character. Copy it again.');
  }
  const baseUrl = apiUrl(env);
  const { GitHub: Client, defaults } = await import('@actions/github/lib/utils');
  // The toolkit's fetch honours the runner's proxy, but only for the address that it read at import.
  const transport: typeof fetch = (defaults.baseUrl === baseUrl && defaults.request?.fetch) || fetch;

  const withSignal = (signal: AbortSignal): GitHub => {
    const request = { fetch: boundedFetch(transport, signal, timeoutMs) };
    const api = new Client({ baseUrl, auth: token || undefined, userAgent: 'review-swarm', request });
    const call: GitHub['call'] = async (purpose, send) => {
      for (let attempt = 1; ; attempt++) {
        try {
          signal.throwIfAborted();
          return await send(api, attempt);
        } catch (error) {
          signal.throwIfAborted();
          // A call inside another has had its own tries, and its own explanation.
          const failure = error instanceof GitHubError ? null : failureOf(error);
          if (!failure) throw error;
          const now = Date.now();
          const delay = retryDelay(failure, attempt, now);
          if (delay === null) throw explainFailure(failure, purpose, { apiUrl: baseUrl, anonymous: !token, now });
          // Jitter, so that jobs which were limited together do not come back together.
          await sleep(delay + Math.random() * 250, undefined, { signal }).catch(() => signal.throwIfAborted());
        }
      }
    };
    const at = { owner: repo.owner, repo: repo.name };
    return { repo, at, url: `${webUrl(env)}/${fullName(repo)}`, token: token || null, call, withSignal };
  };
  return withSignal(first);
}

/**
 * A fetch that ends with `signal`, or after `timeoutMs`, and that succeeds only with a whole body:
 * Octokit takes one that breaks off for an empty list, and a list of no comments forgets every blocker.
 */
function boundedFetch(send: typeof fetch, signal: AbortSignal, timeoutMs: number): typeof fetch {
  return async (url, init) => {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error(`timed out after ${timeoutMs / 1000} s`)), timeoutMs);
    try {
      const response = await send(url, { ...init, signal: AbortSignal.any([signal, deadline.signal]) });
      const { ok, status } = response;
      if (ok && isJobLog(url))
        return new Response(await endOf(response), { status, headers: { 'content-type': 'text/plain' } });
      const body = await response.text();
      // A body that comes with no length ends when its connection does, so only its content shows a cut.
      if (ok && status !== 204 && parseJson(body) === undefined) throw new Error('the reply is cut short or not JSON');
      const whole = new Response(body || null, { status, headers: Object.fromEntries(response.headers) });
      // Octokit's paging reads the address of a reply that has a `total_count`.
      return Object.defineProperty(whole, 'url', { value: response.url });
    } finally {
      clearTimeout(timer);
    }
  };
}

const LOG_CHARACTERS = 256 * 1024;

/** The one reply that is not JSON. It may be very long, so only its end is kept. */
function isJobLog(url: unknown): boolean {
  return typeof url === 'string' && /\/actions\/jobs\/\d+\/logs$/.test(url);
}

async function endOf({ body, headers }: Response): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of body ?? []) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > 2 * LOG_CHARACTERS) text = clipStart(text, LOG_CHARACTERS);
  }
  if (text === '' && !headers.has('content-length')) throw new Error('the reply is cut short');
  return text;
}
