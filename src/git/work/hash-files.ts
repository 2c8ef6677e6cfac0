import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { UserError } from '../../system/errors.js';
import type { Git } from '../git.js';
import { type BytePath, hostPath, joinRecords } from './byte-paths.js';
import type { WorkStore } from './open-work-store.js';
import { type Entry, diffTrees, editTree, isRegular, withTreeIndex } from './trees.js';

export interface Touched {
  written: BytePath[];
  removed: BytePath[];
}

/** `tree`, with the files that were touched as they now are in `git.cwd`. */
export function hashFiles(store: WorkStore, git: Git, tree: string, { written, removed }: Touched): Promise<string> {
  return withTreeIndex(store, git, tree, async (indexed) => {
    const update = async (flags: string[], paths: BytePath[]): Promise<void> => {
      if (paths.length === 0) return;
      const { stderr } = await indexed.run(['update-index', ...flags, '-z', '--stdin'], { input: joinRecords(paths) });
      const refused = /^Ignoring path (.*)/m.exec(stderr)?.[1];
      if (refused !== undefined) throw new UserError(`Git cannot hold a file named ${refused}. Rename or ignore it.`);
    };
    await update(['--force-remove'], removed);
    await update(['--add', '--remove', '--replace'], written);
    return indexed.text(['write-tree', '--missing-ok']);
  });
}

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
