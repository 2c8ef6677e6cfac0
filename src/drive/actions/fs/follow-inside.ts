import { realpath } from 'node:fs/promises';
import { codeOf } from '../../../system/errors.js';
import { resolveInside } from '../../sandbox/resolve-inside.js';

/** Like `resolveInside`, and a link at the path's end is resolved too. */
export async function followInside(root: string, path: string): Promise<string> {
  const named = await resolveInside(root, path);
  return realpath(named).catch((error: unknown) => (codeOf(error) === 'ENOENT' ? named : Promise.reject(error)));
}
