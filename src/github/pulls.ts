import * as z from 'zod/mini';
import type { HostedTarget } from '../git/index.js';
import { UserError } from '../system/index.js';
import { fullName } from './address.js';
import type { GitHub } from './connect.js';
import { SET_A_TOKEN, hasStatus } from './errors.js';

export const commitId = z.string().check(z.regex(/^(?:[\da-f]{40}|[\da-f]{64})$/));

const pullSchema = z.object({
  state: z.string(),
  title: z.string(),
  body: z.nullish(z.string()),
  head: z.object({ sha: commitId }),
  base: z.object({ ref: z.string(), sha: commitId, repo: z.object({ clone_url: z.string() }) }),
});

const named = z.nullish(z.object({ full_name: z.string() }));
const originSchema = z.object({ head: z.object({ repo: named }), base: z.object({ repo: named }) });

export const DEPENDABOT = 'dependabot[bot]';

export interface PullDetails {
  target: HostedTarget;
  open: boolean;
  /** Null for a deleted account. */
  author: string | null;
  fork: boolean;
  /** From a fork or from Dependabot, so no one with write access need have seen it. */
  outside: boolean;
}

export async function readPull(github: GitHub, number: number): Promise<HostedTarget> {
  return (await readPullDetails(github, number)).target;
}

export async function readPullDetails(github: GitHub, number: number): Promise<PullDetails> {
  const name = `pull request #${number} of ${fullName(github.repo)}`;
  const { data } = await github
    .call({ to: `read ${name}`, needs: 'pull-requests: read' }, (api) =>
      api.rest.pulls.get({ ...github.at, pull_number: number }),
    )
    .catch((error: unknown) => {
      throw hasStatus(error, 404) ? missingPull(github, number) : error;
    });
  const target = targetOfPull(github, number, data);
  if (target) {
    const [author, fork] = [data.user?.login ?? null, isFork(data)];
    return { target, open: data.state === 'open', author, fork, outside: fork || author === DEPENDABOT };
  }
  throw new UserError(`The answer for ${name} is not a pull request. Check that GITHUB_API_URL is GitHub's API.`);
}

/** Reads a pull request as the API and event payloads give it. Null if `json` is something else. */
export function targetOfPull(github: GitHub, number: number, json: unknown): HostedTarget | null {
  const pull = pullSchema.safeParse(json).data;
  if (!pull) return null;
  return {
    kind: 'hosted',
    remote: { url: pull.base.repo.clone_url, token: github.token ?? undefined },
    pr: number,
    title: pull.title,
    description: pull.body ?? '',
    headSha: pull.head.sha,
    // The base repository has this ref for a fork's branch too, and after the branch is deleted.
    headRef: `refs/pull/${number}/head`,
    baseRef: `refs/heads/${pull.base.ref}`,
    // While a pull request is open, `base.sha` lags behind the branch whose rules must judge it.
    baseSha: pull.state === 'closed' ? pull.base.sha : undefined,
  };
}

/** A fork that was deleted has no repository. */
export function isFork(json: unknown): boolean {
  const pull = originSchema.safeParse(json).data;
  return !pull?.head.repo || pull.head.repo.full_name !== pull.base.repo?.full_name;
}

function missingPull(github: GitHub, number: number): UserError {
  const access = github.token ? 'check that the token can read it' : SET_A_TOKEN;
  return new UserError(
    [
      `There is no pull request #${number} in ${fullName(github.repo)}. If that repository is private, ${access}.`,
      `  In another repository:  review-swarm lens --pr ${number} --repo OWNER/NAME`,
      '  A local branch:         review-swarm lens --base REF',
    ].join('\n'),
  );
}

/** A commit on a branch of this repository or of a fork. */
interface Head {
  /** `OWNER/NAME`. */
  repository: string;
  branch: string;
  sha: string;
}

/** The open pull requests that are at `head` now. */
export async function findPulls(github: GitHub, head: Head): Promise<{ number: number; baseBranch: string }[]> {
  const query = { ...github.at, state: 'open', head: `${head.repository.split('/')[0]}:${head.branch}` } as const;
  const pulls = await github.call({ to: 'list the pull requests', needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.list, { ...query, per_page: 100 }),
  );
  return pulls
    .filter((pull) => pull.head.sha === head.sha && pull.head.repo?.full_name === head.repository)
    .map(({ number, base }) => ({ number, baseBranch: base.ref }));
}

/** The addresses of the open pull requests from this repository's branches under `prefix`. A fork's do not count. */
export async function listOwnBranchPulls(github: GitHub, prefix: string): Promise<string[]> {
  const pulls = await github.call({ to: 'list the pull requests', needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.list, { ...github.at, state: 'open', per_page: 100 }),
  );
  const own = fullName(github.repo).toLowerCase();
  return pulls
    .filter(({ head }) => head.ref.startsWith(prefix) && head.repo?.full_name.toLowerCase() === own)
    .map((pull) => pull.html_url);
}

/** The numbers of the pull requests, open or closed, that were last written to. */
export async function listRecentPulls(github: GitHub, count: number): Promise<number[]> {
  const query = { ...github.at, state: 'all', sort: 'updated', direction: 'desc', per_page: 100 } as const;
  const purpose = { to: `list the pull requests of ${fullName(github.repo)}`, needs: 'pull-requests: read' };
  const numbers = new Set<number>();
  for (let page = 1; numbers.size < count; page++) {
    const { data } = await github.call(purpose, (api) => api.rest.pulls.list({ ...query, page }));
    for (const { number } of data) numbers.add(number);
    if (data.length < query.per_page) break;
  }
  return [...numbers].slice(0, count);
}
