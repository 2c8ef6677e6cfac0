import type { RunQuestion } from '../../report/index.js';
import type { RunState } from './state.js';

/** The question that a parked run is waiting on. Of several parked steps, the first asks first. */
export function openQuestion({ status, pauses, steps, answerWithinMs }: RunState): RunQuestion | null {
  if (status !== 'parked') return null;
  const step = pauses.conflict === null ? [...steps.values()].find((each) => each.status === 'parked') : undefined;
  const limit = step?.answerWithinMs ?? answerWithinMs;
  return {
    number: pauses.parks,
    step: step?.name ?? null,
    text: pauses.conflict ?? step?.reason ?? '',
    expiresAt: limit === null ? null : new Date(pauses.parkedAt + limit).toISOString(),
  };
}

export function hasExpired(state: RunState, now: number): boolean {
  const expiresAt = openQuestion(state)?.expiresAt;
  return typeof expiresAt === 'string' && Date.parse(expiresAt) <= now;
}

export function hasEnded({ status }: Pick<RunState, 'status'>): boolean {
  return status === 'completed' || status === 'failed';
}
