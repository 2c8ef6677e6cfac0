import { UserError } from '../system/errors.js';
import { shortSha } from '../system/words.js';
import { fetchCommits, listRemoteRefs, remoteLabel } from './fetch.js';
import type { Repository } from './open-repository.js';
import { readCommits } from './read-commits.js';

export interface PullRefs {
  head: string;
  /** The host's trial merge, which an open pull request has. Its first parent is on the base branch. */
  merge: string | null;
}

/** A pull request's refs, from the remote, else from the repository itself if it is a mirror; null if neither has them. */
export async function findPullRefs(repo: Repository, pr: number): Promise<PullRefs | null> {
  const names = [`refs/pull/${pr}/head`, `refs/pull/${pr}/merge`];
  const offered = repo.remote ? await listRemoteRefs(repo, names) : [];
  const [head, merge] =
    offered[0] === names[0]
      ? await fetchCommits(repo, offered)
      : await Promise.all(names.map(async (name) => repo.clone?.git.commit(name)));
  return head ? { head, merge: merge ?? null } : null;
}

export function noSuchPull(repo: Repository, pr: number): UserError {
  const searched = repo.remote ? remoteLabel(repo) : `${repo.clone?.git.cwd}, which has no remote`;
  return new UserError(
    `There is no pull request #${pr} (refs/pull/${pr}/head) in ${searched}. ` +
      `For another repository's, use --pr ${pr} --repo OWNER/NAME; for a local branch, use --base REF.`,
  );
}

/** With no host to ask, works out from `branch` which base a pull request has, or had when it was merged. */
export async function inferPullBase(
  repo: Repository,
  pr: number,
  { head, merge }: PullRefs,
  branch: string,
): Promise<{ baseTip: string; notice?: string }> {
  const since = await readCommits(repo, ['--first-parent', '--reverse', `${head}..${branch}`]);
  const merged = since.find(({ parents, subject }) => parents.indexOf(head) > 0 || subject.endsWith(`(#${pr})`));
  if (merged?.parents[0]) return { baseTip: merged.parents[0] };

  const trialBase = merge === null ? null : await repo.git.commit(`${merge}^1`);
  if (!(await isAncestor(repo, head, branch))) {
    return { baseTip: trialBase === null || (await isAncestor(repo, trialBase, branch)) ? branch : trialBase };
  }
  if (trialBase !== null) return { baseTip: trialBase };
  const parent = await repo.git.commit(`${head}^`);
  if (parent === null)
    throw new UserError(`Pull request #${pr} is the first commit, so it has no base to compare with.`);
  return {
    baseTip: parent,
    notice:
      `Pull request #${pr} reached the base branch with no merge commit of its own, so git cannot tell where it began. ` +
      `Only its last commit, ${shortSha(head)}, was reviewed; pass --base REF to review more.`,
  };
}

export async function isAncestor(repo: Repository, commit: string, of: string): Promise<boolean> {
  return (await repo.git.run(['merge-base', '--is-ancestor', commit, of], { allow: [1] })).code === 0;
}
