import { UserError, shortSha } from '../../system/index.js';
import { GitError } from '../git.js';
import { defaultBase, resolveRevision } from '../objects/resolve-revision.js';
import { completeHistory } from '../remote/complete-history.js';
import { fetchCommits, forgetFetches, lacksObjects, remoteLabel } from '../remote/fetch.js';
import { type PullRefs, findBranches, findPullRefs, noSuchPull } from '../remote/find-pull.js';
import type { Repository } from '../repository.js';
import { type InferredBase, inferPullBase } from './infer-pull-base.js';
import { localEnds } from './local-ends.js';
import type { Range, TargetEnds } from './read-change.js';
import type { HostedTarget, PullRefTarget, Target } from './target.js';

type Resolved = { range: Range; notices: string[] };

/** Finds the commits that a target stands for, fetching what is needed. */
export async function resolveTarget(repo: Repository, target: Target): Promise<Resolved> {
  try {
    return await resolve(repo, target);
  } catch (error) {
    if (!(error instanceof GitError) || !lacksObjects(error)) throw error;
    await forgetFetches(repo);
    return resolve(repo, target);
  }
}

async function resolve(repo: Repository, target: Target): Promise<Resolved> {
  if (target.kind !== 'hosted' || target.base !== undefined) await completeHistory(repo);
  const { notices = [], ...ends } = await (target.kind === 'local'
    ? localEnds(repo, target)
    : fetching(repo, target.kind === 'hosted' ? hostedEnds(repo, target) : pullRefEnds(repo, target)));
  const base = await repo.git.text(['merge-base', ends.baseTip, ends.head], { allow: [1] });
  if (base === '') {
    const cure = repo.historyGap ?? 'Pass --base the branch that this work started from.';
    const pair = `The base (${shortSha(ends.baseTip)}) and the head (${shortSha(ends.head)})`;
    throw new UserError(`${pair} have no commit in common, so there is no change to review. ${cure}`);
  }
  return { range: { uncommitted: false, pr: null, title: '', description: '', ...ends, base }, notices };
}

async function pullRefEnds(repo: Repository, { pr, base }: PullRefTarget): Promise<TargetEnds> {
  const refs = await findPullRefs(repo, pr);
  if (refs === null) throw noSuchPull(repo, pr);
  const unread = `The description of pull request #${pr} was not read: the repository's remote is not on GitHub.`;
  const { baseTip, notice }: InferredBase =
    base === undefined ? await inferredBase(repo, pr, refs) : { baseTip: await resolveRevision(repo, base, '--base') };
  return { pr, head: refs.head, baseTip, notices: [unread, refs.notice, notice].filter((each) => each !== undefined) };
}

async function inferredBase(repo: Repository, pr: number, refs: PullRefs): Promise<InferredBase> {
  const branches = await findBranches(repo);
  const main = branches.get('HEAD') ?? (await defaultBase(repo));
  return inferPullBase(repo, pr, refs, main, branches);
}

async function hostedEnds(repo: Repository, target: HostedTarget): Promise<TargetEnds> {
  const { pr, title, description, headSha: head } = target;
  const base = target.baseSha ?? target.baseRef;
  let [baseTip, fetchedHead] = await fetchCommits(repo, [base, target.headRef]).catch(unlessGit([]));
  // The ref has moved or is gone. The commit that was asked for is the one to review.
  if (baseTip === undefined || fetchedHead !== head) [baseTip = ''] = await fetchCommits(repo, [base, head]);
  if (target.base !== undefined) baseTip = await resolveRevision(repo, target.base, '--base');
  return { pr, title, description, head, baseTip };
}

function unlessGit(fallback: string[]): (error: unknown) => string[] {
  return (error) => {
    if (error instanceof GitError) return fallback;
    throw error;
  };
}

function fetching(repo: Repository, ends: Promise<TargetEnds>): Promise<TargetEnds> {
  return ends.catch((error: unknown) => {
    if (!(error instanceof GitError) || lacksObjects(error)) throw error;
    const cure = error.detail.includes('not our ref')
      ? 'The commit is gone, most likely replaced by a force-push: review the new head.'
      : 'Check the network, and that git or the token may read the repository (`contents: read` on Actions).';
    throw new UserError(`Could not fetch the change from ${remoteLabel(repo)}: ${error.detail}. ${cure}`);
  });
}
