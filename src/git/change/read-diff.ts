import { GitError } from '../git.js';
import { type Blob, blobReader } from '../objects/read-blobs.js';
import { fetchBlobs } from '../remote/fetch.js';
import type { Repository } from '../repository.js';
import { ChangeMeter, changeLimit } from './change-limits.js';
import type { ChangedFile, Hunk } from './change.js';
import { describeFile, skippedFile } from './describe-file.js';
import { type ChangeEntry, blobsOf, listChanges } from './list-changes.js';
import { diffLines, fitHunks, readHunks } from './read-hunks.js';

interface DiffOptions {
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

/** May skip a file for what it holds, so that its lines are neither kept nor counted. */
type Sift = (file: ChangedFile) => ChangedFile;

/** Decodes each file as its bytes arrive, so that images and archives are never held together. There are no hunks yet. */
async function readContents(
  repo: Repository,
  entries: readonly ChangeEntry[],
  meter: ChangeMeter,
  sift: Sift = (file) => file,
): Promise<Map<ChangeEntry, ChangedFile>> {
  const files = new Map<ChangeEntry, ChangedFile>();
  const arrived = new Map<string | null, Blob>();
  const describe = (entry: ChangeEntry): void => {
    const file = sift(describeFile(entry, arrived.get(entry.oldOid), arrived.get(entry.newOid)));
    const sizeOf = (oid: string | null, lines: readonly string[]): number =>
      lines.length === 0 ? 0 : (arrived.get(oid)?.length ?? 0);
    const bytes = sizeOf(entry.oldOid, file.before) + sizeOf(entry.newOid, file.after);
    meter.add(entry.path, bytes, file.before.length + file.after.length);
    files.set(entry, file);
    arrived.clear();
  };

  for (const entry of entries) if (blobsOf(entry).length === 0) describe(entry);
  const requests = entries.flatMap((entry) =>
    blobsOf(entry).map((oid, i, all) => ({ oid, completes: i === all.length - 1 ? entry : null })),
  );
  if (requests.length === 0) return files;
  const oids = requests.map(({ oid }) => oid);
  await fetchBlobs(repo, [...new Set(oids)]);
  let next = 0;
  await repo.git.run(['cat-file', '--batch', '--buffer'], {
    input: `${oids.join('\n')}\n`,
    onData: blobReader((oid, blob) => {
      arrived.set(oid, blob);
      const entry = requests[next++]?.completes;
      if (entry) describe(entry);
    }),
  });
  return files;
}
