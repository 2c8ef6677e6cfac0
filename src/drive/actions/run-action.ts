import type { ActionCall } from '../../sandbox/prepare/preparation.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { UserError, codeOf, messageOf } from '../../system/errors.js';
import type { ActionContext, ActionOutcome } from './action.js';
import { whyNotAllowed } from './check-action.js';

/** Checks the call again, now that its templates are filled, and performs it. */
export async function runAction({ type, params }: ActionCall, context: ActionContext): Promise<ActionOutcome> {
  context.signal.throwIfAborted();
  const action = context.policy.actions.get(type);
  if (!action) throw new StepFailure(whyNotAllowed(type, context.policy));
  try {
    return await action.run(params, context);
  } catch (error) {
    context.signal.throwIfAborted();
    // A missing file or a full disk is the action's result. Anything else is a fault of ours.
    if (!(error instanceof UserError) && !/^E[A-Z0-9]+$/.test(codeOf(error) ?? '')) throw error;
    throw new StepFailure(`${type}: ${messageOf(error).replaceAll(`${context.shell.workspace}/`, '')}`);
  }
}
