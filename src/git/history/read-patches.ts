import pLimit from 'p-limit';
import { fetchBlobs } from '../fetch.js';
import { GitError } from '../git.js';
import type { Repository } from '../open-repository.js';
import { MAX_FILE_BYTES } from '../read-blobs.js';
import { openCache } from './cache.js';
import { type Patch, patchReader } from './patch-reader.js';
import type { Edit } from './read-edits.js';
import type { PastCommit } from './recent-history.js';

export interface PastEdit {
  commit: PastCommit;
  edit: Edit;
}

const CACHE = { name: 'patches', version: 1 };
const OPEN_FILES = 16;
const DIFF = ['diff-tree', '--stdin', '-r', '--root', '--no-renames', '--patch', '--unified=1', '--full-index'];

/** What these edits did, from one process. An edit whose content cannot be had is left out. */
export async function readPatches(repo: Repository, wanted: readonly PastEdit[]): Promise<Map<Edit, Patch>> {
  // One entry holds the patches of a path, so the cache grows with the files and not with the commits.
  const cache = openCache<[string, Patch][]>(repo, CACHE);
  const kept = await pLimit(OPEN_FILES).map(pathsOf(wanted), (path) => cache.read(path));
  const known = new Map(kept.flatMap((entries) => entries ?? []));
  const unknown = wanted.filter(({ edit }) => !known.has(keyOf(edit)));
  if (unknown.length > 0) {
    for (const [key, patch] of await diffAvailable(repo, unknown)) known.set(key, patch);
    await pLimit(OPEN_FILES).map(pathsOf(unknown), (path) => {
      const keys = new Set(wanted.flatMap(({ edit }) => (edit.path === path ? keyOf(edit) : [])));
      return cache.write(
        path,
        [...known].filter(([key]) => keys.has(key)),
      );
    });
  }
  const patches = new Map<Edit, Patch>();
  for (const { edit } of wanted) {
    const patch = known.get(keyOf(edit));
    if (patch) patches.set(edit, patch);
  }
  return patches;
}

async function diffAvailable(repo: Repository, edits: readonly PastEdit[]): Promise<Map<string, Patch>> {
  // Git compares each of the paths in each of the commits, wanted or not.
  const paths = new Set(pathsOf(edits));
  const blobsOf = ({ commit }: PastEdit): string[] =>
    commit.edits
      .filter(({ path }) => paths.has(path))
      .flatMap(({ oldOid, newOid }) => [oldOid ?? [], newOid ?? []].flat());
  const oids = [...new Set(edits.flatMap(blobsOf))];
  await fetchBlobs(repo, oids);
  try {
    return await diff(repo, edits);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const listed = await repo.git.text(['cat-file', '--batch-check'], { input: `${oids.join('\n')}\n` });
    const missing = new Set(listed.match(/^\w+(?= missing$)/gm));
    return diff(
      repo,
      edits.filter((each) => !blobsOf(each).some((oid) => missing.has(oid))),
    );
  }
}

async function diff(repo: Repository, edits: readonly PastEdit[]): Promise<Map<string, Patch>> {
  // Git prints no lines for a binary file or a changed mode.
  const patches = new Map(edits.map(({ edit }): [string, Patch] => [keyOf(edit), []]));
  if (edits.length === 0) return patches;
  const input = [...new Set(edits.map(({ commit }) => `${commit.sha}\n`))].join('');
  await repo.git
    .configured([['core.bigFileThreshold', String(MAX_FILE_BYTES)]])
    .run([...DIFF, '--', ...pathsOf(edits)], { input, onData: patchReader(patches) });
  return patches;
}

function pathsOf(edits: readonly PastEdit[]): string[] {
  return [...new Set(edits.map(({ edit }) => edit.path))];
}

function keyOf({ oldOid, newOid }: Edit): string {
  return `${oldOid ?? ''}..${newOid ?? ''}`;
}
