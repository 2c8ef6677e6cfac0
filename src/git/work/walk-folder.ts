import { type Stats, lstatSync, readdirSync } from 'node:fs';
import { codeOf } from '../../system/index.js';
import { type BytePath, hostPath } from './byte-paths.js';

/**
 * Visits what is under `folder`, a folder before its content, and follows no link. It enters the folders for which
 * `visit` answers true. It is synchronous because that is several times faster on thousands of files.
 */
export function walkFolder(root: string, folder: BytePath, visit: (path: BytePath, stats: Stats) => boolean): void {
  for (const name of namesIn(root, folder)) {
    const path = folder === '' ? name : `${folder}/${name}`;
    const stats = lstatSync(hostPath(root, path), { throwIfNoEntry: false });
    if (stats && visit(path, stats) && stats.isDirectory()) walkFolder(root, path, visit);
  }
}

function namesIn(root: string, folder: BytePath): BytePath[] {
  try {
    return readdirSync(hostPath(root, folder), 'latin1');
  } catch (error) {
    // A step that is still running may have removed it.
    if (folder !== '' && (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR')) return [];
    throw error;
  }
}
