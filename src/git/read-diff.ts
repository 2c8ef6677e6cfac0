import type { ChangedFile, Hunk } from './change.js';
import { describeFile, skippedFile } from './describe-file.js';
import { fitHunks } from './fit-hunks.js';
import { GitError } from './git.js';
import { type ChangeEntry, blobsOf, listChanges } from './list-changes.js';
import type { Repository } from './open-repository.js';
import { readBlobs } from './read-blobs.js';
import { diffLines, readHunks } from './read-hunks.js';

export interface DiffOptions {
  /** Limits the diff to these files and folders. */
  paths?: readonly string[];
  /** Names the files that are not to be read, with the reason for each. */
  skip?: (entries: readonly ChangeEntry[]) => Promise<ReadonlyMap<string, string>>;
}

/** The files that differ between two commits, with their decoded lines and hunks. */
export async function readDiff(
  repo: Repository,
  from: string,
  to: string,
  { paths, skip }: DiffOptions = {},
): Promise<ChangedFile[]> {
  const entries = await listChanges(repo, from, to, paths);
  if (entries.length === 0) return [];
  const skipped = await skip?.(entries);
  const [blobs, hunks] = await Promise.all([
    readBlobs(repo, entries.filter(({ path }) => !skipped?.has(path)).flatMap(blobsOf)),
    // One missing file stops git's whole patch; the others are then compared one by one.
    readHunks(repo, from, to, paths).catch((error: unknown) => {
      if (error instanceof GitError) return new Map<string, Hunk[]>();
      throw error;
    }),
  ]);

  const files: ChangedFile[] = [];
  for (const entry of entries) {
    const reason = skipped?.get(entry.path);
    const file = reason
      ? skippedFile(entry, reason)
      : describeFile(entry, blobs.get(entry.oldOid ?? ''), blobs.get(entry.newOid ?? ''));
    const stored = hunks.get(`${file.oldOid}..${file.newOid}`) ?? [];
    const found = evidentHunks(file) ?? fitHunks(stored, file.before, file.after);
    files.push({ ...file, hunks: found ?? (await diffLines(repo, file.before, file.after)) });
  }
  return files;
}

/** The hunks of a file that is all new, all gone, or the same; else null. */
function evidentHunks({ before, after }: ChangedFile): Hunk[] | null {
  if (before.length === after.length && before.every((line, i) => line === after[i])) return [];
  if (before.length > 0 && after.length > 0) return null;
  return [{ oldStart: 1, oldCount: before.length, newStart: 1, newCount: after.length }];
}
