import picomatch from 'picomatch';
import { plural } from './words.js';

export const MAX_GLOB_CHARACTERS = 4000;

export type PathTest = (path: string) => boolean;

/**
 * Matches paths from the repository's root, dotfiles included. A pattern that names a folder matches all that is in
 * it, and one that starts with `!` takes paths out again. An accent matches whether it is composed or, as
 * macOS may store it, not.
 */
export function matchGlobs(globs: readonly string[]): PathTest {
  const include = compile(globs.filter((glob) => !glob.startsWith('!')));
  const exclude = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => include(path) && !exclude(path);
}

/** A path as a pattern that matches it. Any character that could mean more stands as `?`. */
export function literalGlob(path: string): string {
  return path.replace(/[^\p{L}\p{N}/._-]/gu, (character) => '?'.repeat(character.length));
}

/** Why a pattern cannot work, or null. */
export function globProblem(glob: string): string | null {
  const pattern = normalise(glob.replace(/^!/, ''));
  if (pattern === '') return 'it is empty';
  if (pattern.length > MAX_GLOB_CHARACTERS) return `it is longer than ${plural(MAX_GLOB_CHARACTERS, 'character')}`;
  if (pattern.split('/').includes('..')) return 'it leaves the repository';
  if (/\\[\w*]/.test(pattern)) return 'folders are separated by "/", not "\\"';
  try {
    picomatch.makeRe(pattern, { strictBrackets: true, debug: true });
    return null;
  } catch {
    return 'a bracket, brace or parenthesis is not closed';
  }
}

function compile(globs: readonly string[]): PathTest {
  if (globs.length === 0) return () => false;
  const test = picomatch(
    globs.map(normalise).flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, windows: false, flags: 's' },
  );
  return (path) => test(path.normalize());
}

function normalise(glob: string): string {
  // A name in parentheses, as in `app/(shop)`, is a folder's name and not a group.
  return glob
    .trim()
    .normalize()
    .replace(/^\.?\/+|(?<!\/)\/+$/g, '')
    .replace(/(?<![\\@!?*+])\(([\w .-]+)\)/g, '\\($1\\)');
}
