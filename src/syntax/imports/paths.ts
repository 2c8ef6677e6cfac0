import { posix } from 'node:path';

/** The root is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The name up to its first dot, a leading one aside. */
export function stemOf(path: string): string {
  return nameOf(path).replace(/(?<=.)\..*/s, '');
}

export function join(...parts: string[]): string {
  return posix.join('.', ...parts).replace(/^\.\/?$|\/$/, '');
}

/** The folders that hold a path, nearest first. */
export function foldersUp(path: string): string[] {
  const folder = folderOf(path);
  return folder === '' ? [''] : [folder, ...foldersUp(folder)];
}

/** `a`, `a.b` and `a.b.c`. */
export function prefixesOf(parts: readonly string[], separator: string): string[] {
  return parts.map((_, i) => parts.slice(0, i + 1).join(separator));
}
