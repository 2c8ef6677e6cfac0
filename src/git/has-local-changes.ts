import type { Clone } from './find-clone.js';

/** Whether a tracked file differs from `HEAD`. */
export async function hasLocalChanges({ git, workTree }: Clone): Promise<boolean> {
  if (workTree === null) return false;
  const status = ['status', '--porcelain', '--untracked-files=no', '--ignore-submodules'];
  return (await git.run(status, { maxBytes: 1 })).stdout.length > 0;
}
