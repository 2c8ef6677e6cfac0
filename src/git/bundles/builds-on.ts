import type { Clone } from '../find-clone.js';

export async function buildsOn({ git }: Clone, commit: string, ancestor: string): Promise<boolean> {
  if (commit === ancestor) return true;
  return (await git.run(['merge-base', '--is-ancestor', ancestor, commit], { allow: [1] })).code === 0;
}
