import type { TranscriptEvent, PlanProposal } from './events.js';

export type Move =
  | { move: 'propose'; round: number }
  | { move: 'criticise' | 'execute'; round: number; plan: PlanProposal }
  | { move: 'give-up'; reason: string };

/** What follows from the conversation so far. A resumed step goes on from here, and so keeps its count. */
export function nextMove(events: readonly TranscriptEvent[], rounds: number): Move {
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
