import { randomBytes } from 'node:crypto';
import { unlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hostPath } from '../../git/work/byte-paths.js';
import { walkFolder } from '../../git/work/file-stamps.js';
import { isOwnFolder } from '../../sandbox/workspace-folders.js';
import type { PreparationLayer, PreparationRecord, Workspace } from '../../sandbox/workspace.js';
import { writeAtomic } from '../../system/write-atomic.js';

/** What a resume has to know of the shared workspace. It is first written once the checkout is whole. */
export interface SharedRecord {
  folder: string;
  layer: PreparationLayer;
  done: [string, PreparationRecord][];
}

export const RECORD_FILE = 'shared.json';

export async function readSharedRecord(runDir: string): Promise<SharedRecord | null> {
  try {
    return JSON.parse(await readFile(join(runDir, RECORD_FILE), 'utf8')) as SharedRecord;
  } catch {
    return null;
  }
}

export function writeSharedRecord(runDir: string, { dir, layer, done }: Workspace): Promise<void> {
  const record: SharedRecord = { folder: basename(dir), layer, done: [...done] };
  return writeAtomic(join(runDir, RECORD_FILE), JSON.stringify(record));
}

/** Never used twice, because the git of a runner that was killed may still be writing to the last one. */
export function newFolderName(): string {
  return randomBytes(4).toString('hex');
}

export async function isWhole({ root, buildDir }: Workspace): Promise<boolean> {
  return (await Promise.all([root, join(root, '.git'), buildDir].map(isOwnFolder))).every(Boolean);
}

/** A step that was killed inside git leaves locks that would fail the next step's git. */
export function removeGitLocks({ root }: Workspace): void {
  walkFolder(root, '.git', (path, stats) => {
    if (path.endsWith('.lock') && !stats.isDirectory()) unlinkSync(hostPath(root, path));
    return path !== '.git/objects';
  });
}
