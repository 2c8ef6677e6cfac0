import { removeOldWorkspaces } from '../../sandbox/workspace-folders.js';
import { messageOf } from '../../system/errors.js';
import { readJournal } from './journal.js';
import { isLocked } from './lock.js';
import type { DriveProject } from './open-project.js';
import { pruneWorkRefs } from './prune-work-refs.js';

/** After this a stopped run's workspace goes too. The run can still be resumed, from its commits. */
const KEPT_MS = 7 * 86_400_000;

/** Removes the workspaces that killed and abandoned runs left behind, and the refs that no run needs. */
export async function cleanUp(project: DriveProject): Promise<void> {
  const { clone, stateDir, env, runs, onProgress } = project;
  try {
    const over = new Set<string>();
    const oldResults = new Map<string, string>();
    for (const id of await runs.ids()) {
      const report = (await isLocked(runs.dirOf(id))) ? null : await runs.report(id).catch(() => null);
      if (report === null) continue;
      const isOld = Date.now() - Date.parse(report.startedAt) > KEPT_MS;
      const hasEnded = report.status === 'completed' || report.status === 'failed';
      if (isOld || hasEnded) over.add(id);
      // One that was parked for long may have ended only just now.
      if (isOld && hasEnded && (await endedAt(runs.dirOf(id))) < Date.now() - KEPT_MS)
        oldResults.set(id, report.result);
    }
    await removeOldWorkspaces({ clone, stateDir, env, isKept: (id) => !over.has(id) });
    await pruneWorkRefs(project, oldResults);
  } catch (error) {
    onProgress({ kind: 'notice', text: `What old runs left could not be removed: ${messageOf(error)}` });
  }
}

async function endedAt(dir: string): Promise<number> {
  return (await readJournal(dir)).state?.at ?? Date.now();
}
