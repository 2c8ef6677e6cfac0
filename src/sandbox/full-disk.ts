import { statfs } from 'node:fs/promises';
import { OutsideFault, mebibytes, speaksOfFullDisk } from '../system/index.js';

/** With less room than this, nothing can be expected to work. */
const FULL = { bytes: 1024 ** 2, files: 16 };
/** A program that runs out of room often removes what it wrote, and so leaves some. */
const LOW = { bytes: 1024 ** 3, files: 100_000 };

/**
 * Rejects with an `OutsideFault` if a full disk explains a failure: the disk of one of `folders` is full, or it is low
 * and the failure says so. Words alone are not enough, because a failing test may print them.
 */
export async function blameFullDisk(folders: readonly string[], failure: string): Promise<void> {
  const least = speaksOfFullDisk(failure) ? LOW : FULL;
  for (const folder of folders) {
    const disk = await statfs(folder).catch(() => null);
    // Some file systems report no size, or no fixed number of files.
    if (disk === null || disk.blocks === 0) continue;
    const bytes = disk.bavail * disk.bsize;
    const lacksFiles = disk.files > 0 && disk.ffree < least.files;
    if (bytes >= least.bytes && !lacksFiles) continue;
    const room =
      bytes < least.bytes
        ? `less than ${mebibytes(bytes - (bytes % FULL.bytes) + FULL.bytes)}`
        : `${disk.ffree} more files`;
    throw new OutsideFault(`The disk is full: ${folder} has room for ${room}. Free some space.`);
  }
}
