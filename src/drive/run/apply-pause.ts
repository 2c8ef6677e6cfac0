import type { PauseEntry } from './pause-entries.js';
import type { RunState, StepState } from './state.js';

/** What a run knows of its stops for a person. */
export interface Pauses {
  parks: number;
  /** The issue that announces it, and the last park that each channel was told of. */
  issue: { number: number; park: number; closed: boolean } | null;
  slackPark: number;
  /** It was answered, and has yet to look whether its base branch has moved. */
  woken: boolean;
  /** The question, while it is parked because its work does not merge with that branch. */
  conflict: string | null;
}

export const NO_PAUSES: Pauses = { parks: 0, issue: null, slackPark: 0, woken: false, conflict: null };

export function applyPause(state: RunState, entry: PauseEntry): RunState {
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
      return { ...paused({ parks: parks + 1, conflict: entry.question }), status: 'parked', reason: entry.question };
    case 'conflict-answered': {
      const woken = !/^keep[.!]?$/i.test(entry.answer.trim());
      return { ...paused({ conflict: null, woken }), status: 'interrupted', reason: null };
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
    const onBase = { ...step, start: step.start && moved(step.start), work: step.work && moved(step.work) };
    if (!again.includes(name)) return [name, onBase];
    // Nobody is asked the same thing twice.
    return [name, { ...onBase, status: 'pending', failures: 0, verdict: null, answered: step.answers.length > 0 }];
  });
  return { ...state, base, result: moved(state.result), steps: new Map(steps) };
}
