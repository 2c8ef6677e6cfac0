import { fetchBlobs } from './fetch.js';
import type { Repository } from './open-repository.js';
import { MAX_FILE_BYTES } from './read-blobs.js';
import type { Tree } from './read-tree.js';

/** Splits the paths of `files` into lists that hold about `bytes` each. Files too large to read are left out. */
export async function batchBySize(repo: Repository, files: Tree, bytes: number): Promise<string[][]> {
  if (files.size === 0) return [];
  const oids = [...files.values()].map(({ oid }) => oid);
  await fetchBlobs(repo, oids);
  const listed = await repo.git.text(['cat-file', '--batch-check=%(objectsize)', '--buffer'], {
    input: `${oids.join('\n')}\n`,
  });
  const sizes = listed.split('\n');
  const batches: string[][] = [];
  let room = -1;
  for (const [i, path] of [...files.keys()].entries()) {
    // A missing file has no size. It stays in, so that the reader reports it.
    const size = Number(sizes[i]) || 0;
    if (size > MAX_FILE_BYTES) continue;
    if (size > room) {
      batches.push([]);
      room = bytes;
    }
    batches.at(-1)?.push(path);
    room -= size;
  }
  return batches;
}
