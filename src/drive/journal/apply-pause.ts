import type { PauseEntry } from './entries.js';
import { repeatItems } from './items.js';
import type { Pauses, RunState, StepState } from './state.js';

export function applyPause(state: RunState, entry: PauseEntry & { at: number }): RunState {
  const paused = (changes: Partial<Pauses>): RunState => ({ ...state, pauses: { ...state.pauses, ...changes } });
  const { issue, parks } = state.pauses;
  switch (entry.type) {
    case 'issue-posted':
      return paused({ issue: { number: entry.issue, park: entry.park, closed: false } });
    case 'issue-closed':
      return paused({ issue: issue && { ...issue, closed: true } });
    case 'slack-posted':
      return paused({ slackPark: entry.park });
    case 'base-conflicted':
      return {
        ...paused({ parks: parks + 1, parkedAt: entry.at, conflict: entry.question }),
        status: 'parked',
        reason: entry.question,
      };
    case 'conflict-answered': {
      const woken = !/^keep[.!]?$/i.test(entry.answer.trim());
      return { ...paused({ conflict: null, woken, keepsBase: !woken }), status: 'interrupted', reason: null };
    }
    case 'base-merged':
      return merged(state, entry);
  }
}

function merged(state: RunState, { base, commits, again }: PauseEntry & { type: 'base-merged' }): RunState {
  const moved = (commit: string): string => {
    const merge = commits[commit];
    if (merge === undefined) throw new Error(`The commit ${commit} was not merged.`);
    return merge;
  };
  const steps = [...state.steps].map(([name, step]): [string, StepState] => {
    const loop = step.loop && { ...step.loop, start: moved(step.loop.start) };
    const onBase = { ...step, loop, start: step.start && moved(step.start), work: step.work && moved(step.work) };
    if (!again.includes(name)) return [name, onBase];
    // A step that runs again keeps this round's answer: the work is the same, on a new base.
    const answers = loop ? repeatItems(loop) : { answered: step.answers.length > 0 };
    return [name, { ...onBase, ...answers, status: 'pending', bypassed: false, failures: 0, verdict: null }];
  });
  return { ...state, base, result: moved(state.result), steps: new Map(steps) };
}
