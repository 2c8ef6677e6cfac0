import type { ChangeMeter } from './change-limits.js';
import type { ChangedFile } from './change.js';
import { describeFile } from './describe-file.js';
import { fetchBlobs } from './fetch.js';
import { type ChangeEntry, blobsOf } from './list-changes.js';
import type { Repository } from './open-repository.js';
import { type Blob, blobReader } from './read-blobs.js';

/** May skip a file for what it holds, so that its lines are neither kept nor counted. */
export type Sift = (file: ChangedFile) => ChangedFile;

/** Decodes each file as its bytes arrive, so that images and archives are never held together. There are no hunks yet. */
export async function readContents(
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
