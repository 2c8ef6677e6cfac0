import { setTimeout as sleep } from 'node:timers/promises';
import type { GitHub as Octokit } from '@actions/github/lib/utils';
import type { Environment } from '../system/environment.js';
import { UserError } from '../system/errors.js';
import { type RepoName, fullName } from './address.js';
import { boundedFetch } from './bounded-fetch.js';
import { type Purpose, explainFailure } from './explain-failure.js';
import { failureOf } from './failure.js';
import { apiUrl, webUrl } from './hosts.js';
import { retryDelay } from './retry-delay.js';

export type Api = InstanceType<typeof Octokit>;

/** One repository on GitHub. */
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

export interface Connection {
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
          const failure = failureOf(error);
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
