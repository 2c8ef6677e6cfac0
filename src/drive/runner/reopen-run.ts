import type { Remote } from '../../git/index.js';
import type { RunReport } from '../../report/index.js';
import { UserError } from '../../system/index.js';
import { goneFromRemote } from '../handover/find-run.js';
import { RemoteRun, isOnRemote } from '../handover/remote-run.js';
import type { JournalEntry } from '../journal/entries.js';
import { Journal, readJournal } from '../journal/journal.js';
import { hasEnded, hasExpired } from '../journal/question.js';
import { dropCancelRequest, readCancelRequest } from '../project/cancel-request.js';
import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import { withRunLock } from './start-run.js';

/** A run that had stopped, and that this process now owns. */
export interface ReopenedRun {
  id: string;
  journal: Journal;
  /** Null unless the run is kept there. */
  remote: Remote | null;
  /** It was on the remote, and another machine has ended or dropped it. */
  isGone: boolean;
  /** Pushes the entry before it is journalled. Of two machines that take the run up, only one push is taken. */
  claim: (entry: JournalEntry) => Promise<void>;
}

/**
 * Takes the run's lock, fetches what other machines have done with it, and ends it if it has been cancelled or its
 * question has expired. Then `use` has it.
 */
export async function reopenRun(
  project: DriveProject,
  id: string,
  use: (run: ReopenedRun) => Promise<void>,
): Promise<RunReport> {
  const remote = (isOnRemote(project, id) && (await findOrigin(project))?.remote) || null;
  const ref = remote && new RemoteRun(project, remote, id);
  let isGone = false;
  const open = async (dir: string): Promise<Journal> => {
    isGone = ref !== null && !(await ref.pull());
    if (isGone && !hasEnded((await readJournal(dir)).state ?? { status: 'running' }))
      throw new UserError(`${goneFromRemote(id)} Start a new run.`);
    const journal = await Journal.open(dir);
    if (ref) journal.isAhead = !isGone && (await ref.isBehind());
    return journal;
  };
  return withRunLock(project, id, open, async (journal) => {
    const claim = (entry: JournalEntry): Promise<void> =>
      journal.append(entry, ref ? (state, next) => ref.push(state, next) : undefined);
    const dir = project.runs.dirOf(id);
    const request = await readCancelRequest(dir);
    if (request && !hasEnded(journal.state)) await claim(request);
    if (request) await dropCancelRequest(dir);
    if (hasExpired(journal.state, Date.now())) await claim({ type: 'expired' });
    await use({ id, journal, remote, isGone, claim });
  });
}
