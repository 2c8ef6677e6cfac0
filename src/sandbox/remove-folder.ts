import { type Environment, runProcess } from '../system/index.js';

/**
 * Removes one or more folders, and ignores a failure: what is left is removed later, with old workspaces. `fs.rm` would
 * queue thousands of calls ahead of the runner's own, and stop at a read-only folder such as Go's module cache.
 */
export async function removeFolder(path: string | readonly string[], env: Environment): Promise<void> {
  const script = 'for path; do rm -rf -- "$path" || { chmod -R u+rwX -- "$path"; rm -rf -- "$path"; }; done';
  const args = ['-c', script, 'sh', ...[path].flat()];
  await runProcess('/bin/sh', args, { env: { PATH: env.PATH }, cwd: '/' }).catch(() => null);
}
