import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../git.js';
import type { Repository } from '../repository.js';
import { type BytePath, joinRecords, splitRecords } from './byte-paths.js';
import type { WorkStore } from './work-store.js';

export interface TreeFile {
  mode: string;
  id: string;
}

/** Null stands for no file. */
export interface FileDifference {
  before: TreeFile | null;
  after: TreeFile | null;
}

export function isRegular(entry: TreeFile | null): entry is TreeFile {
  return entry?.mode.startsWith('100') ?? false;
}

export async function listTree({ git }: WorkStore, tree: string): Promise<Map<BytePath, TreeFile>> {
  const entries = new Map<BytePath, TreeFile>();
  for (const record of splitRecords((await git.run(['ls-tree', '-r', '-z', tree])).stdout)) {
    const tab = record.indexOf('\t');
    const id = record.slice(record.lastIndexOf(' ', tab) + 1, tab);
    entries.set(record.slice(tab + 1), { mode: record.slice(0, 6), id });
  }
  return entries;
}

export async function diffTrees({ git }: WorkStore, from: string, to: string): Promise<Map<BytePath, FileDifference>> {
  const differences = new Map<BytePath, FileDifference>();
  if (from === to) return differences;
  const records = splitRecords((await git.run(['diff-tree', '-r', '-z', '--no-renames', from, to])).stdout);
  const entry = (mode = '', id = ''): TreeFile | null => (mode === '000000' ? null : { mode, id });
  for (let i = 0; i < records.length; i += 2) {
    const [oldMode, newMode, oldId, newId] = (records[i] ?? '').slice(1).split(' ');
    differences.set(records[i + 1] ?? '', { before: entry(oldMode, oldId), after: entry(newMode, newId) });
  }
  return differences;
}

/** The difference, as `git apply` takes it. */
export async function patchBetween({ git }: WorkStore, from: string, to: string): Promise<string> {
  const patch = await git.run(['diff-tree', '--patch', '--no-renames', from, to]);
  return patch.stdout.toString('utf8').replace(/^(diff --git|index) .*\n/gm, '');
}

/** `tree` with some entries replaced or removed. */
export async function editTree(store: WorkStore, tree: string, edits: Map<BytePath, TreeFile | null>): Promise<string> {
  if (edits.size === 0) return tree;
  const none = { mode: '0', id: '0'.repeat(tree.length) };
  const records = [...edits].map(([path, entry]) => `${(entry ?? none).mode} ${(entry ?? none).id}\t${path}`);
  return withTreeIndex(store, store.git, tree, async (git) => {
    await git.run(['update-index', '-z', '--index-info'], { input: joinRecords(records) });
    return git.text(['write-tree', '--missing-ok']);
  });
}

/** Lends `git` with a private index that holds `tree`. It has no file times, so git reads each file it is given. */
export async function withTreeIndex<T>(
  store: WorkStore,
  git: Git,
  tree: string,
  use: (git: Git) => Promise<T>,
): Promise<T> {
  const file = join(store.dir, `index-${randomUUID()}`);
  const indexed = git.with({ GIT_INDEX_FILE: file });
  try {
    await indexed.run(['read-tree', tree]);
    return await use(indexed);
  } finally {
    await rm(file, { force: true });
  }
}

/** The hash of all the files of a commit, with their modes. */
export function treeId({ git }: Repository, commit: string): Promise<string> {
  return git.text(['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`]);
}
