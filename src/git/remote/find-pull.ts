import { UserError } from '../../system/index.js';
import { GitError } from '../git.js';
import type { Repository } from '../repository.js';
import { fetchCommits, listRemoteRefs, remoteLabel } from './fetch.js';

export interface PullRefs {
  head: string;
  /** The host's trial merge, which an open pull request has. Its first parent is on the base branch. */
  merge: string | null;
  /** Why the clone's own refs were used, though it has a remote. */
  notice?: string;
}

/** A pull request's refs, from the remote, else from the repository itself if it is a mirror; null if neither has them. */
export async function findPullRefs(repo: Repository, pr: number): Promise<PullRefs | null> {
  const names = [`refs/pull/${pr}/head`, `refs/pull/${pr}/merge`];
  const offered = await (repo.remote ? listRemoteRefs(repo, names) : Promise.resolve([])).catch((error: unknown) => {
    if (error instanceof GitError) return error;
    throw error;
  });
  const [head, merge = null] =
    Array.isArray(offered) && offered[0] === names[0]
      ? await fetchCommits(repo, offered)
      : await Promise.all(names.map(async (name) => repo.clone?.git.commit(name)));
  if (Array.isArray(offered)) return head ? { head, merge } : null;
  if (!head) throw offered;
  return { head, merge, notice: `${remoteLabel(repo)} could not be reached, so this clone's ${names[0]} was used.` };
}

/** The tips of the remote's branches by name, fetched afresh; else those of the clone's. */
export async function findBranches(repo: Repository): Promise<Map<string, string>> {
  try {
    const names = await listRemoteRefs(repo, ['HEAD', 'refs/heads/*']);
    const tips = names.length > 0 ? await fetchCommits(repo, names) : [];
    return new Map(names.map((name, i) => [name.replace('refs/heads/', ''), tips[i] ?? '']));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const format = '--format=%(refname:lstrip=2) %(objectname)';
    const listed = (await repo.clone?.git.text(['for-each-ref', format, 'refs/heads', 'refs/remotes'])) ?? '';
    return new Map(listed.match(/[^\n]+/g)?.map((line) => line.split(' ') as [string, string]));
  }
}

export function noSuchPull(repo: Repository, pr: number): UserError {
  const searched = repo.remote ? remoteLabel(repo) : `${repo.clone?.git.cwd}, which has no remote`;
  return new UserError(
    `There is no pull request #${pr} (refs/pull/${pr}/head) in ${searched}. ` +
      `For another repository's, use --pr ${pr} --repo OWNER/NAME; for a local branch, use --base REF.`,
  );
}
