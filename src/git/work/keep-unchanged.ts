import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { type BytePath, hostPath } from './byte-paths.js';
import type { WorkStore } from './open-work-store.js';
import { type Entry, diffTrees, editTree, isRegular } from './trees.js';

/** Git converts line endings whenever it reads a file. This undoes that for files whose bytes are as they were. */
export async function keepUnchanged(store: WorkStore, root: string, old: string, tree: string): Promise<string> {
  const edits = new Map<BytePath, Entry>();
  for (const [path, { before, after }] of await diffTrees(store, old, tree)) {
    if (!isRegular(before) || !isRegular(after) || before.id === after.id) continue;
    const bytes = await readFile(hostPath(root, path)).catch(() => null);
    const id = bytes && createHash(store.objectFormat).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    if (id === before.id) edits.set(path, { mode: after.mode, id });
  }
  return editTree(store, tree, edits);
}
