import {
  type ChangedFile,
  EXECUTABLE,
  addedLines,
  basePath,
  isCodePath,
  isLockFile,
  isTestPath,
  removedLines,
} from '../../../git/index.js';
import { nameOf } from '../../../system/index.js';
import { isHandWritten } from '../../own-code.js';
import { type CodeLine, codeLines } from './code-lines.js';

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

/** Files between which a block can be copied as it is. Scripts are pasted into YAML, so the two go together. */
const FAMILIES: readonly [family: string, paths: RegExp][] = [
  ['js', /\.([cm]?[jt]sx?|vue|svelte)$/i],
  ['c', /\.(c|h|cc|cpp|cxx|hh|hpp|cuh?|mm?)$/i],
  ['sh', /\.((ba|z|k)?sh|ya?ml)$/i],
  ['pl', /\.p[lm]$/i],
  ['cmake', /(\.cmake|CMakeLists\.txt)$/],
];

/** Each of these has to stand alone, or to stay as it was written. */
const COPIES_BY_DESIGN =
  /(^|\/)(\w+[-_])?(examples?|samples?|demos?|tutorials?|playgrounds?|templates?([-_][^/]*)?|bench(es|marks?)?|fuzz|locales?|i18n|l10n|translations?|migrations?|(__)?mocks?(__)?)\//i;
const NO_LOGIC = /(^|\/)package\.json$|\.(d\.[cm]?ts|pyi)$|[.-]d\.tsx?$|(^|\/)tests?\.rs$/;

/** The kind of code that a file holds, or null if copies in it are of no concern. */
export function familyOf(path: string, mode: string | null): string | null {
  if (!mode?.startsWith('100')) return null;
  const name = nameOf(path);
  const family =
    FAMILIES.find(([, paths]) => paths.test(name))?.[0] ??
    (isCodePath(path) ? name.slice(name.lastIndexOf('.') + 1).toLowerCase() : null) ??
    (mode === EXECUTABLE && !name.includes('.') ? 'sh' : null);
  if (family === null || !isHandWritten({ path, after: [] }) || isTestPath(path) || isLockFile(path)) return null;
  return COPIES_BY_DESIGN.test(path) || NO_LOGIC.test(path) ? null : family;
}
