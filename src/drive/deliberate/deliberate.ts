import { StepFailure } from '../../sandbox/step-failure.js';
import { clipStart } from '../../system/words.js';
import type { ActionOutcome } from '../actions/action.js';
import { runAction } from '../actions/run-action.js';
import { checkPlan } from './check-plan.js';
import type { Deliberation } from './deliberation.js';
import type { PlanProposal } from './events.js';
import { nextMove } from './next-move.js';
import { describeHistory } from './prompts.js';
import { PLAN, VERDICT } from './replies.js';
import { takeTurn } from './take-turn.js';

const SAVED_CHARACTERS = 32_000;

/** Converses until an approved plan has run, or the rounds are used up. */
export async function deliberate(deliberation: Deliberation): Promise<ActionOutcome | { gaveUp: string }> {
  const { run, step, context, transcript } = deliberation;
  for (;;) {
    context.signal.throwIfAborted();
    const next = nextMove(transcript.events, step.rounds);
    if (next.move === 'give-up') return { gaveUp: next.reason };
    const { round } = next;
    context.log(`Round ${round} of ${step.rounds}: ${next.move}\n`);
    if (next.move === 'propose') {
      const plan = await takeTurn(deliberation, { role: 'proposer', round }, PLAN);
      const refusals = await checkPlan(plan.actions, context, run.redactor);
      await transcript.add({ type: 'proposal', ...plan, refusals });
      for (const { message } of refusals) context.log(`${message}\n`);
    } else if (next.move === 'criticise') {
      await transcript.add({ type: 'critique', ...(await takeTurn(deliberation, { role: 'critic', round }, VERDICT)) });
      context.log(`${describeHistory(transcript.events.slice(-1))}\n`);
    } else {
      const outcome = await execute(next.plan, deliberation);
      if (outcome) return outcome;
    }
  }
}

/** Null if an action failed. The output is the actions' own: an agent's words must not satisfy a verification. */
async function execute(
  { actions }: PlanProposal,
  { context, transcript }: Deliberation,
): Promise<ActionOutcome | null> {
  const outputs: string[] = [];
  for (const call of actions) {
    const outcome = await runAction(call, context).catch((error: unknown) => {
      context.signal.throwIfAborted();
      if (error instanceof StepFailure) return error;
      throw error;
    });
    if (outcome instanceof StepFailure) {
      context.log(`${outcome.message}\n`);
      await transcript.add({ type: 'action', call, ok: false, output: outcome.message });
      return null;
    }
    await transcript.add({ type: 'action', call, ok: true, output: clipStart(outcome.output, SAVED_CHARACTERS) });
    outputs.push(`${call.type}: ${outcome.output.trimEnd()}`);
    if (outcome.stop) return { output: outputs.join('\n'), stop: outcome.stop };
  }
  return { output: outputs.join('\n') };
}
