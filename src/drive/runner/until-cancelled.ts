import pLimit from 'p-limit';
import { Interrupted } from '../../system/index.js';
import { RemoteRun, isOnRemote } from '../handover/remote-run.js';
import type { Cancellation } from '../journal/entries.js';
import type { Journal } from '../journal/journal.js';
import { hasEnded } from '../journal/question.js';
import { dropCancelRequest, readCancelRequest } from '../project/cancel-request.js';
import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';

const LOOK_EVERY_MS = { here: 250, remote: 30_000 };

/**
 * Interrupts `work` if someone cancels the run, on this machine or on another, and then ends the run. It also looks
 * before each attempt, so that nothing begins, and nothing is delivered, after a cancellation.
 */
export async function untilCancelled(
  project: DriveProject,
  id: string,
  journal: Journal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const dir = project.runs.dirOf(id);
  const stop = new AbortController();
  const found: Cancellation[] = [];
  const inTurn = pLimit(1);
  const note = (entry: Cancellation | null): void => {
    if (entry === null) return;
    found.push(entry);
    stop.abort(new Interrupted());
  };
  // A look that fails, as when the remote is down for a moment, must not cost the run.
  const lookHere = (): Promise<void> => readCancelRequest(dir).then(note, () => undefined);
  const lookElsewhere = (): Promise<void> => inTurn(() => cancelledElsewhere(project, id).then(note, () => undefined));

  journal.beforeAttempt = async () => {
    await Promise.all([lookHere(), lookElsewhere()]);
    stop.signal.throwIfAborted();
  };
  const timers = [
    setInterval(() => void lookHere(), LOOK_EVERY_MS.here),
    setInterval(() => void (inTurn.activeCount === 0 && lookElsewhere()), LOOK_EVERY_MS.remote),
  ];
  try {
    await work(AbortSignal.any([project.signal, stop.signal]));
  } finally {
    journal.beforeAttempt = null;
    for (const timer of timers) clearInterval(timer);
    // A look at the remote may be under way, and no git may outlive the run.
    await inTurn(() => undefined);
  }
  if (found[0] === undefined || hasEnded(journal.state)) return;
  await journal.append(found[0]);
  await dropCancelRequest(dir);
}

async function cancelledElsewhere(project: DriveProject, id: string): Promise<Cancellation | null> {
  const origin = isOnRemote(project, id) ? await findOrigin(project) : null;
  if (origin === null) return null;
  // No step should wait for a remote that is down: another look follows soon.
  const ref = new RemoteRun({ ...project, repo: { ...project.repo, patience: undefined } }, origin.remote, id);
  const copy = await ref.compare();
  if (copy === 'gone')
    return { type: 'cancelled', by: 'someone on another machine', reason: 'it is no longer on the remote.' };
  const by = copy === 'changed' ? (await ref.peek()).state?.cancelledBy : null;
  return by ? { type: 'cancelled', by, reason: null } : null;
}
