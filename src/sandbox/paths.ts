import { realpathSync } from 'node:fs';
import { lstat, realpath } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { codeOf, messageOf } from '../system/index.js';
import { StepFailure } from './step-failure.js';

/**
 * The host's path for `path` in a folder that a step controls. It need not exist. Links among its folders are resolved;
 * a link at its end is checked and left, so that it can be moved as a link.
 */
export async function resolveInside(root: string, path: string): Promise<string> {
  const refusal = (why: string): StepFailure => new StepFailure(`The path ${JSON.stringify(path)} ${why}.`);
  const segments = path.split('/').filter((segment) => segment !== '' && segment !== '.');
  if (path.includes('\0')) throw refusal('holds a NUL character');
  if (isAbsolute(path)) throw refusal('is absolute. Write it relative to the workspace');
  if (segments.includes('..')) throw refusal('holds "..", which could lead outside the workspace. Write it without');
  if (segments.some(isGitFolder)) throw refusal('is in .git, which only git may use');

  const top = await realpath(root);
  let named = top;
  let real = top;
  for (const segment of segments) {
    named = join(real, segment);
    real = await follow(named).catch((error: unknown) => {
      const why = codeOf(error) === 'ENOENT' ? 'goes through a link that leads nowhere' : 'cannot be followed';
      throw refusal(`${why} (${codeOf(error) ?? messageOf(error)})`);
    });
    if (!isWithin(top, real)) throw refusal('goes through a link that leads outside the workspace');
    if (relative(top, real).split('/').some(isGitFolder)) throw refusal('goes through a link that leads into .git');
  }
  return named;
}

async function follow(path: string): Promise<string> {
  const entry = await lstat(path).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR' ? null : Promise.reject(error),
  );
  return entry?.isSymbolicLink() ? realpath(path) : path;
}

/** Some file systems ignore case, and characters of no width. */
function isGitFolder(segment: string): boolean {
  return segment.replace(/\p{Cf}/gu, '').toLowerCase() === '.git';
}

/** Like `resolveInside`, and a link at the path's end is resolved too. */
export async function followInside(root: string, path: string): Promise<string> {
  const named = await resolveInside(root, path);
  const real = await realpath(named).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR' ? named : Promise.reject(error),
  );
  // A step that runs meanwhile may have changed a link, so what was found is checked too.
  return real === named ? real : resolveInside(root, relative(await realpath(root), real));
}

/** Whether `path` is `folder` or lies under it. Both are absolute and normalised. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Whether it is a folder of this user, and not a link to one. */
export async function isOwnFolder(path: string): Promise<boolean> {
  const stats = await lstat(path).catch(() => null);
  return stats !== null && stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
}

/** Undefined if the path leads nowhere. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
