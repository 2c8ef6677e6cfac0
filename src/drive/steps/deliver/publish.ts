import { RefMoved, type Remote, pushRef } from '../../../git/index.js';
import { type GitHub, defaultBranch, findPullFrom, openDraftPull, rewritePull, whoAmI } from '../../../github/index.js';
import { type PullFacts, renderPull } from '../../../report/index.js';
import { UserError } from '../../../system/index.js';
import type { OriginRemote } from '../../project/origin.js';
import type { StepContext } from '../step-type.js';

interface Published {
  branch: string;
  url: string | null;
  said: string[];
}

/** Pushes the commit and opens its pull request. It goes by what the remote has, so it is safe to repeat. */
export async function publish(
  context: StepContext,
  { remote, github }: OriginRemote,
  commit: string,
  facts: PullFacts,
): Promise<Published> {
  const branch = deliveryBranch(context);
  if (github === null) {
    await push(context, remote, commit);
    return { branch, url: null, said: [`Pushed ${branch}. The remote is not on GitHub, so there is no pull request.`] };
  }

  const [found, notices] = await Promise.all([findPullFrom(github, branch), tokenNotices(github)]);
  const { title, body } = renderPull({ ...facts, notices });
  // A branch that was deleted with its pull request is not brought back.
  if (found?.headSha !== commit) await push(context, remote, commit);
  // The work was sent back after a delivery, so the evidence there is about another tree.
  if (found && context.state.delivery) await rewritePull(github, found.number, { title, body });
  const { url, isOpen } =
    found ?? (await openDraftPull(github, { title, body, head: branch, base: await targetBranch(context, github) }));
  const outcome = isOpen ? `The pull request is ${url}` : `Its pull request is closed, and no other is opened: ${url}`;
  return { branch, url, said: [`Pushed ${branch}. ${outcome}`, ...notices] };
}

/** Only this run's own earlier delivery is ever replaced. */
async function push(context: StepContext, remote: Remote, commit: string): Promise<void> {
  const { delivery } = context.state;
  const expected = delivery?.branch ? delivery.commit : null;
  await pushRef(context.repo, remote, { commit, ref: `refs/heads/${deliveryBranch(context)}`, expected }).catch(
    (error: unknown) => {
      if (!(error instanceof RefMoved)) throw error;
      throw new UserError(
        `Someone else has changed the branch ${deliveryBranch(context)}, so it was left alone. The run's work is commit ${commit}. Rename that branch and resume the run, or push the commit yourself.`,
      );
    },
  );
}

export function deliveryBranch({ runId }: StepContext): string {
  return `drive/${runId}`;
}

/** The branch that the pull request is for. */
export async function targetBranch({ state }: StepContext, github: GitHub): Promise<string> {
  return state.branch ?? defaultBranch(github);
}

/** What a person should know about a pull request that this token opens. */
export async function tokenNotices(github: GitHub): Promise<string[]> {
  if ((await whoAmI(github)) !== 'github-actions[bot]') return [];
  return [
    "The token is the workflow's own `GITHUB_TOKEN`, so the pull request's workflows wait for a person's approval. " +
      "With a GitHub App's token they start at once.",
  ];
}
