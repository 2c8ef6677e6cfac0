import type { ActionCall } from '../../sandbox/prepare/preparation.js';
import type { ActionProblem, CheckContext, Policy } from './action.js';
import { allActions } from './all-actions.js';
import { defaultPolicy, noHandler } from './policy.js';

/** All that can be known to be wrong before a run. A parameter that holds a template is checked when it runs. */
export async function checkAction(call: ActionCall, policy: Policy, context: CheckContext): Promise<ActionProblem[]> {
  const action = policy.actions.get(call.type);
  return action ? action.check(call.params, context) : [{ param: [], message: whyNotAllowed(call.type, policy) }];
}

/** Why a step cannot rely on this action, or null. */
export function checkNeed(type: string, policy: Policy): string | null {
  return policy.actions.has(type) ? null : whyNotAllowed(type, policy);
}

export function whyNotAllowed(type: string, policy: Policy): string {
  if (!allActions.some((action) => action.type === type)) return noHandler(type, policy);
  return policy === defaultPolicy
    ? `${type} is refused: with no policy, only actions confined to the workspace are allowed. List it in policy.actions.`
    : `${type} is refused: policy.actions does not list it. Add { type: ${type} } there.`;
}
