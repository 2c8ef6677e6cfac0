import { RefMoved, pushRef } from '../../git/remote/remote-refs.js';
import type { Remote } from '../../git/target.js';
import { findPullFrom, openDraftPull, rewritePull } from '../../github/draft-pulls.js';
import { type PullFacts, renderPull } from '../../report/drive/render-pull.js';
import { UserError } from '../../system/errors.js';
import type { ActiveRun } from '../run/run.js';
import { deliveryBranch, targetBranch, tokenNotices } from './destination.js';
import type { OriginRemote } from './find-origin.js';

export interface Published {
  branch: string;
  url: string | null;
  said: string[];
}

/** Pushes the commit and opens its pull request. It goes by what the remote has, so it is safe to repeat. */
export async function publish(
  run: ActiveRun,
  { remote, github }: OriginRemote,
  commit: string,
  facts: PullFacts,
): Promise<Published> {
  const branch = deliveryBranch(run);
  if (github === null) {
    await push(run, remote, commit);
    return { branch, url: null, said: [`Pushed ${branch}. The remote is not on GitHub, so there is no pull request.`] };
  }

  const [found, notices] = await Promise.all([findPullFrom(github, branch), tokenNotices(github)]);
  const { title, body } = renderPull({ ...facts, notices });
  // A branch that was deleted with its pull request is not brought back.
  if (found?.headSha !== commit) await push(run, remote, commit);
  // The work was sent back after a delivery, so the evidence there is about another tree.
  if (found && run.journal.state.delivery) await rewritePull(github, found.number, { title, body });
  const { url, isOpen } =
    found ?? (await openDraftPull(github, { title, body, head: branch, base: await targetBranch(run, github) }));
  const outcome = isOpen ? `The pull request is ${url}` : `Its pull request is closed, and no other is opened: ${url}`;
  return { branch, url, said: [`Pushed ${branch}. ${outcome}`, ...notices] };
}

/** Only this run's own earlier delivery is ever replaced. */
async function push(run: ActiveRun, remote: Remote, commit: string): Promise<void> {
  const { delivery } = run.journal.state;
  const expected = delivery?.branch ? delivery.commit : null;
  await pushRef(run.project.repo, remote, { commit, ref: `refs/heads/${deliveryBranch(run)}`, expected }).catch(
    (error: unknown) => {
      if (!(error instanceof RefMoved)) throw error;
      throw new UserError(
        `Someone else has changed the branch ${deliveryBranch(run)}, so it was left alone. The run's work is commit ${commit}. Rename that branch and resume the run, or push the commit yourself.`,
      );
    },
  );
}
