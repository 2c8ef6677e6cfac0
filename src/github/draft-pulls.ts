import { UserError, messageOf } from '../system/index.js';
import { fullName } from './address.js';
import type { Api, GitHub } from './connect.js';
import { hasStatus } from './errors.js';

interface PullText {
  title: string;
  body: string;
}

interface OwnPull {
  number: number;
  url: string;
  headSha: string;
  isOpen: boolean;
}

export interface DeliveredPull {
  url: string;
  branch: string;
  body: string;
  isOpen: boolean;
  /** In milliseconds since 1970. Null if it is not merged. */
  mergedAt: number | null;
}

type PullJson = { number: number; html_url: string; state: string; head: { sha: string } };

const needs = 'pull-requests: write';
const PAGE = 100;
const CLOSED_PAGES = 3;
const LISTING = { to: 'list the pull requests', needs };
const OPENING = { to: 'open a pull request', needs };

export function defaultBranch(github: GitHub): Promise<string> {
  const purpose = { to: `read ${fullName(github.repo)}`, needs: 'contents: read' };
  return github.call(purpose, async (api) => (await api.rest.repos.get(github.at)).data.default_branch);
}

/** The pull request from this branch of the repository, open or not. */
export function findPullFrom(github: GitHub, head: string): Promise<OwnPull | null> {
  return github.call(LISTING, (api) => pullFrom(api, github, head));
}

/**
 * The pull requests from this repository's branches under `prefix`: all that are open, and then those among the last
 * 300 closed ones. A fork's are left out, because anyone can open one.
 */
export async function listDeliveredPulls(github: GitHub, prefix: string): Promise<DeliveredPull[]> {
  const query = { ...github.at, per_page: PAGE };
  const closed = { ...query, state: 'closed', sort: 'updated', direction: 'desc' } as const;
  const pulls = await github.call(LISTING, (api) => api.paginate(api.rest.pulls.list, { ...query, state: 'open' }));
  for (let page = 1; page <= CLOSED_PAGES; page++) {
    const { data } = await github.call(LISTING, (api) => api.rest.pulls.list({ ...closed, page }));
    pulls.push(...data);
    if (data.length < PAGE) break;
  }
  const own = fullName(github.repo).toLowerCase();
  return pulls
    .filter(({ head }) => head.ref.startsWith(prefix) && head.repo?.full_name.toLowerCase() === own)
    .map(({ html_url: url, head, body, state, merged_at: merged }) => ({
      url,
      branch: head.ref,
      body: body ?? '',
      isOpen: state === 'open',
      mergedAt: merged ? Date.parse(merged) : null,
    }));
}

/** GitHub has no dry run. This asks for a pull request that cannot exist, which only a permitted token is told. */
export async function checkCanOpenPull(github: GitHub, base: string): Promise<void> {
  const impossible = { ...github.at, title: 'review-swarm permission check', head: base, base, draft: true };
  try {
    await github.call(OPENING, (api) => api.rest.pulls.create(impossible));
  } catch (error) {
    if (!hasStatus(error, 422) || lacksDrafts(error)) throw explained(error, 'Run with --no-deliver.');
  }
}

/** The caller has found that `head` has no pull request. */
export async function openDraftPull(github: GitHub, pull: PullText & { head: string; base: string }): Promise<OwnPull> {
  try {
    return await github.call(OPENING, async (api, attempt) => {
      // The last request may have done its work, and only its reply was lost.
      const made = attempt > 1 ? await pullFrom(api, github, pull.head) : null;
      return made ?? ownPull((await api.rest.pulls.create({ ...github.at, ...pull, draft: true })).data);
    });
  } catch (error) {
    const made = hasStatus(error, 422) ? await findPullFrom(github, pull.head) : null;
    if (made) return made;
    throw explained(error, `The branch ${pull.head} is pushed: open its pull request yourself, then resume the run.`);
  }
}

export async function rewritePull(github: GitHub, number: number, text: PullText): Promise<void> {
  await github.call({ to: `update pull request #${number}`, needs }, (api) =>
    api.rest.issues.update({ ...github.at, issue_number: number, ...text }),
  );
}

async function pullFrom(api: Api, { at }: GitHub, head: string): Promise<OwnPull | null> {
  const { data } = await api.rest.pulls.list({ ...at, state: 'all', head: `${at.owner}:${head}` });
  const pull = data.find((each) => each.head.ref === head);
  return pull ? ownPull(pull) : null;
}

function ownPull({ number, html_url: url, state, head }: PullJson): OwnPull {
  return { number, url, headSha: head.sha, isOpen: state === 'open' };
}

function lacksDrafts(error: unknown): boolean {
  return hasStatus(error, 422) && /draft pull requests are not supported/i.test(messageOf(error));
}

function explained(error: unknown, withoutDrafts: string): unknown {
  if (lacksDrafts(error)) {
    return new UserError(
      `This repository has no draft pull requests, and drive opens none that is ready for review. ${withoutDrafts}`,
    );
  }
  if (!hasStatus(error, 403) || !/Actions is not permitted to create/i.test(messageOf(error))) return error;
  return new UserError(
    'Could not open a pull request: the repository does not let workflows do so. Under Settings > Actions > General, ' +
      'turn on "Allow GitHub Actions to create and approve pull requests", or use a GitHub App\'s token.',
  );
}
