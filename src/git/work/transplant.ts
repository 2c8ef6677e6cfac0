import { type BytePath, foldersOf, fromBytePath } from './byte-paths.js';
import { type LineEdit, combineEdits } from './combine-edits.js';
import type { WorkStore } from './open-work-store.js';
import { type Difference, type Entry, diffTrees, editTree, isRegular } from './trees.js';

export type Transplanted = { tree: string } | { conflicts: string[] };

/** Makes the change from tree `from` to tree `to` in `tree`, which descends from `from` and whose own edits stand. */
export async function transplant(store: WorkStore, from: string, to: string, tree: string): Promise<Transplanted> {
  if (from === to) return { tree };
  if (from === tree) return { tree: to };
  const [changes, own] = await Promise.all([diffTrees(store, from, to), diffTrees(store, from, tree)]);
  const added = new Set([...own].flatMap(([path, { after }]) => (after ? [path] : [])));
  const addedFolders = new Set([...added].flatMap(foldersOf));
  const edits = new Map<BytePath, Entry | null>();
  const conflicts: string[] = [];
  for (const [path, change] of changes) {
    // A file cannot come back where there now is a folder, or under what now is a file.
    if (addedFolders.has(path) || foldersOf(path).some((folder) => added.has(folder))) continue;
    const edited = own.get(path);
    const entry = edited ? await combineEntries(store, change, edited.after) : change.after;
    if (entry === 'conflict') conflicts.push(fromBytePath(path));
    else edits.set(path, entry);
  }
  return conflicts.length > 0 ? { conflicts } : { tree: await editTree(store, tree, edits) };
}

async function combineEntries(
  store: WorkStore,
  { before, after }: Difference,
  own: Entry | null,
): Promise<Entry | null | 'conflict'> {
  if (!isRegular(own) || !isRegular(before) || (after !== null && !isRegular(after))) return own;
  if (own.id === before.id) return after && { mode: own.mode === before.mode ? after.mode : own.mode, id: after.id };
  const mode = after !== null && own.mode === before.mode ? after.mode : own.mode;
  if (after?.id === before.id || after?.id === own.id) return { mode, id: own.id };

  const otherId = after?.id ?? (await writeBlob(store, []));
  const [base = [], mine = [], other = []] = await Promise.all(
    [before.id, own.id, otherId].map((id) => readLines(store, id)),
  );
  // A binary file has no lines to tell apart.
  if ([base, mine, other].some((lines) => lines.some((line) => line.includes('\0')))) return { mode, id: own.id };
  const [ownEdits, otherEdits] = await Promise.all([
    readEdits(store, before.id, own.id, mine),
    readEdits(store, before.id, otherId, other),
  ]);
  const lines = combineEdits(base, ownEdits, otherEdits);
  return lines === null ? 'conflict' : { mode, id: await writeBlob(store, lines) };
}

async function readLines({ git }: WorkStore, id: string): Promise<string[]> {
  return (await git.run(['cat-file', 'blob', id])).stdout.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function writeBlob(store: WorkStore, lines: readonly string[]): Promise<string> {
  return store.write('blob', Buffer.from(lines.join(''), 'latin1'));
}

async function readEdits({ git }: WorkStore, from: string, to: string, lines: string[]): Promise<LineEdit[]> {
  const patch = await git.text(['diff', '--text', '--unified=0', from, to]);
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(([, at, cut = 1, put, count = 1]) => {
    const start = Number(at) - (Number(cut) === 0 ? 0 : 1);
    const first = Math.max(0, Number(put) - 1);
    return { start, end: start + Number(cut), lines: lines.slice(first, first + Number(count)) };
  });
}
