import { RefMoved, type Remote, pushRef } from '../../../git/index.js';
import {
  type GitHub,
  findPullFrom,
  isWorkflowsRefusal,
  openDraftPull,
  rewritePull,
  whoAmI,
} from '../../../github/index.js';
import { type PullFacts, type WorkIdentity, renderPull } from '../../../report/index.js';
import { UserError, shortSha } from '../../../system/index.js';
import { type OriginRemote, findOrigin } from '../../project/origin.js';
import type { StepAttempt, StepContext } from '../step-type.js';
import { deliveryBranch, pushedCommit, targetBranch } from './branches.js';
import { type Published, findSameBranch, findSamePull } from './same-work.js';

interface Delivery {
  commit: string;
  facts: PullFacts;
  identity: WorkIdentity;
}

/** Pushes the commit and opens its pull request. It goes by what the remote has, so it is safe to repeat. */
export async function publish(
  { context, signal }: StepAttempt,
  { remote, github }: OriginRemote,
  { commit, facts, identity }: Delivery,
): Promise<Published> {
  const branch = deliveryBranch(context);
  if (github === null) {
    const same = await findSameBranch(context, remote, identity);
    if (same) return same;
    await push(context, remote, commit);
    return { branch, url: null, said: [`Pushed ${branch}. The remote is not on GitHub, so there is no pull request.`] };
  }

  const [found, notices] = await Promise.all([findPullFrom(github, branch), tokenNotices(github)]);
  const same = found ? null : await findSamePull(context, github, identity);
  if (same) return same;
  const { title, body } = renderPull({ ...facts, identity, notices });
  const isSentBack = pushedCommit(context) !== null;
  // A branch that was deleted with its pull request is not brought back.
  if (!found || (found.headSha !== commit && (found.isOpen || isSentBack)))
    await pushToGitHub(context, remote, commit, signal);
  // The evidence there is about another tree.
  if (found && isSentBack) await rewritePull(github, found.number, { title, body });
  const { url, isOpen } =
    found ?? (await openDraftPull(github, { title, body, head: branch, base: await targetBranch(context, github) }));
  const outcome = isOpen ? `The pull request is ${url}` : `Its pull request is closed, and no other is opened: ${url}`;
  return { branch, url, said: [`Pushed ${branch}. ${outcome}`, ...notices] };
}

/** GitHub takes the workflow files of an old base for a change to them. The work itself has none: the guard saw to that. */
async function pushToGitHub(context: StepContext, remote: Remote, commit: string, signal: AbortSignal): Promise<void> {
  try {
    await push(context, remote, commit).catch(async (error: unknown) => {
      const wider = isWorkflowsRefusal(error) && (await findOrigin({ ...context, signal }, { withWorkflows: true }));
      if (!wider || wider.remote.token === remote.token) throw error;
      await push(context, wider.remote, commit);
    });
  } catch (error) {
    if (!isWorkflowsRefusal(error)) throw error;
    throw new UserError(
      `GitHub refused the branch, because .github/workflows has changed since the run's base, ${shortSha(context.state.base)}. ` +
        'Unless the work can be merged with the branch, that takes a token or an App with `workflows: write`.',
      { cause: error },
    );
  }
}

/** Only this run's own earlier delivery is ever replaced. */
async function push(context: StepContext, remote: Remote, commit: string): Promise<void> {
  const branch = deliveryBranch(context);
  await pushRef(context.repo, remote, { commit, ref: `refs/heads/${branch}`, expected: pushedCommit(context) }).catch(
    (error: unknown) => {
      if (!(error instanceof RefMoved)) throw error;
      throw new UserError(
        `Someone else has changed the branch ${branch}, so it was left alone. The run's work is commit ${commit}. Rename that branch and resume the run, or push the commit yourself.`,
      );
    },
  );
}

/** What a person should know about a pull request that this token opens. */
export async function tokenNotices(github: GitHub): Promise<string[]> {
  if ((await whoAmI(github)) !== 'github-actions[bot]') return [];
  return [
    "The token is the workflow's own `GITHUB_TOKEN`, so the pull request's workflows wait for a person's approval. " +
      "With a GitHub App's token they start at once.",
  ];
}
