import type { RunState } from './state.js';

/** Every commit that a run needs in order to go on. */
export function commitsOf({ base, result, steps }: RunState): string[] {
  const ofSteps = [...steps.values()].flatMap(({ start, work }) => [start ?? base, work ?? base]);
  return [...new Set([result, base, ...ofSteps])];
}
