import type { BytePath } from './byte-paths.js';
import type { WorkStore } from './open-work-store.js';
import { readRegular } from './read-regular.js';
import { type Entry, diffTrees, editTree, isRegular } from './trees.js';
import { objectId } from './write-object.js';

/** The most that Node reads at once. */
const MOST_BYTES = 2 ** 31 - 1;

/** Git converts line endings whenever it reads a file. This undoes that for files whose bytes are as they were. */
export async function keepUnchanged(store: WorkStore, root: string, old: string, tree: string): Promise<string> {
  const edits = new Map<BytePath, Entry>();
  for (const [path, { before, after }] of await diffTrees(store, old, tree)) {
    if (!isRegular(before) || !isRegular(after) || before.id === after.id) continue;
    const file = await readRegular(root, path, MOST_BYTES);
    const id = file && objectId(store.objectFormat, 'blob', file.bytes);
    if (id === before.id) edits.set(path, { mode: after.mode, id });
  }
  return editTree(store, tree, edits);
}
