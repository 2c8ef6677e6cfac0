import { isDeepStrictEqual } from 'node:util';
import { type ActionCall, StepFailure, blameFullDisk } from '../../../sandbox/index.js';
import { type Redactor, clip, clipStart } from '../../../system/index.js';
import type { ActionContext, ActionOutcome } from '../../actions/action.js';
import { checkAction, checkCaller, runAction } from '../../actions/run-action.js';
import { mapTexts } from '../../templates/fill-templates.js';
import { PLAN, VERDICT, describeHistory } from './prompts.js';
import { type Deliberation, takeTurn } from './take-turn.js';
import { type PlanProposal, type TranscriptEvent, maskTexts } from './transcript.js';

const SAVED_CHARACTERS = 32_000;

/** Converses until an approved plan has run, or the rounds are used up. */
export async function runRounds(deliberation: Deliberation): Promise<ActionOutcome | { gaveUp: string }> {
  const { context, step, actions, transcript, log, signal } = deliberation;
  for (;;) {
    signal.throwIfAborted();
    const next = nextMove(transcript.events, step.rounds);
    if (next.move === 'give-up') return { gaveUp: next.reason };
    const { round } = next;
    log(`Round ${round} of ${step.rounds}: ${next.move}\n`);
    if (next.move === 'propose') {
      const plan = await takeTurn(deliberation, { role: 'proposer', round }, PLAN);
      const refusals = await checkPlan(plan.actions, actions, context.redactor);
      await transcript.add({ type: 'proposal', ...plan, refusals });
      for (const { message } of refusals) log(`${message}\n`);
    } else if (next.move === 'criticise') {
      await transcript.add({ type: 'critique', ...(await takeTurn(deliberation, { role: 'critic', round }, VERDICT)) });
      log(`${describeHistory(transcript.events.slice(-1))}\n`);
    } else {
      const outcome = await execute(next.plan, deliberation);
      if (outcome) return outcome;
    }
  }
}

/** Null if an action failed. The output is the actions' own: an agent's words must not satisfy a verification. */
async function execute(
  plan: PlanProposal,
  { actions, transcript, log, signal }: Deliberation,
): Promise<ActionOutcome | null> {
  const outputs: string[] = [];
  for (const call of plan.actions) {
    const outcome = await runAction(call, actions)
      .then(unlessPending)
      .catch((error: unknown) => {
        signal.throwIfAborted();
        if (error instanceof StepFailure) return error;
        throw error;
      });
    if (outcome instanceof StepFailure) {
      await blameFullDisk([actions.shell.workspace], outcome.message);
      log(`${outcome.message}\n`);
      await transcript.add({ type: 'action', call, ok: false, output: outcome.message });
      return null;
    }
    await transcript.add({ type: 'action', call, ok: true, output: clipStart(outcome.output, SAVED_CHARACTERS) });
    outputs.push(`${call.type}: ${outcome.output.trimEnd()}`);
    if (outcome.stop) return { output: outputs.join('\n'), stop: outcome.stop };
  }
  return { output: outputs.join('\n') };
}

function unlessPending(outcome: ActionOutcome): ActionOutcome {
  if (outcome.pending) throw new StepFailure(`It has no result yet: ${outcome.output}`);
  return outcome;
}

type Move =
  | { move: 'propose'; round: number }
  | { move: 'criticise' | 'execute'; round: number; plan: PlanProposal }
  | { move: 'give-up'; reason: string };

/** What follows from the conversation so far. A resumed step goes on from here, and so keeps its count. */
function nextMove(events: readonly TranscriptEvent[], rounds: number): Move {
  const plans = events.filter((event) => event.type === 'proposal');
  const [plan, round] = [plans.at(-1), plans.length];
  if (!plan) return { move: 'propose', round: 1 };
  const again = (why: string, details: string[]): Move =>
    round < rounds
      ? { move: 'propose', round: round + 1 }
      : { move: 'give-up', reason: [`Round ${round} was the last (\`rounds\`), and ${why}:`, ...details].join('\n- ') };

  const refusals = plan.refusals.map(({ message }) => message);
  if (refusals.length > 0) return again('the policy refused its plan', refusals);
  const since = events.slice(events.indexOf(plan));
  const critique = since.find((event) => event.type === 'critique');
  if (!critique) return { move: 'criticise', round, plan };
  if (!critique.approve) return again('the critic did not agree', [...critique.objections, ...critique.questions]);
  const errors = since.flatMap((event) => (event.type === 'action' && !event.ok ? event.output : []));
  return errors.length > 0 ? again('its plan failed', errors) : { move: 'execute', round, plan };
}

/** All that the policy and this machine have against a plan, without running any of it. */
async function checkPlan(
  actions: readonly ActionCall[],
  { policy, env, shell, signal, images }: ActionContext,
  redactor: Redactor,
): Promise<PlanProposal['refusals']> {
  const built = images.all().map(({ tag }) => tag);
  const earlier: ActionCall[] = [];

  async function problemsOf(call: ActionCall): Promise<string[]> {
    // The usual refusal lists every handler, allowed or not.
    if (!policy.actions.has(call.type) || checkCaller(call.type, 'model'))
      return ['This is refused: it is not one of the allowed actions.'];
    // What runs has to be what was saved, and what the critic saw.
    if (!isDeepStrictEqual(call, await maskTexts(call, redactor)))
      return ['It seems to hold a secret. Leave that out.'];
    // A plan has no templates, and the check would pass over a parameter that seemed to hold one.
    const plain = { ...call, params: mapTexts(call.params, (text) => text.replace(/\{(?=\{)/g, '{_')) };
    const problems = await checkAction(plain, policy, { env, root: shell.workspace, signal, earlier, built });
    earlier.push(plain);
    return problems.map(({ param, message }) => (param.length > 0 ? `${param.join('.')}: ${message}` : message));
  }

  const refusals = [];
  for (const [action, call] of actions.entries()) {
    for (const problem of await problemsOf(call))
      refusals.push({ action, message: `Action ${action + 1} (${clip(call.type, 60)}): ${problem}` });
  }
  return refusals;
}
