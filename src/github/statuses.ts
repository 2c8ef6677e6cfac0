import { clip, shortSha } from '../system/index.js';
import type { GitHub } from './connect.js';
import { GitHubError, hasStatus } from './errors.js';

export type StatusContext = 'review-swarm' | 'review-swarm/advisory' | 'review-swarm/local';

export interface Status {
  sha: string;
  context: StatusContext;
  state: 'pending' | 'success' | 'failure' | 'error';
  description: string;
  url?: string;
}

/** A status that a commit has or had. It may be another tool's. */
export interface PostedStatus {
  id: number;
  context: string;
  state: string;
  url: string | null;
}

export const STATUS_PERMISSION = 'statuses: write';
export const MAX_DESCRIPTION = 140;

/** Resolves to the status's id. Only the latest status of a context counts, so a repeat does no harm. */
export async function setStatus(github: GitHub, { sha, context, state, description, url }: Status): Promise<number> {
  const purpose = { to: `set the status ${context} on ${shortSha(sha)}`, needs: STATUS_PERMISSION };
  const status = { ...github.at, sha, context, state, description: fitDescription(description), target_url: url };
  try {
    return await github.call(purpose, async (api) => (await api.rest.repos.createCommitStatus(status)).data.id);
  } catch (error) {
    // A person who cannot push gets 404 here. An unknown commit is 422.
    throw error instanceof GitHubError && hasStatus(error, 404) ? new GitHubError(error.message, 404, true) : error;
  }
}

/** Oldest first. */
export async function listStatuses(github: GitHub, sha: string): Promise<PostedStatus[]> {
  const statuses = await github.call({ to: `read the statuses of ${shortSha(sha)}`, needs: 'statuses: read' }, (api) =>
    api.paginate(api.rest.repos.listCommitStatusesForRef, { ...github.at, ref: sha, per_page: 100 }),
  );
  return statuses
    .map(({ id, context, state, target_url }) => ({ id, context, state, url: target_url ?? null }))
    .sort((a, b) => a.id - b.id);
}

/** Whether another run has announced itself on this commit since the status `id`, and if so, has ended. */
export async function newerRun(
  github: GitHub,
  sha: string,
  context: StatusContext,
  id: number,
): Promise<'running' | 'ended' | null> {
  const since = (await listStatuses(github, sha)).filter((status) => status.context === context && status.id > id);
  if (!since.some(({ state }) => state === 'pending')) return null;
  return since.at(-1)?.state === 'pending' ? 'running' : 'ended';
}

/** GitHub refuses a long description, and one with any 4-byte character, 🎯 among them. */
function fitDescription(text: string): string {
  const narrow = text.replace(/[\u{10000}-\u{10FFFF}\p{Surrogate}]/gu, '');
  return clip(narrow.replace(/\s+/g, ' ').trim(), MAX_DESCRIPTION);
}
