import { isLockFile } from '../../git/index.js';
import { isProsePath } from '../prose.js';

const SHORTEST = 8;
/** Longer lines are minified code or data. */
const LONGEST = 1000;

const CHANGELOG =
  /(^|\/)(change(s|[-_]?log)|history|news|release[-_]?notes|releases|authors|contributors|thanks)([-_.][\d.]+)?(\.(md|rst|txt|adoc|markdown))?$|(^|\/)(\.changeset|changelogs?(\.d)?|relnotes|release[-_]notes|newsfragments)\/.*\.(md|rst|txt|adoc)$/i;
const VENDORED = /(^|\/)(_?vendor(ed)?|third[-_]?party|node_modules|bower_components|\.yarn)\/|\.min\.(js|css)$/i;
/** The project's own version. That of a dependency has the dependency's name on its line, and does count. */
const OWN_VERSION = /^[^=:]{0,60}?(?<!-)version\w*["\]]?(:\w+)?(:?=|:|>)?\(?"?v?\d+([."<]|$)/i;

/** Whether lines that come and go in this file say anything about the project's code. */
export function isSignificantPath(path: string): boolean {
  return !isLockFile(path) && !CHANGELOG.test(path) && !VENDORED.test(path);
}

/** A line in a form that survives reformatting, or null if it says too little to be recognised again. */
export function significantLine(text: string): string | null {
  if (text.length < SHORTEST || text.length > LONGEST) return null;
  const key = text.replace(/\s+/g, '').replace(/['`]/g, '"').replace(/[;,]$/, '');
  return key.length >= SHORTEST && /[\p{L}_]{2}/u.test(key) && !OWN_VERSION.test(key) ? key : null;
}

/** Whether a line, without its white space, sets the project's own version. */
export function isOwnVersion(key: string): boolean {
  return OWN_VERSION.test(key);
}

/** How often each significant line occurs. */
export function countLines(lines: readonly string[], keyOf = significantLine): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) {
    const key = keyOf(line);
    if (key !== null) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** A significant line of which an edit left more or fewer copies in a file. */
export type LineShift = [key: string, before: number, after: number];

/** Lines that only moved within the file, or were reformatted, do not shift. */
export function lineShifts(before: readonly string[], after: readonly string[], keyOf = significantLine): LineShift[] {
  const [had, has] = [countLines(before, keyOf), countLines(after, keyOf)];
  return [...new Set([...had.keys(), ...has.keys()])]
    .map((key): LineShift => [key, had.get(key) ?? 0, has.get(key) ?? 0])
    .filter(([, from, to]) => from !== to);
}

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
