import type { Clone } from './find-clone.js';

/** `commit` if the clone's remote is known to have it, else its newest ancestor on that remote, else null. */
export async function publishedCommit({ git, origin }: Clone, commit: string): Promise<string | null> {
  if (origin === null || (await git.commit(commit)) === null) return null;
  const unpushed = await git.text(['rev-list', '--boundary', commit, '--not', `--remotes=${origin.name}`, '--']);
  return unpushed === '' ? git.commit(commit) : (/^-(\w+)$/m.exec(unpushed)?.[1] ?? null);
}
