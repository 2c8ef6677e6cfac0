import { isDeepStrictEqual } from 'node:util';
import { scalarsAsText } from '../actions/read-parameters.js';
import type { TranscriptEvent } from './events.js';
import { findWorkarounds } from './find-workarounds.js';

/** How a time limit and a connection put it. Later lines of an error are some program's output. */
const TIMED_OUT = /^.*(It was ended after \d+ s,|timed ?out|\btimeout\b)/i;

/** The signs that a deliberation was a formality. They are for a reader, and fail nothing. */
export function findFlags(events: readonly TranscriptEvent[], needs: readonly string[]): string[] {
  const found = [instantApproval, unchangedPlans, findWorkarounds, timeouts].flatMap((find) => find(events));
  return [...new Set([...found, ...unusedNeeds(events, needs)])];
}

function instantApproval(events: readonly TranscriptEvent[]): string[] {
  const first = events.find((event) => event.type === 'critique');
  return first?.approve && first.questions.length === 0
    ? ['The critic approved the first plan that it saw, with no question.']
    : [];
}

function unchangedPlans(events: readonly TranscriptEvent[]): string[] {
  const objectedTo: unknown[] = [];
  let plan: unknown;
  let round = 0;
  return events.flatMap((event) => {
    if (event.type === 'critique' && event.objections.length > 0) objectedTo.push(plan);
    if (event.type !== 'proposal') return [];
    plan = scalarsAsText(event.actions);
    round++;
    return objectedTo.some((other) => isDeepStrictEqual(other, plan))
      ? `The plan of round ${round} is unchanged after the critic's objections.`
      : [];
  });
}

function unusedNeeds(events: readonly TranscriptEvent[], needs: readonly string[]): string[] {
  const used = new Set(events.flatMap((event) => ('call' in event && event.ok ? event.call.type : [])));
  return needs.filter((type) => !used.has(type)).map((type) => `The step needs ${type}, which was never used.`);
}

function timeouts(events: readonly TranscriptEvent[]): string[] {
  return events.flatMap((event) => {
    if ('call' in event) return !event.ok && TIMED_OUT.test(event.output) ? `${event.call.type} timed out.` : [];
    if (event.type !== 'ended') return [];
    const late = event.outcome === 'timed-out' || (event.outcome === 'failed' && TIMED_OUT.test(event.reason));
    return late ? 'The deliberation timed out.' : [];
  });
}
