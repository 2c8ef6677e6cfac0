import { constants, existsSync } from 'node:fs';
import { type FileHandle, mkdir, open, realpath } from 'node:fs/promises';
import { basename, dirname, relative } from 'node:path';
import { StepFailure, followInside } from '../../../sandbox/index.js';
import { codeOf } from '../../../system/index.js';

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = constants;
const FLAGS = {
  read: O_RDONLY,
  edit: O_RDWR,
  write: O_WRONLY | O_CREAT | O_TRUNC,
  append: O_WRONLY | O_CREAT | O_APPEND,
};

/** Opens a plain file in a folder that a step controls, where a name may be a link, or a pipe that never answers. */
export async function withFile<Value>(
  root: string,
  path: string,
  purpose: keyof typeof FLAGS,
  use: (file: FileHandle) => Promise<Value>,
): Promise<Value> {
  const full = await followInside(root, path);
  const notPlain = new StepFailure(`${path} is not a plain file. Name a file.`);
  const flags = FLAGS[purpose] | O_NOFOLLOW | O_NONBLOCK;
  const create = (flags & O_CREAT) !== 0;
  const file = await withPinnedFolder(root, full, { create }, (name) => open(name, flags)).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') throw new StepFailure(`${path} does not exist. Check the path.`);
    throw ['EISDIR', 'ENXIO', 'ELOOP'].includes(codeOf(error) ?? '') ? notPlain : error;
  });
  try {
    if (!(await file.stat()).isFile()) throw notPlain;
    return await use(file);
  } finally {
    await file.close();
  }
}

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
