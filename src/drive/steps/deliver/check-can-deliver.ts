import { GitError, type Remote, listRemote, pushRef, remoteHolds } from '../../../git/index.js';
import { SET_A_TOKEN, checkCanOpenPull } from '../../../github/index.js';
import { UserError, shortSha } from '../../../system/index.js';
import { findOrigin } from '../../project/origin.js';
import { ancestorsOf } from '../../schema/dependencies.js';
import { type CommonStep, variableHolding } from '../../schema/workflow.js';
import type { StepContext } from '../step-type.js';
import { deliveryBranch, targetBranch } from './branches.js';
import { tokenNotices } from './publish.js';

const OR_KEEP = 'Or run with --no-deliver, which keeps the work on a local ref.';

/** Finds what would stop the delivery, before any agent has been paid for. It changes nothing on the remote. */
export async function checkCanDeliver(step: CommonStep, context: StepContext, signal: AbortSignal): Promise<void> {
  const { workflow, state, notify } = context;
  const earlier = ancestorsOf(step, workflow.steps);
  const late = workflow.steps.find((other) => other.traits.judges && !earlier.includes(other.name));
  if (late) throw new UserError(`The step ${step.name} could run before ${late.name}. Add that to its \`dependsOn\`.`);

  const origin = context.mayPush ? await findOrigin({ ...context, signal }) : null;
  if (origin === null) return;
  const { remote, github } = origin;
  if (github === null) return checkCanPush(context, remote, state.branch);
  if (github.token === null) throw new UserError(`A pull request takes a token: ${SET_A_TOKEN}. ${OR_KEEP}`);
  checkTokenStaysOut(context, github.token);
  const target = await targetBranch(context, github);
  await checkCanPush(context, remote, target);
  await checkCanOpenPull(github, target);
  for (const text of await tokenNotices(github)) notify(text);
}

function checkTokenStaysOut({ workflow, env }: StepContext, token: string): void {
  const name = variableHolding([token], workflow, env);
  if (name === undefined) return;
  throw new UserError(
    `The workflow passes ${name} into a sandbox, and that holds the token that pushes. Take it out of \`env\`, or pass a read-only token under another name.`,
  );
}

/** With no `target`, the remote's default branch must hold the base. */
async function checkCanPush(context: StepContext, remote: Remote, target: string | null): Promise<void> {
  const { repo } = context;
  const { base } = context.state;
  try {
    // Otherwise the branch would publish commits that the run has neither made nor checked.
    if (!(await remoteHolds(repo, remote, target === null ? 'HEAD' : `refs/heads/${target}`, base))) {
      const where = target === null ? 'default branch' : `branch ${target}`;
      throw new UserError(
        `The run starts from ${shortSha(base)}, which is not on the remote's ${where}. Push it first. ${OR_KEEP}`,
      );
    }
    if ((await listRemote(repo, remote, ['refs/heads/drive'])).size > 0) {
      throw new UserError(
        `The remote's branch "drive" is in the way of ${deliveryBranch(context)}. Rename it. ${OR_KEEP}`,
      );
    }
    // Under another name, because after a resume the branch itself may be there.
    await pushRef(repo, remote, {
      commit: base,
      ref: `refs/heads/${deliveryBranch(context)}-check`,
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
