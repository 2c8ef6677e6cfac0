import { UserError } from '../../system/index.js';
import { type Git, GitError } from '../git.js';
import type { WorkStore } from './work-store.js';

type MergeResult = { commit: string } | { conflicts: string[] };

/** The exit code of a git that does not know `merge-tree --write-tree`. */
const USAGE = 129;

/** Merges two commits with no work tree. When one holds the other, that one is the result. */
export async function mergeWork(store: WorkStore, onto: string, commit: string, message: string): Promise<MergeResult> {
  if (onto === commit) return { commit };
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

/** Merges `tip` into each of `commits`, or names every file in which one of them conflicts with it. */
export async function mergeOnto(
  store: WorkStore,
  tip: string,
  commits: readonly string[],
): Promise<{ commits: Map<string, string> } | { conflicts: string[] }> {
  const merged = new Map<string, string>();
  const conflicts = new Set<string>();
  for (const commit of commits) {
    const merge = await mergeWork(store, commit, tip, 'Merge the base branch');
    if ('commit' in merge) merged.set(commit, merge.commit);
    else for (const path of merge.conflicts) conflicts.add(path);
  }
  return merged.size < commits.length ? { conflicts: [...conflicts] } : { commits: merged };
}

export async function buildsOn({ git }: { git: Git }, commit: string, ancestor: string): Promise<boolean> {
  if (commit === ancestor) return true;
  return (await git.run(['merge-base', '--is-ancestor', ancestor, commit], { allow: [1] })).code === 0;
}
