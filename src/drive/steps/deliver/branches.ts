import { type GitHub, defaultBranch } from '../../../github/index.js';
import type { StepContext } from '../step-type.js';

export const BRANCH_PREFIX = 'drive/';

export function deliveryBranch({ runId }: StepContext): string {
  return `${BRANCH_PREFIX}${runId}`;
}

/** The commit that the journal says this run has pushed. A delivery that names another run's branch pushed nothing. */
export function pushedCommit(context: StepContext): string | null {
  const { delivery } = context.state;
  return delivery?.branch === deliveryBranch(context) ? delivery.commit : null;
}

/** The branch that the pull request is for. */
export async function targetBranch({ state }: StepContext, github: GitHub): Promise<string> {
  return state.branch ?? defaultBranch(github);
}
