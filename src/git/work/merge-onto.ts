import { mergeWork } from './merge-work.js';
import type { WorkStore } from './open-work-store.js';

export type Merged = { commits: Map<string, string> } | { conflicts: string[] };

/** Merges `tip` into each of `commits`, or names every file in which one of them conflicts with it. */
export async function mergeOnto(store: WorkStore, tip: string, commits: readonly string[]): Promise<Merged> {
  const merged = new Map<string, string>();
  const conflicts = new Set<string>();
  for (const commit of commits) {
    const merge = await mergeWork(store, commit, tip, 'Merge the base branch');
    if ('commit' in merge) merged.set(commit, merge.commit);
    else for (const path of merge.conflicts) conflicts.add(path);
  }
  return merged.size < commits.length ? { conflicts: [...conflicts] } : { commits: merged };
}
