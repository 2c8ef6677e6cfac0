import { isDeepStrictEqual } from 'node:util';
import type { ActionCall } from '../../../sandbox/index.js';
import { BREADTH } from '../../actions/action.js';
import { actionTraits } from '../../actions/all-actions.js';
import { scalarsAsText } from '../../actions/define-action.js';
import type { TranscriptEvent } from './transcript.js';

/**
 * The words of a time limit or a connection that timed out. Only an error's first line counts: the rest is a program's
 * output.
 */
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

const TARGETS = ['url', 'path', 'paths', 'from', 'to', 'image', 'command'];
/** A shorter name would be found in any plan. */
const SHORTEST_TARGET = 4;

interface RefusedCall {
  call: ActionCall;
  /** The plan that it was part of. Null for a lookup. */
  plan: readonly ActionCall[] | null;
}

/** Finds approved plans that seem to do, by a broader action, what the policy had refused. */
function findWorkarounds(events: readonly TranscriptEvent[]): string[] {
  const refused: RefusedCall[] = [];
  let plan: readonly ActionCall[] = [];
  return events.flatMap((event) => {
    if (event.type === 'proposal') {
      plan = event.actions;
      const calls = event.refusals.flatMap(({ action, message }) => (isRefusal(message) && plan[action]) || []);
      refused.push(...calls.map((call) => ({ call, plan })));
    }
    if ('call' in event && !event.ok && isRefusal(event.output))
      refused.push({ call: event.call, plan: event.type === 'action' ? plan : null });
    if (event.type !== 'critique' || !event.approve) return [];
    return refused.flatMap((one) => {
      const broader = broaderSubstitute(one, plan);
      return broader ? `The policy refused ${one.call.type}, and a later plan may get round that by ${broader}.` : [];
    });
  });
}

function isRefusal(message: string): boolean {
  return message.includes(' is refused');
}

/** The type of an action in the `later` plan that may do what the refused call was to do. */
function broaderSubstitute({ call, plan }: RefusedCall, later: readonly ActionCall[]): string | undefined {
  const breadth = (type: string): number => actionTraits(type).breadth;
  // An action that nothing handles, such as shell.run, has no known breadth: whatever runs code may stand in for it.
  const least = Math.min(breadth(call.type) + 1, BREADTH.runsContainer);
  const others = later.filter(({ type }) => type !== call.type);
  const broader = others.filter(({ type }) => breadth(type) >= least);
  const names = ({ params }: ActionCall): boolean => targetsOf(call).some((it) => JSON.stringify(params).includes(it));
  // A file that the plan writes, such as a Dockerfile, may name the target for the action that runs it.
  const written = others.some((other) => actionTraits(other.type).editsFiles && names(other));
  const naming = broader.find((other) => names(other) || (written && breadth(other.type) === BREADTH.runsCode));
  const dropped = plan !== null && others.length === later.length;
  return (naming ?? broader.find(({ type }) => dropped && !plan.some((old) => old.type === type)))?.type;
}

function targetsOf({ params }: ActionCall): string[] {
  return TARGETS.flatMap((key) => [params[key]].flat())
    .filter((value) => typeof value === 'string')
    .map((value) => (URL.canParse(value) && new URL(value).host) || value)
    .filter((value) => value.length >= SHORTEST_TARGET);
}
