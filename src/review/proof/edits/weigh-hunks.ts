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

/** What the whole change does, by which a move or a new name is told from new behaviour. */
export interface Shifts {
  removedLines: Set<string>;
  addedLines: Set<string>;
  /** The words of each function that the change brings in, and of each that it takes out. */
  bornFunctions: Map<string, string[]>;
  goneFunctions: Map<string, string[]>;
  /** What was defined outside functions, and is no more. */
  goneNames: Set<string>;
  /** Functions whose old calls would not build. */
  reshaped: Set<string>;
}

const DECISION = /^(if|unless|&&|\|\||\?\??|\?\.|\?\?=|\|\|=|and|or|case|raise|throw|except|catch|finally|continue|break)$/;

export function lineKey(tokens: readonly Token[]): string {
  return wordsOf([tokens]).join(' ');
}

function wordsOf(lines: readonly (readonly Token[])[]): string[] {
  return lines.flat().flatMap(({ kind, text }) => (kind === 'bracket' ? [] : text));
}

export function readShifts(sources: readonly Source[]): Shifts {
  const functionsOf = (side: 'base' | 'head'): [string, string[]][] =>
    sources.flatMap(({ [side]: { functions, tokens } }) =>
      functions.map((each): [string, string[]] => [each.name, wordsOf(within(tokens, each))]),
    );
  const namesOf = (side: 'base' | 'head'): string[] =>
    sources.flatMap(({ [side]: { functions, statements } }) => [...functions, ...statements].flatMap(({ name }) => name ?? []));
  const [had, has] = [new Map(functionsOf('base')), new Map(functionsOf('head'))];
  const kept = new Set(namesOf('head'));
  const reshaped = sources.flatMap(({ base, head }) =>
    base.functions.filter((old) => {
      const namesakes = head.functions.filter(({ name, owner }) => name === old.name && owner === old.owner);
      return head.rules.isCompiled && namesakes.length > 0 && namesakes.every((now) => now.signature !== old.signature);
    }),
  );
  return {
    removedLines: new Set(sources.flatMap(({ file, base }) => oldSide(base.tokens, file.hunks).map(lineKey))),
    addedLines: new Set(sources.flatMap(({ file, head }) => newSide(head.tokens, file.hunks).map(lineKey))),
    bornFunctions: new Map([...has].filter(([name]) => !had.has(name))),
    goneFunctions: new Map([...had].filter(([name]) => !has.has(name))),
    goneNames: new Set(namesOf('base').filter((name) => !kept.has(name))),
    reshaped: new Set(reshaped.map(({ name }) => name)),
  };
}

/** The variables that only the new form of a function has, and those that only the old one has. */
export function localsOf({ source: { base, head }, versions }: Part): { born: Set<string>; gone: Set<string> } {
  const bound = (names: Token[][], parameters: readonly string[] = []): string[] =>
    names.flat().flatMap(({ kind, text }) => (/declared|parameter/.test(kind) && !parameters.includes(text) ? text : []));
  const [old, now] = [within(base.names, versions?.old), within(head.names, versions?.now)];
  return {
    born: new Set(bound(now, versions?.now.parameters).filter((name) => !bound(old).includes(name))),
    gone: new Set(bound(old, versions?.old?.parameters).filter((name) => !bound(now).includes(name))),
  };
}

export function weighHunks(part: Part, hunks: readonly Hunk[], shifts: Shifts): Weight {
  const { base, head } = part.source;
  const { born, gone } = localsOf(part);
  const [old, now] = [oldSide(base.tokens, hunks), newSide(head.tokens, hunks)];
  const wordsBut = (lines: Token[][], locals: Set<string>): string[] =>
    wordsOf(lines.map((line) => line.filter(({ kind, text }) => kind === 'member' || !locals.has(text))));
  const [had, has] = [wordsBut(old, gone), wordsBut(now, born)];
  const [gained, lost] = [without(has, had), without(had, has)];
  if (gained.length + lost.length === 0) return 'none';

  const isFrom = (lines: Token[][], others: Set<string>): boolean => lines.map(lineKey).every((key) => key === '' || others.has(key));
  if (isFrom(now, shifts.removedLines) && isFrom(old, shifts.addedLines) && had.length + has.length > 3) return 'none';
  if (movesInto(lost, gained, shifts.bornFunctions) || movesInto(gained, lost, shifts.goneFunctions)) return 'none';

  const kinds = new Map([...old, ...now].flat().map(({ text, kind }) => [text, kind]));
  const isName = (word: string): boolean => !/literal|word/.test(kinds.get(word) ?? '');
  const decisions = (words: string[]): number => words.filter((word) => DECISION.test(word)).length;
  const decides = decisions(gained) > decisions(lost);
  if (gained.length === 0) return 'removal';
  if (lost.length === 0) return decides ? 'decision' : 'addition';
  if (decides && lost.filter(isName).length <= 1 && gained.length >= 3 * lost.length) return 'decision';
  const isTweak = lost.length <= 3 && gained.length === lost.length && ![...lost, ...gained].some(isName);
  return isTweak || [...lost, ...gained].every((word) => word.startsWith('"')) ? 'addition' : 'rewrite';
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
