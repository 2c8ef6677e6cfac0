import type { Git } from '../git.js';

export async function buildsOn({ git }: { git: Git }, commit: string, ancestor: string): Promise<boolean> {
  if (commit === ancestor) return true;
  return (await git.run(['merge-base', '--is-ancestor', ancestor, commit], { allow: [1] })).code === 0;
}
