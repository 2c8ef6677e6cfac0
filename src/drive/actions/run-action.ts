import { type ActionCall, FinalFailure, StepFailure } from '../../sandbox/index.js';
import { OutsideFault, UserError, codeOf, messageOf } from '../../system/index.js';
import type { ActionContext, ActionOutcome, ActionProblem, CheckContext, Policy } from './action.js';
import { actionTraits, allActions } from './all-actions.js';
import { defaultPolicy, noHandler } from './policy.js';

/** Checks the call again, now that its templates are filled, and performs it. */
export async function runAction({ type, params }: ActionCall, context: ActionContext): Promise<ActionOutcome> {
  context.signal.throwIfAborted();
  const action = context.policy.actions.get(type);
  if (!action) throw new StepFailure(whyNotAllowed(type, context.policy));
  try {
    return await action.run(params, context);
  } catch (error) {
    if (error instanceof OutsideFault) throw error;
    context.signal.throwIfAborted();
    // A missing file or a full disk is the action's result. Anything else is a fault of ours.
    if (!(error instanceof UserError) && !/^E[A-Z0-9]+$/.test(codeOf(error) ?? '')) throw error;
    const Failure = error instanceof FinalFailure ? FinalFailure : StepFailure;
    throw new Failure(`${type}: ${messageOf(error).replaceAll(`${context.shell.workspace}/`, '')}`);
  }
}

/** All that can be known to be wrong before a run. A parameter that holds a template is checked when it runs. */
export async function checkAction(call: ActionCall, policy: Policy, context: CheckContext): Promise<ActionProblem[]> {
  const action = policy.actions.get(call.type);
  return action ? action.check(call.params, context) : [{ param: [], message: whyNotAllowed(call.type, policy) }];
}

/** Why a step cannot rely on this action, or null. */
export function checkNeed(type: string, policy: Policy): string | null {
  return policy.actions.has(type) ? null : whyNotAllowed(type, policy);
}

/** Why a preparation or a model cannot call this action, or null. */
export function checkCaller(type: string, caller: 'preparation' | 'model'): string | null {
  const { outside } = actionTraits(type);
  if (!outside || (caller === 'model' && outside.forModels)) return null;
  const why =
    caller === 'model'
      ? 'No model may call it, since it changes things on GitHub'
      : 'A preparation runs again for each sandbox, and may be skipped for a cached one';
  return `${type} is refused here. ${why}. Give it a step of its own.`;
}

function whyNotAllowed(type: string, policy: Policy): string {
  if (!allActions.some((action) => action.type === type)) return noHandler(type, policy);
  return policy === defaultPolicy
    ? `${type} is refused: with no policy, only actions confined to the workspace are allowed. List it in policy.actions.`
    : `${type} is refused: policy.actions does not list it. Add { type: ${type} } there.`;
}
