import { readJournal } from '../journal/journal.js';
import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import { findRun } from './find-run.js';
import { remoteRuns } from './remote-run.js';

/** The oldest run on the remote that a fault has stopped, or null. It needs no person, so a tick may resume it. */
export async function findStopped(project: DriveProject): Promise<string | null> {
  const origin = await findOrigin(project);
  for (const id of origin ? await remoteRuns(project, origin.remote) : []) {
    const { state } = await readJournal(project.runs.dirOf(await findRun(project, id)));
    if (state?.status === 'interrupted' && state.byFault) return id;
  }
  return null;
}
