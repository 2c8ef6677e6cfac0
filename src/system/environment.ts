import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';

/** Environment variables. Entry points read `process.env` and pass it down; nothing else does. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** CI gives a missing secret as an empty string, and a pasted one often ends in a newline. */
export function setting(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

/** Without the relative entries, which would mean whatever folder a step is in. */
export function pathFolders(env: Environment): string[] {
  const entries = (env.PATH ?? '/usr/local/bin:/usr/bin:/bin').split(delimiter);
  return [...new Set(entries.filter((entry) => isAbsolute(entry)).map((entry) => resolve(entry)))];
}

export function findProgram(name: string, env: Environment): string | undefined {
  return findProgramIn(name, pathFolders(env));
}

/** The path of the first executable file of that name. */
export function findProgramIn(name: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name)).find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
