import type { Clone } from '../find-clone.js';
import { keepCommit } from '../work/keep-commit.js';

/** Writes what `head` adds to `base`, under the name `ref`. They must differ: git makes no empty bundle. */
export async function writeBundle(
  clone: Clone,
  path: string,
  { base, head, ref }: { base: string; head: string; ref: string },
): Promise<void> {
  await keepCommit(clone, ref, head);
  await clone.git.run(['bundle', 'create', '--quiet', path, ref, `^${base}`]);
}
