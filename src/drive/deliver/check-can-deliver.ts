import { GitError } from '../../git/git.js';
import { listRemote, pushRef, remoteHolds } from '../../git/remote/remote-refs.js';
import type { Remote } from '../../git/target.js';
import { checkCanOpenPull } from '../../github/draft-pulls.js';
import { SET_A_TOKEN } from '../../github/explain-failure.js';
import { UserError } from '../../system/errors.js';
import { shortSha } from '../../system/words.js';
import type { ActiveRun } from '../run/run.js';
import { variableHolding } from '../sandbox/variable-holding.js';
import type { DeliverStep } from '../workflow/deliver-step.js';
import { ancestorsOf } from '../workflow/dependencies.js';
import { deliveryBranch, targetBranch, tokenNotices } from './destination.js';
import { findOrigin } from './find-origin.js';
import { isCheck } from './judge-result.js';

const OR_KEEP = 'Or run with --no-deliver, which keeps the work on a local ref.';

/** Finds what would stop the delivery while nothing is spent yet. It changes nothing on the remote. */
export async function checkCanDeliver(run: ActiveRun, step: DeliverStep, signal: AbortSignal): Promise<void> {
  const { project, workflow, journal } = run;
  const earlier = ancestorsOf(step, workflow.steps);
  const late = workflow.steps.find((other) => isCheck(other) && !earlier.includes(other.name));
  if (late) throw new UserError(`The step ${step.name} could run before ${late.name}. Add that to its \`dependsOn\`.`);

  const origin = run.inputs.deliver ? await findOrigin({ ...project, signal }) : null;
  if (origin === null) return;
  const { remote, github } = origin;
  if (github === null) return checkCanPush(run, remote, journal.state.branch);
  if (github.token === null) throw new UserError(`A pull request takes a token: ${SET_A_TOKEN}. ${OR_KEEP}`);
  checkTokenStaysOut(run, github.token);
  const target = await targetBranch(run, github);
  await checkCanPush(run, remote, target);
  await checkCanOpenPull(github, target);
  for (const text of await tokenNotices(github)) project.onProgress({ kind: 'notice', text });
}

function checkTokenStaysOut({ workflow, project }: ActiveRun, token: string): void {
  const name = variableHolding([token], workflow, project.env);
  if (name === undefined) return;
  throw new UserError(
    `The workflow passes ${name} into a sandbox, and that holds the token that pushes. Take it out of \`env\`, or pass a read-only token under another name.`,
  );
}

/** With no `target`, the remote's default branch must hold the base. */
async function checkCanPush(run: ActiveRun, remote: Remote, target: string | null): Promise<void> {
  const { repo } = run.project;
  const { base } = run.journal.state;
  try {
    // Otherwise the branch would publish commits that the run has neither made nor checked.
    if (!(await remoteHolds(repo, remote, target === null ? 'HEAD' : `refs/heads/${target}`, base))) {
      const where = target === null ? 'default branch' : `branch ${target}`;
      throw new UserError(
        `The run starts from ${shortSha(base)}, which is not on the remote's ${where}. Push it first. ${OR_KEEP}`,
      );
    }
    if ((await listRemote(repo, remote, ['refs/heads/drive'])).size > 0) {
      throw new UserError(`The remote's branch "drive" is in the way of ${deliveryBranch(run)}. Rename it. ${OR_KEEP}`);
    }
    // Under another name, because after a resume the branch itself may be there.
    await pushRef(repo, remote, {
      commit: base,
      ref: `refs/heads/${deliveryBranch(run)}-check`,
      expected: null,
      dryRun: true,
    });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UserError(
      `The work could not be pushed: ${error.detail}. Check the remote, and that your login may push (in a workflow, \`contents: write\`). ${OR_KEEP}`,
    );
  }
}
