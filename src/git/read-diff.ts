import { ChangeMeter, changeLimit } from './change-limits.js';
import type { ChangedFile, Hunk } from './change.js';
import { skippedFile } from './describe-file.js';
import { fitHunks } from './fit-hunks.js';
import { GitError } from './git.js';
import { type ChangeEntry, listChanges } from './list-changes.js';
import type { Repository } from './open-repository.js';
import { type Sift, readContents } from './read-contents.js';
import { diffLines, readHunks } from './read-hunks.js';

export interface DiffOptions {
  /** Limits the diff to these files and folders. */
  paths?: readonly string[];
  /** Names the files that are not to be read, with the reason for each. */
  skip?: (entries: readonly ChangeEntry[]) => Promise<ReadonlyMap<string, string>>;
  sift?: Sift;
}

/** The files that differ between two commits, with their decoded lines and hunks. Throws `ChangeTooLarge`. */
export async function readDiff(
  repo: Repository,
  from: string,
  to: string,
  { paths, skip, sift }: DiffOptions = {},
): Promise<ChangedFile[]> {
  const entries = await listChanges(repo, from, to, paths, changeLimit('listedFiles'));
  if (entries.length === 0) return [];
  const skipped = await skip?.(entries);
  const wanted = entries.filter(({ path }) => !skipped?.has(path));
  const meter = new ChangeMeter(wanted.map(({ path }) => path));
  const pairs = new Set(wanted.map(({ oldOid, newOid }) => `${oldOid}..${newOid}`));
  const stop = new AbortController();
  const [contents, hunks] = await Promise.all([
    readContents(repo, wanted, meter, sift),
    // One missing file stops git's whole patch; the others are then compared one by one.
    readHunks({ ...repo, git: repo.git.until(stop.signal) }, from, to, paths, pairs).catch((error: unknown) => {
      if (error instanceof GitError) return new Map<string, Hunk[]>();
      throw error;
    }),
  ]).finally(() => stop.abort());

  const files: ChangedFile[] = [];
  for (const entry of entries) {
    const file = contents.get(entry) ?? skippedFile(entry, skipped?.get(entry.path) ?? 'missing');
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
