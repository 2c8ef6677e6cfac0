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
    const feedback = own.map((each) => each.feedback).join('\n\n') || null;
    const rounds = step.rounds + Number(own.some(({ counts }) => counts));
    return [step.name, { ...step, ...AFRESH, status: 'pending', start, work: start, feedback, rounds }];
  });
  return { ...state, steps: new Map(steps), rejections: [] };
}
