import { type ChangedFile, addedLines, basePath, removedLines } from '../../../git/change.js';
import { type CodeLine, codeLines } from './code-lines.js';
import { familyOf } from './family-of.js';

export interface CodeFile {
  path: string;
  lines: readonly CodeLine[];
  /** The numbers of the lines that the change writes. */
  added: ReadonlySet<number>;
  /** The lines as written, if the change edits the file. */
  text?: readonly string[];
}

/** As many lines as the shortest copy has, from `file.lines[start]` on. */
export interface NewBlock {
  file: CodeFile;
  start: number;
}

/** Of a block's lines, the share that must be logic, and of those, the share that must not have moved there. */
const LOGIC_SHARE = 0.5;
const FRESH_SHARE = 0.7;
const CHARACTERS_PER_LINE = 15;

export function codeFileOf(family: string, file: ChangedFile): CodeFile {
  const added = new Set(addedLines(file).map(({ number }) => number));
  return { path: file.path, lines: codeLines(family, file.after), added, text: file.after };
}

/** Every run of `size` lines that the change writes, and that is neither moved nor mere data. They overlap. */
export function newBlocks(files: readonly CodeFile[], removed: readonly string[], size: number): NewBlock[] {
  const growth = new Map<string, number>();
  const count = (key: string, by: number): unknown => growth.set(key, (growth.get(key) ?? 0) + by);
  for (const key of removed) count(key, -1);
  for (const { lines, added } of files) for (const { number, key } of lines) if (added.has(number)) count(key, 1);

  const isNew = ({ file, start }: NewBlock): boolean => {
    const lines = file.lines.slice(start, start + size);
    const logic = lines.filter(({ isLogic }) => isLogic);
    // The diff may pair a bracket of the new block with an old one, so only logic has to be added.
    if (lines.length < size || !logic.every(({ number }) => file.added.has(number))) return false;
    const fresh = logic.filter(({ key }) => (growth.get(key) ?? 0) > 0);
    return (
      new Set(logic.map(({ key }) => key)).size >= size * LOGIC_SHARE &&
      fresh.length >= logic.length * FRESH_SHARE &&
      lines.reduce((sum, { key }) => sum + key.length, 0) >= size * CHARACTERS_PER_LINE
    );
  };
  return files.flatMap((file) =>
    file.lines.flatMap(({ number }, start) =>
      file.added.has(number) && isNew({ file, start }) ? { file, start } : [],
    ),
  );
}

/** Code may move in from anywhere, a test or an example included. */
export function removedKeys(family: string, files: readonly ChangedFile[]): string[] {
  return files.flatMap((file) => {
    const removed = new Set(removedLines(file).map(({ number }) => number));
    if (removed.size === 0 || (familyOf(basePath(file), file.oldMode) ?? family) !== family) return [];
    return codeLines(family, file.before).flatMap(({ number, key }) => (removed.has(number) ? key : []));
  });
}
