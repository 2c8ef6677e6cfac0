import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clone } from '../../git/find-clone.js';
import type { Environment } from '../../system/environment.js';
import { buildCacheDir, pruneBuildCache } from '../prepare/prune-build-cache.js';
import { removeFolder } from '../prepare/remove-folder.js';
import { isOwnFolder, workspaceRoots } from './workspace-roots.js';

export interface RemoveOptions {
  clone: Clone;
  stateDir: string;
  env: Environment;
  /** Must be true of every run that is under way. */
  isKept: (runId: string) => boolean;
}

/** Also trims the cache of preparations. */
export async function removeOldWorkspaces({ clone, stateDir, env, isKept }: RemoveOptions): Promise<void> {
  for (const root of await workspaceRoots(clone, env)) {
    if (!(await isOwnFolder(root))) continue;
    for (const runId of await readdir(root)) if (!isKept(runId)) await removeFolder(join(root, runId), env);
  }
  await pruneBuildCache(buildCacheDir(stateDir), env);
}
