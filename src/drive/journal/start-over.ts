// The ways in which steps come to run again: a retry, and work that is sent back.
import { ancestorsOf } from '../schema/dependencies.js';
import type { DatedEntry } from './entries.js';
import { answersOf } from './items.js';
import { type Loop, type RunState, type StepState, followsFailure, isDone, mapSteps } from './state.js';

const AFRESH = { failures: 0, open: false, reason: null, answered: false, backTo: null, verdict: null };
const UNDECIDED = { bypassed: false, loop: null, json: undefined };

/** For a step that starts over. If it needs a person, it has to ask again. */
export function afresh(step: StepState): Partial<StepState> {
  return { ...AFRESH, ...UNDECIDED, answers: [], earlierAnswers: [...step.earlierAnswers, ...answersOf(step)] };
}

const stillHolds = (request: string): string => `This still holds, from an earlier round. ${request}`;

/** Every step that did not get to its end starts over, and so does one that stopped the run. */
export function retried(state: RunState, { redone, result, dropsPackage }: DatedEntry & { type: 'retried' }): RunState {
  const reset = mapSteps(state, (step) => {
    const again = { ...afresh(step), status: 'pending' } as const;
    if (redone.includes(step.name)) {
      const feedback = step.requests.map(stillHolds).join('\n\n') || null;
      return { ...again, output: '', start: null, work: null, rounds: 0, feedback, thawed: undefined };
    }
    const hasStopped = step.name === state.stop?.step;
    // The new result has only the work of steps that are done, so it lacks that of this step's items.
    const losesItems = step.loop && !isDone(step) && result !== state.result && step.start !== step.loop.start;
    if (losesItems || followsFailure(step, state)) return { ...again, start: null, work: null };
    if (step.status === 'parked' || (isDone(step) && !hasStopped)) return null;
    return step.loop ? { ...again, ...withEndedItems(step, step.loop, hasStopped) } : again;
  });
  const { issue } = state.pauses;
  const asksAgain = redone.some((name) => name === state.baselineStep);
  return {
    ...reset,
    baseline: asksAgain && state.baseline ? { ...state.baseline, acceptedBy: null } : state.baseline,
    status: 'interrupted',
    reason: null,
    stop: null,
    cancelledBy: null,
    result,
    package: dropsPackage ? null : state.package,
    frozen: state.frozen.filter(({ step }) => !redone.includes(step)),
    rejections: state.rejections.filter(({ backTo }) => !redone.includes(backTo)),
    retries: { count: state.retries.count + 1, durationMs: state.durationMs },
    // The issue has yet to be told how the run ends this time.
    pauses: { ...state.pauses, woken: true, issue: issue && { ...issue, closed: false } },
  };
}

/** The items that have ended stand, except those that failed and one that stopped the run. */
function withEndedItems({ answers, earlierAnswers }: StepState, loop: Loop, hasStopped: boolean): Partial<StepState> {
  const ended = hasStopped ? loop.ended.slice(0, -1) : loop.ended;
  const kept = loop.items
    .map((_, i) => ended[i] ?? loop.kept?.[i] ?? null)
    .map((item) => (item?.status === 'failed' ? null : item));
  const next = kept.includes(null) ? kept.indexOf(null) : kept.length;
  return {
    loop: { ...loop, ended: ended.slice(0, next), kept, standing: [] },
    earlierAnswers: [...earlierAnswers, ...answers],
  };
}

/**
 * Sends rejected work back. The step that gets it goes on from all the work so far, and every step that depends on it
 * has to run again.
 */
export function rewind(state: RunState): RunState {
  const all = [...state.steps.values()];
  const steps = all.map((step): [string, StepState] => {
    const own = state.rejections.filter(({ backTo }) => backTo === step.name);
    const isLater = ancestorsOf(step, all).some((name) => state.rejections.some(({ backTo }) => backTo === name));
    if (own.length === 0 && !isLater) return [step.name, step];
    const start = isLater ? null : state.result;
    // An agent starts each round with no memory, and what a person asked for still holds after a later failure.
    const earlier = own.length > 0 ? step.requests.map(stillHolds) : [];
    const feedback = [...own.map((each) => each.feedback), ...earlier].join('\n\n') || null;
    const requests = [...step.requests, ...own.flatMap((each) => (each.counts ? [] : (each.request ?? each.feedback)))];
    const rounds = step.rounds + Number(own.some(({ counts }) => counts));
    return [step.name, { ...step, ...afresh(step), status: 'pending', start, work: start, feedback, requests, rounds }];
  });
  return { ...state, steps: new Map(steps), rejections: [] };
}
