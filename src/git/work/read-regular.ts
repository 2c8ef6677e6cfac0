import { constants } from 'node:fs';
import { open, realpath } from 'node:fs/promises';
import { type BytePath, hostPath } from './byte-paths.js';

/**
 * Null unless `path` is a plain file of at most `mostBytes`, with no link on the way to it. A step may still be running,
 * and may have put a pipe in the file's place, or a link in that of its folder.
 */
export async function readRegular(
  root: string,
  path: BytePath,
  mostBytes: number,
): Promise<{ mode: string; bytes: Buffer } | null> {
  const name = hostPath(root, path);
  const file = await open(name, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  if (file === null) return null;
  try {
    const opened = process.platform === 'linux' ? `/proc/self/fd/${file.fd}` : name;
    const [stats, top, real] = await Promise.all([
      file.stat(),
      realpath(root, 'latin1'),
      realpath(opened, 'latin1').catch(() => null),
    ]);
    if (!stats.isFile() || stats.size > mostBytes || real !== `${top}/${path}`) return null;
    return { mode: stats.mode & 0o100 ? '100755' : '100644', bytes: await file.readFile() };
  } finally {
    await file.close();
  }
}
