import { randomUUID } from 'node:crypto';
import { lstat, rename } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { type Shell, StepFailure, followInside } from '../../../../sandbox/index.js';
import { outputOf } from '../engine.js';
import type { ComposeProject } from './judge-compose.js';

/**
 * What the engine may mount for each path of the workspace that the project names and that exists. A step could swap a
 * path for a link between a check and the mount, so the engine gets a copy in `folder`, where no sandbox can write. The
 * workspace itself cannot be swapped.
 */
export async function copyMounts(
  { services }: ComposeProject,
  { shell, folder, signal }: { shell: Shell; folder: string; signal: AbortSignal },
): Promise<Map<string, string>> {
  const mounts = new Map<string, string>();
  for (const { type, source = '' } of Object.values(services).flatMap(({ volumes }) => volumes)) {
    if (type !== 'bind' || mounts.has(source)) continue;
    const path = relative(shell.workspace, source);
    if (path === '') {
      mounts.set(source, shell.workspace);
      continue;
    }
    const real = await followInside(shell.workspace, path);
    if ((await lstat(real).catch(() => null)) === null) continue;
    const [copy, kept] = [join(shell.scratchDir, randomUUID()), join(folder, `mount-${mounts.size}`)];
    outputOf(await shell.exec(['/bin/cp', '-Rp', '--', real, copy], { signal }), `Copying ${path}`);
    await rename(copy, kept);
    const entry = await lstat(kept);
    if (!entry.isFile() && !entry.isDirectory())
      throw new StepFailure(`${path} cannot be mounted: it is neither a file nor a folder.`);
    mounts.set(source, kept);
  }
  return mounts;
}
