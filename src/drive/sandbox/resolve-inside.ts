import { lstat, realpath } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { codeOf, messageOf } from '../../system/errors.js';
import { StepFailure } from '../step-failure.js';
import { isWithin } from './is-within.js';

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
