import { UserError } from '../../system/errors.js';
import { GitError } from '../git.js';
import type { WorkStore } from './open-work-store.js';

export type Merge = { commit: string } | { conflicts: string[] };

const USAGE = 129;

/** Merges two commits with no work tree. When one holds the other, that one is the result. */
export async function mergeWork(store: WorkStore, onto: string, commit: string, message: string): Promise<Merge> {
  if (onto === commit || store.madeOn(commit, onto)) return { commit };
  if (store.madeOn(onto, commit)) return { commit: onto };
  const base = await store.git.text(['merge-base', onto, commit]);
  if (base === onto) return { commit };
  if (base === commit) return { commit: onto };

  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', onto, commit];
  const { code, stdout, stderr } = await store.git.run(args, { allow: [1, USAGE] });
  if (code === USAGE) {
    throw new UserError(
      'Merging the work of parallel steps takes git 2.38 or later. Install that, or use `workspace: shared`.',
    );
  }
  const [tree, ...conflicts] = stdout.toString().split('\0').slice(0, -1);
  if (tree === undefined) throw new GitError('merge-tree', stderr.trim());
  return code === 0 ? { commit: await store.commit(tree, [onto, commit], message) } : { conflicts };
}
