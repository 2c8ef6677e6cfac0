// Whether hunks change what code does, judged by the words that they gain and lose.
import type { Hunk } from '../../../git/index.js';
import type { Token } from '../../../languages/index.js';
import { type Part, type Source, newSide, oldSide, within } from './changed-parts.js';

/**
 * - `none`: the same words, renamed, reordered or moved.
 * - `rewrite`: other words, which may well do the same.
 * - `removal`: fewer words. What went may have been dead.
 * - `addition`: a further call, argument or value, or another constant or operator.
 * - `decision`: a further condition, or a further way out.
 */
export const weights = ['none', 'rewrite', 'removal', 'addition', 'decision'] as const;
export type Weight = (typeof weights)[number];

/** Hunks that are undone together. */
export interface Step {
  hunks: Hunk[];
  weight: Weight;
}

export function addsBehaviour({ weight }: Step): boolean {
  return weight === 'decision' || weight === 'addition';
}

/** What the whole change does, by which a move or a new name is told from new behaviour. */
export interface Shifts {
  removedLines: Set<string>;
  addedLines: Set<string>;
  /** The words of each function or constant that the change brings in, and of each that it takes out. */
  born: Map<string, string[]>;
  gone: Map<string, string[]>;
  /** Functions whose old calls would not build. */
  reshaped: Set<string>;
}

const DECISION = /^(if|unless|&&|\|\||\?\??|\?\?=|\|\|=|and|or|case|raise|throw|except|catch|finally|continue|break)$/;
/** What a field or an option is given, where it often has that value already. */
const EMPTY = /^(nil|null|None|undefined|[fF]alse|0|"")$/;

export function lineKey(tokens: readonly Token[]): string {
  return wordsOf([tokens]).join(' ');
}

function wordsOf(lines: readonly (readonly Token[])[]): string[] {
  return lines.flat().flatMap(({ kind, text }) => (kind === 'bracket' ? [] : text));
}

export function readShifts(sources: readonly Source[], parts: readonly Part[]): Shifts {
  const definedIn = (side: 'base' | 'head'): Map<string, string[]> =>
    new Map(
      sources.flatMap(({ [side]: { functions, statements, tokens } }) =>
        [...statements, ...functions].flatMap((each) =>
          each.name === null ? [] : [[each.name, wordsOf(within(tokens, each))] as const],
        ),
      ),
    );
  const [had, has] = [definedIn('base'), definedIn('head')];
  const reshaped = sources.flatMap(({ base, head }) =>
    base.functions.filter((old) => {
      const namesakes = head.functions.filter(({ name, owner }) => name === old.name && owner === old.owner);
      return (
        head.rules.unbuildable !== undefined &&
        namesakes.length > 0 &&
        namesakes.every((now) => now.signature !== old.signature)
      );
    }),
  );
  // Git takes the body of a function that is renamed or split off for unchanged.
  const removed = [
    ...sources.flatMap(({ file, base }) => oldSide(base.tokens, file.hunks)),
    ...sources.flatMap(({ base }) =>
      base.functions.flatMap((each) => (has.has(each.name) ? [] : within(base.tokens, each))),
    ),
    ...parts.flatMap(({ source, hunks }) => oldSide(source.base.tokens, hunks)),
  ];
  const added = parts.flatMap(({ source, hunks }) => newSide(source.head.tokens, hunks));
  return {
    removedLines: new Set(removed.map(lineKey)),
    addedLines: new Set(added.map(lineKey)),
    born: new Map([...has].filter(([name]) => !had.has(name))),
    gone: new Map([...had].filter(([name]) => !has.has(name))),
    reshaped: new Set(reshaped.map(({ name }) => name)),
  };
}

/** The variables that only the new form of a function has, and those that only the old one has. */
export function localsOf({ source: { base, head }, versions }: Part): { born: Set<string>; gone: Set<string> } {
  const [had = [], has = []] = [versions?.old?.parameters, versions?.now.parameters];
  // With as many parameters as before, another name is a renaming.
  const apart = had.length === has.length ? [] : [...had, ...has];
  const bound = (names: Token[][]): string[] =>
    names.flat().flatMap(({ kind, text }) => (/declared|parameter/.test(kind) && !apart.includes(text) ? text : []));
  const [old, now] = [bound(within(base.names, versions?.old)), bound(within(head.names, versions?.now))];
  return {
    born: new Set(now.filter((name) => !old.includes(name))),
    gone: new Set(old.filter((name) => !now.includes(name))),
  };
}

