import { messageOf } from '../../system/errors.js';
import { removeOldWorkspaces } from '../workspace/remove-old-workspaces.js';
import { isLocked } from './lock.js';
import type { Project } from './open-project.js';

/** After this a stopped run's workspace goes too. The run can still be resumed, from its commits. */
const KEPT_MS = 7 * 86_400_000;

/** Removes the workspaces that killed and abandoned runs left behind. */
export async function cleanUp({ clone, stateDir, env, runs, onProgress }: Project): Promise<void> {
  try {
    const over = new Set<string>();
    for (const id of await runs.ids()) {
      const report = (await isLocked(runs.dirOf(id))) ? null : await runs.report(id).catch(() => null);
      const isOld = report !== null && Date.now() - Date.parse(report.startedAt) > KEPT_MS;
      if (isOld || report?.status === 'completed' || report?.status === 'failed') over.add(id);
    }
    await removeOldWorkspaces({ clone, stateDir, env, isKept: (id) => !over.has(id) });
  } catch (error) {
    onProgress({ kind: 'notice', text: `Old workspaces could not be removed: ${messageOf(error)}` });
  }
}
