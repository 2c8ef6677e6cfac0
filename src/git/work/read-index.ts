import { readFile } from 'node:fs/promises';
import { GitError } from '../git.js';
import type { BytePath } from './byte-paths.js';
import type { Stamp } from './stamps.js';

export interface IndexEntry extends Stamp {
  path: BytePath;
  submodule: boolean;
}

/** Offsets in an entry of version 2, from gitformat-index(5). */
const AT = { seconds: 0, nanoseconds: 4, inode: 20, mode: 24, size: 36, id: 40 };

/** Reads an index that the runner's git has just written. It has the times of every file, which saves a walk. */
export async function readIndex(file: string, idBytes: number): Promise<IndexEntry[]> {
  const bytes = await readFile(file);
  if (bytes.toString('latin1', 0, 8) !== 'DIRC\0\0\0\x02')
    throw new GitError('read-tree', 'its index is not version 2');
  const entries: IndexEntry[] = [];
  for (let at = 12, left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = at + AT.id + idBytes + 2;
    const end = bytes.indexOf(0, start);
    entries.push({
      path: bytes.toString('latin1', start, end),
      submodule: bytes.readUInt32BE(at + AT.mode) === 0o160000,
      ctimeMs: bytes.readUInt32BE(at + AT.seconds) * 1e3 + bytes.readUInt32BE(at + AT.nanoseconds) / 1e6,
      ino: bytes.readUInt32BE(at + AT.inode),
      size: bytes.readUInt32BE(at + AT.size),
    });
    at += (end - at + 8) & ~7;
  }
  return entries;
}
