import { decodeText, splitLines } from '../../system/index.js';
import { fetchBlobs } from '../remote/fetch.js';
import type { Repository } from '../repository.js';
import { isTextPath } from './file-kinds.js';
import { MAX_FILE_BYTES, readBlobs } from './read-blobs.js';

export const SYMLINK = '120000';
export const SUBMODULE = '160000';
export const EXECUTABLE = '100755';

interface TreeEntry {
  mode: string;
  oid: string;
}

/** Every file of a commit, by path. */
export type Tree = ReadonlyMap<string, TreeEntry>;

/** A file's lines, or why there are none. A symbolic link's one line is its target: no link is followed. */
export type FileText = readonly string[] | 'absent' | 'binary' | 'submodule' | 'too large' | 'missing';

const TREES_KEPT = 4;
const recent = new WeakMap<Repository, Map<string, Promise<Tree>>>();

/** `commit` is a full id. The trees that were read last are remembered. */
export function readTree(repo: Repository, commit: string): Promise<Tree> {
  const trees = recent.get(repo) ?? new Map<string, Promise<Tree>>();
  const tree = trees.get(commit) ?? listTree(repo, commit);
  trees.delete(commit);
  recent.set(repo, trees.set(commit, tree));
  for (const stale of [...trees.keys()].slice(0, -TREES_KEPT)) trees.delete(stale);
  return tree;
}

export async function readFiles(
  repo: Repository,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, FileText>> {
  const tree = await readTree(repo, commit);
  const entries = paths.flatMap((path) => tree.get(path) ?? []).filter(({ mode }) => mode !== SUBMODULE);
  const blobs = await readBlobs(
    repo,
    entries.map(({ oid }) => oid),
  );
  const textOf = (path: string): FileText => {
    const entry = tree.get(path);
    if (entry === undefined) return 'absent';
    const blob = blobs.get(entry.oid) ?? 'submodule';
    if (blob === 'missing') repo.unavailable.add(path);
    if (typeof blob === 'string') return blob;
    const decoded = decodeText(blob, isTextPath(path) || entry.mode === EXECUTABLE);
    return decoded ? splitLines(decoded.text) : 'binary';
  };
  return new Map(paths.map((path) => [path, textOf(path)]));
}

export async function readFile(repo: Repository, commit: string, path: string): Promise<FileText> {
  return (await readFiles(repo, commit, [path])).get(path) ?? 'absent';
}

async function listTree(repo: Repository, commit: string): Promise<Tree> {
  const tree = new Map<string, TreeEntry>();
  for (const line of (await repo.git.text(['ls-tree', '-r', '-z', commit])).split('\0')) {
    const tab = line.indexOf('\t');
    if (tab > 0)
      tree.set(line.slice(tab + 1), { mode: line.slice(0, 6), oid: line.slice(line.indexOf(' ', 7) + 1, tab) });
  }
  return tree;
}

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
