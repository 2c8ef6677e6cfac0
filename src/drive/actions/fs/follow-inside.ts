import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import { codeOf } from '../../../system/errors.js';
import { resolveInside } from '../../sandbox/resolve-inside.js';

/** Like `resolveInside`, and a link at the path's end is resolved too. */
export async function followInside(root: string, path: string): Promise<string> {
  const named = await resolveInside(root, path);
  const real = await realpath(named).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR' ? named : Promise.reject(error),
  );
  // A step that runs meanwhile may have changed a link, so what was found is checked too.
  return real === named ? real : resolveInside(root, relative(await realpath(root), real));
}
