import type { ClaimedTask } from '../journal/memory-entries.js';
import { type Claim, MOST_KEPT, type Memory, type RunName, isSameRun } from './format.js';

/** How long a claim outlasts the last sign of its runner, and how long a run with an open question keeps one. */
export const LEASE_MS = { running: 3_600_000, parked: 30 * 86_400_000 };

export function liveClaims({ claims }: Pick<Memory, 'claims'>, now: number): Claim[] {
  return claims.filter(({ until }) => until === null || until > now);
}

/** Another run's claim on one of `tasks`. */
export function rivalClaim(memory: Memory, run: RunName, tasks: readonly ClaimedTask[], now: number): Claim | null {
  const isRival = (claim: Claim): boolean => !isSameRun(claim, run) && tasks.some(({ id }) => id === claim.id);
  return liveClaims(memory, now).find(isRival) ?? null;
}

/** Gives `run` those of `tasks` that no other run has. */
export function withClaims(
  memory: Memory,
  { run, uuid }: RunName,
  tasks: readonly ClaimedTask[],
  { now, ...terms }: Pick<Claim, 'status' | 'until'> & { now: number },
): Memory {
  const free = tasks.filter((task) => rivalClaim(memory, { run, uuid }, [task], now) === null);
  const others = liveClaims(memory, now).filter((claim) => !free.some(({ id }) => id === claim.id));
  const all = [...others, ...free.map(({ id, key }) => ({ id, key, run, uuid, ...terms }))];
  // A run that is still at work never loses its claim for lack of room.
  const dropped = all
    .filter(({ status }) => status === 'completed')
    .slice(0, Math.max(0, all.length - MOST_KEPT.claims));
  return { ...memory, claims: all.filter((claim) => !dropped.includes(claim)) };
}

export function withoutClaimsOf(memory: Memory, run: RunName): Memory {
  return { ...memory, claims: memory.claims.filter((claim) => !isSameRun(claim, run)) };
}

export function describeClaim({ id, key, run, status, until }: Claim): string {
  const lapse =
    until === null ? '' : ` If that run is not heard from, its claim lapses at ${new Date(until).toISOString()}.`;
  const state = {
    running: `.${lapse}`,
    parked: ', which is waiting for an answer.',
    completed: ', which has completed.',
  };
  return `The task ${JSON.stringify(key)} is claimed by the run ${run}${state[status]} To free the task: review-swarm drive memory forget ${id}`;
}
