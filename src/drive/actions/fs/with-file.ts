import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { followInside } from '../../../sandbox/paths.js';
import { StepFailure } from '../../../sandbox/step-failure.js';
import { codeOf } from '../../../system/errors.js';
import { withPinnedFolder } from './with-pinned-folder.js';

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
