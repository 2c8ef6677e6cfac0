import { ancestorsOf } from '../workflow/dependencies.js';
import type { RunState, StepState } from './state.js';

const AFRESH = { failures: 0, open: false, reason: null, answered: false, backTo: null, verdict: null };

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
    const earlier =
      own.length > 0 ? step.requests.map((request) => `This still holds, from an earlier round. ${request}`) : [];
    const feedback = [...own.map((each) => each.feedback), ...earlier].join('\n\n') || null;
    const requests = [...step.requests, ...own.flatMap((each) => (each.counts ? [] : (each.request ?? each.feedback)))];
    const rounds = step.rounds + Number(own.some(({ counts }) => counts));
    return [step.name, { ...step, ...AFRESH, status: 'pending', start, work: start, feedback, requests, rounds }];
  });
  return { ...state, steps: new Map(steps), rejections: [] };
}
