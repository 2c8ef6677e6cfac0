import { createHash } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../system/index.js';
import { isOwnFolder } from './paths.js';
import { removeFolder } from './remove-folder.js';

/**
 * A Unix socket's path may have about 100 bytes, and test tools make folders of their own under `$TMPDIR`. Under a parent
 * of this length, a sandbox's `$TMPDIR` has at most 30.
 */
const LONGEST_PARENT = '/private/tmp'.length;

/** Where the temporary folders of the run in `runDir` may be, in order of preference. */
export async function tempRootsOf(runDir: string, env: Environment): Promise<string[]> {
  const name = `rs-${createHash('sha256').update(runDir).digest('hex').slice(0, 8)}`;
  const given = [env.TMPDIR ?? '', '/tmp', '/var/tmp'].filter((path) => isAbsolute(path));
  const real = await Promise.all(given.map((path) => realpath(path).catch(() => [])));
  const parents = new Set(real.flat().filter((path) => Buffer.byteLength(path) <= LONGEST_PARENT));
  return [...parents].map((parent) => join(parent, name));
}

/** Makes an empty, private folder with a short path, for a run's temporary folders. Null if this machine has no place. */
export async function makeTempRoot(runDir: string, env: Environment): Promise<string | null> {
  for (const root of await tempRootsOf(runDir, env)) {
    // A runner that was killed left it.
    if (await isOwnFolder(root)) await removeFolder(root, env);
    const [made] = await Promise.allSettled([mkdir(root, { mode: 0o700 })]);
    if (made.status === 'fulfilled') return root;
  }
  return null;
}
