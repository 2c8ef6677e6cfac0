import { constants, existsSync } from 'node:fs';
import { type FileHandle, mkdir, open, realpath } from 'node:fs/promises';
import { basename, dirname, relative } from 'node:path';
import { StepFailure } from '../../../sandbox/step-failure.js';
import { codeOf } from '../../../system/errors.js';

const FOLDER = constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW;
const DESCRIPTORS = '/proc/self/fd';

/**
 * Lends a name for `full`, a path that was resolved inside `root`. The name goes through an open folder, so a step that
 * runs meanwhile cannot turn it elsewhere with a link. Without /proc there is no isolation to keep, and it is `full`.
 */
export async function withPinnedFolder<Value>(
  root: string,
  full: string,
  { create }: { create: boolean },
  use: (name: string) => Promise<Value>,
): Promise<Value> {
  if (process.platform !== 'linux' || !existsSync(DESCRIPTORS)) {
    if (create) await mkdir(dirname(full), { recursive: true });
    return use(full);
  }
  const top = await realpath(root);
  const path = relative(top, full);
  let folder = await open(top, FOLDER);
  try {
    for (const segment of path.split('/').slice(0, -1)) {
      const [outer, name] = [folder, nameIn(folder, segment)];
      if (create) await mkdir(name).catch((error: unknown) => codeOf(error) === 'EEXIST' || Promise.reject(error));
      folder = await open(name, FOLDER);
      await outer.close();
    }
    return await use(nameIn(folder, basename(path) || '.'));
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT') throw new StepFailure(`${path} does not exist. Check the path.`);
    if (code === 'ENOTDIR') throw new StepFailure(`${path} needs a folder where there is none. Check the path.`);
    if (code && error instanceof Error) error.message = error.message.replace(nameIn(folder, basename(path)), path);
    throw error;
  } finally {
    await folder.close();
  }
}

function nameIn(folder: FileHandle, name: string): string {
  return `${DESCRIPTORS}/${folder.fd}/${name}`;
}
