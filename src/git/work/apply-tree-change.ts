import { type BytePath, foldersOf, fromBytePath } from './byte-paths.js';
import { type FileDifference, type TreeFile, diffTrees, editTree, isRegular } from './trees.js';
import type { WorkStore } from './work-store.js';

type AppliedChange = { tree: string } | { conflicts: string[] };

/**
 * Applies the difference between the trees `from` and `to` to `tree`, which was made by editing `from`. Those edits are
 * kept. This is how what preparation did is taken out of a step's work, and put back.
 */
export async function applyTreeChange(
  store: WorkStore,
  from: string,
  to: string,
  tree: string,
): Promise<AppliedChange> {
  if (from === to) return { tree };
  if (from === tree) return { tree: to };
  const [changes, own] = await Promise.all([diffTrees(store, from, to), diffTrees(store, from, tree)]);
  const added = new Set([...own].flatMap(([path, { after }]) => (after ? [path] : [])));
  const addedFolders = new Set([...added].flatMap(foldersOf));
  const edits = new Map<BytePath, TreeFile | null>();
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
  { before, after }: FileDifference,
  own: TreeFile | null,
): Promise<TreeFile | null | 'conflict'> {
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
  return store.writeBlob(Buffer.from(lines.join(''), 'latin1'));
}

async function readEdits({ git }: WorkStore, from: string, to: string, lines: string[]): Promise<LineEdit[]> {
  const patch = await git.text(['diff', '--text', '--unified=0', from, to]);
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map(([, at, cut = 1, put, count = 1]) => {
    const start = Number(at) - (Number(cut) === 0 ? 0 : 1);
    const first = Math.max(0, Number(put) - 1);
    return { start, end: start + Number(cut), lines: lines.slice(first, first + Number(count)) };
  });
}

/** Puts `lines` in place of the lines from `start` up to `end`, counted from 0. */
interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

/**
 * Applies two sets of edits to one text. Unlike in git's merge, edits that only touch do not conflict. Where one of
 * `own` replaces all that one of `other` does, it stands. Null when they overlap in any other way.
 */
function combineEdits(base: readonly string[], own: LineEdit[], other: LineEdit[]): string[] | null {
  const kept = other.flatMap(byLine).filter((edit) => !own.some((mine) => covers(mine, edit)));
  if (kept.some((edit) => own.some((mine) => mine.start < edit.end && edit.start < mine.end))) return null;
  const parts: (readonly string[])[] = [];
  let done = 0;
  for (const { start, end, lines } of [...kept, ...own].sort((a, b) => a.start - b.start || a.end - b.end)) {
    parts.push(base.slice(done, start), lines);
    done = end;
  }
  const lines = [...parts, base.slice(done)].flat();
  return lines.map((line, i) => (i === lines.length - 1 || line.endsWith('\n') ? line : `${line}\n`));
}

function byLine(edit: LineEdit): LineEdit[] {
  if (edit.lines.length !== edit.end - edit.start) return [edit];
  return edit.lines.map((line, i) => ({ start: edit.start + i, end: edit.start + i + 1, lines: [line] }));
}

function covers(outer: LineEdit, inner: LineEdit): boolean {
  if (inner.start < inner.end) return outer.start <= inner.start && inner.end <= outer.end;
  const same = outer.start === inner.start && outer.end === inner.end && outer.lines.join('') === inner.lines.join('');
  return same || (outer.start < inner.start && inner.end < outer.end);
}
