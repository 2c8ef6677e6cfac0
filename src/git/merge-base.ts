import type { Repository } from './open-repository.js';

/** Null when the two commits have no ancestor in common. */
export async function mergeBase(repo: Repository, one: string, other: string): Promise<string | null> {
  return (await repo.git.text(['merge-base', one, other], { allow: [1] })) || null;
}
