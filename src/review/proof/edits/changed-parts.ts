// Splits a change by function and by top-level statement.
import type { ChangedFile, Hunk } from '../../../git/index.js';
import type { Behaviour, Definition, FunctionDefinition } from '../../../languages/index.js';
import { groupBy } from '../../../system/index.js';

/** A changed file, with both of its versions read. */
export interface Source {
  file: ChangedFile;
  base: Behaviour;
  head: Behaviour;
}

/** A function or a statement of the head, with what the change did to it. */
export interface Part {
  source: Source;
  definition: Definition;
  /** Null for a statement. `old` is null for a new function. */
  versions: { old: FunctionDefinition | null; now: FunctionDefinition } | null;
  hunks: Hunk[];
}

/** Two functions of about 1,000 changed lines each. */
const MOST_PAIRS = 1_000_000;

export function changedParts(source: Source): Part[] {
  return [...changedFunctions(source), ...changedStatements(source)];
}

/** Each function is compared with its namesake, since git's hunks run across functions and take a move for a change. */
function changedFunctions(source: Source): Part[] {
  const { file, base, head } = source;
  const keyOf = ({ owner, name }: FunctionDefinition): string => `${owner} ${name}`;
  const [olds, nows] = [groupBy(base.functions, keyOf), groupBy(head.functions, keyOf)];
  return head.functions.flatMap((now) => {
    const [namesakes = [], twins = []] = [olds.get(keyOf(now)), nows.get(keyOf(now))];
    const old =
      (namesakes.length === twins.length
        ? namesakes[twins.indexOf(now)]
        : namesakes.find(({ signature }) => signature === now.signature)) ?? null;
    const hunks = old
      ? [...diffSpans(file, signatureOf(old), signatureOf(now)), ...diffSpans(file, bodyOf(old), bodyOf(now))]
      : [{ oldStart: 1, oldCount: 0, newStart: now.line, newCount: now.endLine - now.line + 1 }];
    const isTouched = file.hunks.some(({ newStart, newCount }) => overlaps(now, newStart - 1, newCount + 2));
    return isTouched && hunks.length > 0 ? { source, definition: now, versions: { old, now }, hunks } : [];
  });
}

function signatureOf(whole: FunctionDefinition): Definition {
  return { ...whole, endLine: whole.bodyLine };
}

function bodyOf(whole: FunctionDefinition): Definition {
  return { ...whole, line: whole.bodyLine + 1 };
}

function changedStatements(source: Source): Part[] {
  const { file, base, head } = source;
  const outside = file.hunks.filter(
    ({ oldStart, oldCount, newStart, newCount }) =>
      !base.functions.some((each) => overlaps(each, oldStart, oldCount)) &&
      !head.functions.some((each) => overlaps(each, newStart, newCount)),
  );
  const statementOf = ({ newStart, newCount }: Hunk): Definition => {
    const first = head.tokens.slice(newStart - 1, newStart - 1 + newCount).findIndex((line) => line.length > 0);
    const around = head.statements.findLast((each) =>
      overlaps(each, newStart + Math.max(first, 0), Number(first >= 0)),
    );
    return around ?? { name: null, line: newStart, endLine: newStart };
  };
  return [...groupBy(outside, statementOf)].map(([definition, hunks]) => ({
    source,
    definition,
    versions: null,
    hunks,
  }));
}

/** With a count of 0, whether the gap before `start` is inside. */
function overlaps({ line, endLine }: Definition, start: number, count: number): boolean {
  return start <= endLine && start + count > line;
}

/** By longest common subsequence. */
function diffSpans({ before, after }: ChangedFile, old: Definition, now: Definition): Hunk[] {
  let [oldAt, newAt] = [old.line - 1, now.line - 1];
  while (oldAt < old.endLine && newAt < now.endLine && before[oldAt] === after[newAt])
    [oldAt, newAt] = [oldAt + 1, newAt + 1];
  const [a, b] = [before.slice(oldAt, old.endLine), after.slice(newAt, now.endLine)];
  while (a.length > 0 && a.at(-1) === b.at(-1)) [a.length, b.length] = [a.length - 1, b.length - 1];
  if (a.length * b.length > MOST_PAIRS) return [];
  const width = b.length + 1;
  const table = new Uint16Array((a.length + 1) * width);
  const common = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      table[i * width + j] = a[i] === b[j] ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  const hunks: Hunk[] = [];
  let open: Hunk | null = null;
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (a[i] === b[j]) {
      [open, i, j] = [null, i + 1, j + 1];
      continue;
    }
    if (!open) hunks.push((open = { oldStart: oldAt + i + 1, oldCount: 0, newStart: newAt + j + 1, newCount: 0 }));
    if (j === b.length || (i < a.length && common(i + 1, j) >= common(i, j + 1)))
      [open.oldCount, i] = [open.oldCount + 1, i + 1];
    else [open.newCount, j] = [open.newCount + 1, j + 1];
  }
  return hunks;
}

/** What the hunks take out, of something that the base has for each line. */
export function oldSide<Item>(perLine: readonly Item[], hunks: readonly Hunk[]): Item[] {
  return hunks.flatMap(({ oldStart, oldCount }) => perLine.slice(oldStart - 1, oldStart - 1 + oldCount));
}

export function newSide<Item>(perLine: readonly Item[], hunks: readonly Hunk[]): Item[] {
  return hunks.flatMap(({ newStart, newCount }) => perLine.slice(newStart - 1, newStart - 1 + newCount));
}

export function within<Item>(perLine: readonly Item[], span: Definition | null | undefined): Item[] {
  return span ? perLine.slice(span.line - 1, span.endLine) : [];
}
