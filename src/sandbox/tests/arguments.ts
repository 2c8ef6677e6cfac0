// A runner's arguments: which are options, and which name the tests.
import { posix } from 'node:path';
import { type PathTest, globProblem, join, matchGlobs } from '../../system/index.js';
import type { Sources, Use } from './runner.js';
import { type Word, quotePath } from './shell-words.js';

export interface Argument {
  /** The option without its value. Null for a plain argument. */
  option: string | null;
  value: string;
  raw: string[];
}

/** `takesValue` matches the options whose value may be the next word. */
export function readArguments(words: readonly Word[], takesValue: RegExp): Argument[] {
  const found: Argument[] = [];
  const left = [...words];
  for (let word = left.shift(); word; word = left.shift()) {
    const [, option = null, value] = /^(-[^=]*)(?:=(.*))?$/s.exec(word.text) ?? [null, null, word.text];
    const next = option !== null && value === undefined && takesValue.test(option) ? left.shift() : undefined;
    found.push({ option, value: next?.text ?? value ?? '', raw: next ? [word.raw, next.raw] : [word.raw] });
  }
  return found;
}

export function valuesOf(args: readonly Argument[], option: RegExp): string[] {
  return args.flatMap((arg) => (arg.option !== null && option.test(arg.option) ? arg.value : []));
}

export function without(args: readonly Argument[], option: RegExp): Argument[] {
  return args.filter((arg) => arg.option === null || !option.test(arg.option));
}

export function wordsOf(args: readonly Argument[]): string[] {
  return args.flatMap(({ raw }) => raw);
}

/**
 * Parts the paths and globs, which it gives from the repository's root, from the rest. A plain word that is no path
 * stays, since it may be the value of an option that is not known here.
 */
export function splitPaths(
  args: readonly Argument[],
  { cwd }: Use,
  sources: Sources,
): { paths: string[]; rest: Argument[] } {
  const pathOf = ({ value }: Argument): string => join(cwd, value.replace(/::.*/s, ''));
  const isPath = (arg: Argument): boolean =>
    arg.option === null &&
    (/[*/]|^\.$/.test(arg.value) || [...sources.paths].some((path) => isUnder(path, pathOf(arg))));
  const paths = args.filter(isPath);
  return { paths: paths.map(pathOf), rest: args.filter((arg) => arg.option !== '--' && !paths.includes(arg)) };
}

/** The globs are the change's own, so one that is broken, or could take very long to match, matches nothing. */
export function matchPlainGlobs(globs: readonly string[]): PathTest {
  const isPlain = (glob: string): boolean => (glob.match(/\*+/g) ?? []).length <= 4 && !/[*+!]\(/.test(glob);
  return matchGlobs(globs.filter((glob) => isPlain(glob) && globProblem(glob) === null));
}

export function isUnder(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** Whether a path lies in what `paths` name, or with none, in the folder that the runner starts in. */
export function scopeOf(paths: readonly string[], { cwd }: Use): (path: string) => boolean {
  const matches = matchPlainGlobs(paths);
  return (path) =>
    paths.length === 0 ? isUnder(path, cwd) : matches(path) || paths.some((each) => isUnder(path, each));
}

export function relativeTo({ cwd }: Use, path: string): string {
  return posix.relative(`/${cwd}`, `/${path}`);
}

export function fileWords(use: Use, paths: readonly string[]): string[] {
  return paths.map((path) => quotePath(relativeTo(use, path)));
}
