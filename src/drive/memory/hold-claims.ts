import { UserError, messageOf } from '../../system/index.js';
import type { Cancellation } from '../journal/entries.js';
import type { Journal } from '../journal/journal.js';
import type { ClaimedTask } from '../journal/memory-entries.js';
import type { RunState } from '../journal/state.js';
import { requestCancel } from '../project/cancel-request.js';
import type { DriveProject } from '../project/project.js';
import { LEASE_MS, describeClaim, rivalClaim, withClaims } from './claims.js';
import { type Claim, nameOf } from './format.js';
import { MemoryStore, impatient } from './store.js';

const RENEW_AFTER_MS = LEASE_MS.running / 4;
/** A timer stands still while the machine sleeps, so the clock is looked at often. */
const LOOK_EVERY_MS = 5000;
const TRY_AGAIN_MS = 60_000;

/** Claims all of `tasks` for the run, or claims none and resolves to the claim that is in the way. */
export async function takeClaims(
  project: DriveProject,
  { id, state }: { id: string; state: RunState },
  tasks: readonly ClaimedTask[] = state.memory?.claims ?? [],
): Promise<Claim | null> {
  if (tasks.length === 0) return null;
  const run = nameOf(id, state);
  const store = await MemoryStore.ofRun(project, id);
  let rival: Claim | null = null;
  await store.update((memory) => {
    const now = Date.now();
    rival = rivalClaim(memory, run, tasks, now);
    return rival ? memory : withClaims(memory, run, tasks, { now, status: 'running', until: now + LEASE_MS.running });
  });
  return rival;
}

/** A failed run gave its tasks up, and has to get them back before it is retried. */
export async function reclaimForRetry(project: DriveProject, id: string, state: RunState): Promise<void> {
  const rival = await takeClaims(project, { id, state });
  if (rival) throw new UserError(`The run ${id} was not retried. ${describeClaim(rival)}`);
}

/** Renews the run's claims. If another run has taken one meanwhile, it resolves to the entry that ends this run. */
export async function renewClaims(project: DriveProject, id: string, state: RunState): Promise<Cancellation | null> {
  const rival = await takeClaims(project, { id, state });
  return rival && { type: 'cancelled', by: 'drive', reason: `it has lost its claim. ${describeClaim(rival)}` };
}

/** Keeps the run's claims from lapsing while `work` runs. */
export async function holdingClaims(
  project: DriveProject,
  id: string,
  journal: Journal,
  work: () => Promise<void>,
): Promise<void> {
  if (!journal.state.memory) return work();
  let due = Date.now() + RENEW_AFTER_MS;
  let renewing = Promise.resolve();
  async function renew(): Promise<void> {
    const lost = await renewClaims(impatient(project), id, journal.state);
    if (lost) await requestCancel(project.runs.dirOf(id), lost);
    due = Date.now() + RENEW_AFTER_MS;
  }
  const timer = setInterval(() => {
    if (Date.now() < due) return;
    due = Infinity;
    renewing = renew().catch((error: unknown) => {
      due = Date.now() + TRY_AGAIN_MS;
      project.onWarning(`The run's claim could not be renewed, and may lapse: ${messageOf(error)}`);
    });
  }, LOOK_EVERY_MS);
  try {
    await work();
  } finally {
    clearInterval(timer);
    await renewing;
  }
}
