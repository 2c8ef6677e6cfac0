import { existsSync } from 'node:fs';
import { type KeptCommit, dropKeptCommits, keepCommit, listKeptCommits, workRef } from '../../git/index.js';
import { removeOldWorkspaces } from '../../sandbox/index.js';
import { messageOf } from '../../system/index.js';
import { readJournal } from '../journal/journal.js';
import { hasEnded } from '../journal/question.js';
import type { DriveProject } from '../project/project.js';
import { EXPORTED_ID } from '../project/run-id.js';
import { isLocked } from '../project/run-lock.js';

/** After this long, even a parked or interrupted run loses its workspace. It can still be resumed from its commits. A failed run can be retried for as long. */
export const KEPT_MS = 7 * 86_400_000;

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
      if (isOld || hasEnded(report)) over.add(id);
      // One that was parked for long may have ended only just now.
      if (isOld && hasEnded(report) && (await endedAt(runs.dirOf(id))) < Date.now() - KEPT_MS)
        oldResults.set(id, report.result);
    }
    await removeOldWorkspaces({ clone, stateDir, env, isKept: (id) => !over.has(id) });
    await pruneWorkRefs(project, oldResults);
  } catch (error) {
    onProgress({ kind: 'notice', text: `What old runs left could not be removed: ${messageOf(error)}` });
  }
}

async function endedAt(dir: string): Promise<number> {
  const { state } = await readJournal(dir);
  return state && hasEnded(state) ? state.at : Date.now();
}

/**
 * Drops the refs of runs that were deleted, and all but the result of those in `results`, which cannot go on. A
 * delivery always stays: the user was told that the work is there.
 */
async function pruneWorkRefs({ clone, runs }: DriveProject, results: ReadonlyMap<string, string>): Promise<void> {
  const kept = (await listKeptCommits(clone)).filter(({ label }) => label !== 'delivery');
  // An exported run has no folder here, and its refs are what the user fetched.
  const isDeleted = ({ runId }: KeptCommit): boolean => !EXPORTED_ID.test(runId) && !existsSync(runs.dirOf(runId));
  const dropped = kept.filter(isDeleted);
  for (const [id, result] of results) {
    const others = kept.filter(({ runId, label }) => runId === id && label !== 'result');
    if (others.length === 0 || (await clone.git.commit(result)) === null) continue;
    // The result may have no ref of its own yet, and the refs that keep it alive are about to go.
    await keepCommit(clone, workRef(id, 'result'), result);
    dropped.push(...others);
  }
  await dropKeptCommits(clone, dropped);
}
