import type { Clone } from './find-clone.js';

/** Null for a detached HEAD. */
export async function currentBranch({ git }: Clone): Promise<string | null> {
  const ref = await git.text(['symbolic-ref', '--quiet', 'HEAD'], { allow: [1] });
  return /^refs\/heads\/(.+)$/.exec(ref)?.[1] ?? null;
}
