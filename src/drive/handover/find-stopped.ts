import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import { RemoteRun, remoteRuns } from './remote-run.js';

/** The first run on the remote that a fault has stopped, or null. It needs no person, so a tick may resume it. */
export async function findStopped(project: DriveProject): Promise<string | null> {
  const origin = await findOrigin(project);
  if (origin === null) return null;
  for (const id of await remoteRuns(project, origin.remote)) {
    // This machine's copy may be out of date. Of a run that cannot be read, `findUnfinished` warns.
    const copy = await new RemoteRun(project, origin.remote, id).peek().catch(() => null);
    if (copy?.state?.status === 'interrupted' && copy.state.byFault) return id;
  }
  return null;
}