export function weighHunks(part: Part, hunks: readonly Hunk[], shifts: Shifts): Weight {
  const { base, head } = part.source;
  const { born, gone } = localsOf(part);
  const [old, now] = [oldSide(base.tokens, hunks), newSide(head.tokens, hunks)];
  const wordsBut = (lines: Token[][], locals: Set<string>): string[] =>
    wordsOf(lines.map((line) => line.filter(({ kind, text }) => kind === 'member' || !locals.has(text))));
  const [had, has] = [wordsBut(old, gone), wordsBut(now, born)];
  // A word is not gained if another hunk of the function loses it, or if it only stops being inert.
  const overall = without(wordsOf(newSide(head.tokens, part.hunks)), wordsOf(oldSide(base.tokens, part.hunks)));
  const gained = without(without(has, had), wordsOf(oldSide(base.inert, hunks))).filter((word) =>
    overall.includes(word),
  );
  const lost = without(without(had, has), wordsOf(newSide(head.inert, hunks)));
  const isMoved =
    (shareFrom(now, shifts.removedLines) === 1 &&
      shareFrom(old, shifts.addedLines) === 1 &&
      had.length + has.length > 3) ||
    movesInto(lost, gained, shifts.born) ||
    movesInto(gained, lost, shifts.gone);
  if (isMoved || gained.length + lost.length === 0) return 'none';
  if (gained.length === 0) return 'removal';

  const names = new Set([...old, ...now].flat().flatMap(({ text, kind }) => (/literal|word/.test(kind) ? [] : text)));
  const decisions = (words: string[]): number => words.filter((word) => DECISION.test(word)).length;
  const keepsMost = lost.filter((word) => names.has(word)).length <= 1 && gained.length >= 3 * lost.length;
  if (keepsMost && decisions(gained) > decisions(lost)) return 'decision';
  if (lost.length === 0) {
    const isName = (word: string): boolean => names.has(word) || word === 'this';
    const onlyResets =
      EMPTY.test(gained.at(-1) ?? '') &&
      gained.every((word, i) => isName(word) || (EMPTY.test(word) && isName(gained[i - 1] ?? '')));
    return onlyResets || gained.every((word) => had.includes(word)) ? 'rewrite' : 'addition';
  }
  const swapped = [...lost, ...gained];
  if (swapped.every((word) => word.startsWith('"'))) return textOf(lost) === textOf(gained) ? 'none' : 'addition';
  // Another number outside a function is mostly a size or a time that was tuned.
  const isVague = (word: string): boolean => names.has(word) || (part.versions === null && /^\d/.test(word));
  const isTweak = lost.length <= 3 && gained.length === lost.length && !swapped.some(isVague);
  return isTweak ? 'addition' : 'rewrite';
}

/** What strings say, however they are split up and their values are filled in. */
function textOf(strings: readonly string[]): string {
  return strings.map((word) => word.slice(1, -1).replace(/\{\w*([!:][^{}]*)?\}|%[-+.\d]*[sdrf]/g, '')).join('');
}

/** A new function is a rewrite if it is largely made of lines that the change takes out elsewhere. */
export function weighNewFunction({ source, definition }: Part, shifts: Shifts): Weight {
  return shareFrom(within(source.head.tokens, definition).slice(1), shifts.removedLines) >= 0.5
    ? 'rewrite'
    : 'addition';
}

/** The share of the lines of code that are among `keys`. */
function shareFrom(lines: readonly Token[][], keys: Set<string>): number {
  const code = lines.map(lineKey).filter((key) => key !== '');
  return code.length === 0 ? 1 : code.filter((key) => keys.has(key)).length / code.length;
}

/** Whether most of the words that go are in a function that is now called in their place. */
function movesInto(going: readonly string[], coming: readonly string[], functions: Map<string, string[]>): boolean {
  const called = coming.flatMap((word) => functions.get(word) ?? []);
  return called.length > 0 && going.length > 0 && without(going, called).length <= going.length / 3;
}

/** Each of `others` cancels one of `words`. */
function without(words: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const word of others) left.set(word, (left.get(word) ?? 0) + 1);
  return words.filter((word) => {
    const count = left.get(word) ?? 0;
    left.set(word, count - 1);
    return count <= 0;
  });
}
