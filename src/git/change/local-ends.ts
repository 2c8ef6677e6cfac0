import { UserError } from '../../system/index.js';
import { readCommitsById } from '../objects/read-commits.js';
import { defaultBase, resolveRevision } from '../objects/resolve-revision.js';
import type { Repository } from '../repository.js';
import type { Commit } from './change.js';
import type { TargetEnds } from './read-change.js';
import { emptyCommit, mergeHeads, snapshotWork } from './snapshot-work.js';
import type { LocalTarget } from './target.js';

const NO_WORK = 'The commit message was not read, because there is no uncommitted work for it to describe.';
const MERGE =
  'This commit is a merge, so it is compared with the default branch. Work that is already there is left out.';

/** The two ends of a review of the clone's own commits, or of the work in it. */
export async function localEnds(repo: Repository, target: LocalTarget): Promise<TargetEnds> {
  const { clone } = repo;
  const committed = await lastCommit(repo, target);
  if (target.staged && !clone?.workTree) throw new UserError('A bare repository has no staged work. Pass --head REF.');
  const [{ baseTip, notices = [] }, head] = await Promise.all([
    chooseBase(repo, target, committed),
    target.head === undefined && clone?.workTree
      ? snapshotWork(repo, clone, committed, target.staged ?? false)
      : committed,
  ]);
  const ends = { baseTip, head, description: target.description ?? '', uncommitted: head !== committed, notices };
  const message = target.message?.replaceAll('\r\n', '\n').trim();
  if (!message) return ends;
  if (!ends.uncommitted) return { ...ends, notices: [...notices, NO_WORK] };
  return { ...ends, pending: await pendingCommit(repo, head, message) };
}

async function lastCommit(repo: Repository, { head, base, staged }: LocalTarget): Promise<string> {
  if (head !== undefined) return resolveRevision(repo, head, '--head');
  const commit = await repo.clone?.git.commit('HEAD');
  if (commit) return commit;
  if (staged && base === undefined) return emptyCommit(repo);
  throw new UserError(
    'This branch has no commit yet, so there is nothing to compare with. Commit first, or pass --staged alone.',
  );
}

async function chooseBase(
  repo: Repository,
  { base, staged, message }: LocalTarget,
  committed: string,
): Promise<Pick<TargetEnds, 'baseTip' | 'notices'>> {
  if (base !== undefined) return { baseTip: await resolveRevision(repo, base, '--base') };
  if (!staged) return { baseTip: await defaultBase(repo) };
  // Someone who merges the default branch into theirs must not be stopped by what others have put there.
  if (message !== undefined && repo.clone && (await mergeHeads(repo.clone)).length > 0) {
    const baseTip = await defaultBase(repo).catch((error: unknown) => {
      if (error instanceof UserError) return null;
      throw error;
    });
    if (baseTip !== null) return { baseTip, notices: [MERGE] };
  }
  // Staged work is compared with the commit that it is about to follow.
  return { baseTip: committed };
}

/** The snapshot with the message, so that every rule reads it as it will once the commit is made. */
async function pendingCommit(repo: Repository, snapshot: string, message: string): Promise<Commit | undefined> {
  const [commit] = await readCommitsById(repo, [snapshot]);
  const subject = message.split('\n', 1)[0] ?? '';
  return commit && { ...commit, time: Math.floor(Date.now() / 1000), subject, message };
}
