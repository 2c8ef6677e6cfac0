import { isProsePath } from '../prose.js';

const COMMENT = /^\s*(\/\/(?!go:)|\/\*|\*(\s|\/|$)|#(\s|#|$)|-- |<!--)/;
const TRAILING_COMMENT = /\s(\/\/|#) [^'"`]{0,300}$/;
export const IMPORT =
  /^\s*(import\b|from \S+ import\b|#\s*include\b|(pub )?use \S|using \S+;|(const|let|var) .*= require\(|\} from ['"])/;
/** What a line of a manifest holds if it names a dependency. */
export const DEPENDENCY = /\d\.\d|["'][~^>=]*\d+["']|\b(workspace|catalog|link|file):/;

/** A line in a form that survives reformatting, however short. Null for a comment, or for punctuation alone. */
export function codeLine(text: string, path: string): string | null {
  if (!/[\p{L}\d]/u.test(text) || (COMMENT.test(text) && !isProsePath(path))) return null;
  return text.replace(TRAILING_COMMENT, '').replace(/\s+/g, '').replace(/['`]/g, '"').replace(/[;,]$/, '');
}

export function codeLines(lines: readonly string[], path: string): string[] {
  return lines.flatMap((text) => codeLine(text, path) ?? []);
}

/** How many more copies of each line of code there are in `added` than in `removed`. Zeros are left out. */
export function codeGrowth(removed: readonly string[], added: readonly string[], path: string): Map<string, number> {
  const growth = new Map<string, number>();
  for (const key of codeLines(added, path)) growth.set(key, (growth.get(key) ?? 0) + 1);
  for (const key of codeLines(removed, path)) growth.set(key, (growth.get(key) ?? 0) - 1);
  return new Map([...growth].filter(([, by]) => by !== 0));
}
