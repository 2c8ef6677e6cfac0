import type { Environment } from '../../system/environment.js';
import { runProcess } from '../../system/run-process.js';

/**
 * Removes a folder if it can; what is left goes when old workspaces do. `fs.rm` would queue thousands of calls ahead
 * of the runner's own, and stop at a read-only folder such as Go's module cache.
 */
export async function removeFolder(path: string, env: Environment): Promise<void> {
  const script = 'rm -rf -- "$1" || { chmod -R u+rwX -- "$1"; rm -rf -- "$1"; }';
  await runProcess('/bin/sh', ['-c', script, 'sh', path], { env: { PATH: env.PATH }, cwd: '/' }).catch(() => null);
}
