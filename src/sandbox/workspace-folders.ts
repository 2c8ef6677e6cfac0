import { createHash } from 'node:crypto';
import { chmod, mkdir, readdir, realpath } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Clone } from '../git/index.js';
import { type Environment, UserError, messageOf } from '../system/index.js';
import { isOwnFolder } from './paths.js';
import { buildCacheDir, pruneBuildCache } from './prepare/build-cache.js';
import { removeFolder } from './remove-folder.js';
import { tempRootsOf } from './temp-folders.js';

type Place = Pick<Clone, 'commonDir' | 'workTree'>;

/** The folders that may hold this repository's workspaces, in order of preference. Each run has a folder in one. */
export async function workspaceRoots(clone: Place, env: Environment): Promise<string[]> {
  const key = createHash('sha256').update(clone.commonDir).digest('hex').slice(0, 10);
  const caches = await futureRealPath(resolve(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache')));
  const inTemporary = async (folder: string): Promise<string> =>
    join(await futureRealPath(resolve(env.TMPDIR || folder)), `review-swarm-${process.getuid?.() ?? 0}-${key}`);
  const usual = [join(caches, 'review-swarm', 'work', key), await inTemporary(tmpdir())];
  // File servers and globs pass over whatever lies under a folder such as `.cache`, so tests that use them fail there.
  // /var/tmp is on a disk, where /tmp is often in memory.
  const roots =
    caches.includes(`${sep}.`) && process.platform === 'linux' ? [await inTemporary('/var/tmp'), ...usual] : usual;
  // Tools look for their settings in the folders above, and some skip every path with `.git` in it.
  const mainTree = basename(clone.commonDir) === '.git' ? dirname(clone.commonDir) : clone.commonDir;
  const source = await Promise.all([mainTree, clone.workTree ?? mainTree].map(futureRealPath));
  return roots.filter((root) => !root.split(sep).includes('.git') && !source.some((dir) => root.startsWith(dir + sep)));
}

/** Makes the folder of a run, which only its user can enter. */
export async function makeRunFolder(clone: Place, env: Environment, runId: string): Promise<string> {
  let why = 'The cache folder and the temporary folder are both inside the repository';
  for (const root of await workspaceRoots(clone, env)) {
    try {
      await mkdir(root, { recursive: true, mode: 0o700 });
      if (!(await isOwnFolder(root))) throw new Error(`${root} is a link, or belongs to another user`);
      await chmod(root, 0o700);
      await mkdir(join(root, runId), { recursive: true, mode: 0o700 });
      return join(root, runId);
    } catch (error) {
      why = messageOf(error);
    }
  }
  throw new UserError(
    `There is no place for workspaces. ${why}. Set XDG_CACHE_HOME to a writable folder outside the repository.`,
  );
}

/** The real path that `path` has, or will have once it is made. */
function futureRealPath(path: string): Promise<string> {
  return realpath(path).catch(async () => join(await futureRealPath(dirname(path)), basename(path)));
}

interface RemoveOptions {
  clone: Place;
  stateDir: string;
  env: Environment;
  /** Must be true of every run that is under way. */
  isKept: (runId: string) => boolean;
}

/** Also trims the cache of preparations. */
export async function removeOldWorkspaces({ clone, stateDir, env, isKept }: RemoveOptions): Promise<void> {
  for (const root of await workspaceRoots(clone, env)) {
    if (!(await isOwnFolder(root))) continue;
    for (const runId of await readdir(root)) {
      if (isKept(runId)) continue;
      const runDir = join(root, runId);
      for (const temp of await tempRootsOf(runDir, env)) if (await isOwnFolder(temp)) await removeFolder(temp, env);
      await removeFolder(runDir, env);
    }
  }
  await pruneBuildCache(buildCacheDir(stateDir), env);
}
