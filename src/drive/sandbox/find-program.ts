import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../../system/environment.js';

/** Without the relative entries, which would mean whatever folder a step is in. */
export function pathFolders(env: Environment): string[] {
  const entries = (env.PATH ?? '/usr/local/bin:/usr/bin:/bin').split(delimiter);
  return [...new Set(entries.filter((entry) => isAbsolute(entry)).map((entry) => resolve(entry)))];
}

export function findProgram(name: string, env: Environment): string | undefined {
  return pathFolders(env)
    .map((folder) => join(folder, name))
    .find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
