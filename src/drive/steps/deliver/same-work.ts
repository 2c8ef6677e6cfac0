import { type Remote, changeId, fetchCommits, listRemote, readCommitsById, remoteHolds } from '../../../git/index.js';
import { type DeliveredPull, type GitHub, listDeliveredPulls } from '../../../github/index.js';
import { type WorkIdentity, identityInBody, identityInMessage } from '../../../report/index.js';
import { digestOf } from '../../../system/index.js';
import type { StepContext } from '../step-type.js';
import { BRANCH_PREFIX, deliveryBranch } from './branches.js';
import type { Wording } from './wording.js';

/** Where the work is on the remote, and what to tell the user. */
export interface Published {
  branch: string;
  url: string | null;
  said: string[];
}

/** `target` is part of it, because the same fix for another branch is other work. */
export async function identify(context: StepContext, wording: Wording, target: string | null): Promise<WorkIdentity> {
  const { repo, state } = context;
  const digest = (value: unknown): string => digestOf([target, value]).slice(0, 32);
  const task = taskOf(context, wording);
  return { change: digest(await changeId(repo, state.base, state.result)), task: task && digest(task.map(plain)) };
}

function taskOf({ workflow, state }: StepContext, { key, closes }: Wording): string[] | null {
  if (key !== null) return ['key', key];
  if (closes !== null) return ['issue', String(closes)];
  const { name, vars } = workflow;
  const given = Object.keys(vars).toSorted();
  if (vars.task?.trim()) return ['task', name, ...given.flatMap((each) => [each, vars[each] ?? ''])];
  return state.package && ['title', name, state.package.title];
}

const plain = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

function likeness(ours: WorkIdentity, theirs: WorkIdentity | null): 'change' | 'task' | null {
  if (theirs?.change === ours.change) return 'change';
  return ours.task !== null && theirs?.task === ours.task ? 'task' : null;
}

/** Another run's pull request that makes one for this work needless. */
export async function findSamePull(
  context: StepContext,
  github: GitHub,
  ours: WorkIdentity,
): Promise<Published | null> {
  return chooseSamePull(await listDeliveredPulls(github, BRANCH_PREFIX), ours, context.state.startedAt);
}

/** `pulls` has the open ones first. */
export function chooseSamePull(
  pulls: readonly DeliveredPull[],
  ours: WorkIdentity,
  startedAt: number,
): Published | null {
  for (const { branch, url, body, isOpen, mergedAt } of pulls) {
    const same = likeness(ours, identityInBody(body));
    if (same === null) continue;
    const because = (why: string): Published => ({ branch, url, said: [`Nothing was pushed. ${why}: ${url}`] });
    if (isOpen) return because(`A pull request for the same ${same} is open`);
    // After an earlier merge, the work is needed again: it was reverted, or the task recurs.
    if (mergedAt !== null && mergedAt > startedAt)
      return because(`A pull request for the same ${same} was merged while this run worked`);
    if (mergedAt === null && same === 'change')
      return because('A pull request for the same change was closed without merging. To take the change, reopen it');
  }
  return null;
}

/** Away from GitHub, another run's branch stands for an open pull request until it is merged or deleted. */
export async function findSameBranch(
  context: StepContext,
  remote: Remote,
  ours: WorkIdentity,
): Promise<Published | null> {
  const { repo, state } = context;
  const refs = [...(await listRemote(repo, remote, [`refs/heads/${BRANCH_PREFIX}*`])).keys()];
  if (refs.length === 0 || refs.includes(`refs/heads/${deliveryBranch(context)}`)) return null;
  const tips = await fetchCommits({ ...repo, remote }, refs);
  const target = state.branch === null ? 'HEAD' : `refs/heads/${state.branch}`;
  for (const { sha, message } of await readCommitsById(repo, tips)) {
    const same = likeness(ours, identityInMessage(message));
    if (same === null || (await remoteHolds(repo, remote, target, sha))) continue;
    const branch = refs[tips.indexOf(sha)]?.slice('refs/heads/'.length) ?? '';
    const said = `Nothing was pushed. The branch ${branch} is for the same ${same}. Once it is merged or deleted, a run delivers again.`;
    return { branch, url: null, said: [said] };
  }
  return null;
}
