import { type ChangedFile, addedLines, removedLines } from '../../../git/change.js';
import type { Complexity } from '../../../syntax/find-complexity.js';
import { likeness, wordsOf } from '../likeness.js';

export interface Versions {
  file: ChangedFile;
  before: Complexity[];
  after: Complexity[];
}

/** A simpler function cannot account for a complex one. */
const LEAST_SCORE = 5;

/** Gives the score that a function had before the change, under whatever name and in whatever file. 0 if it is new. */
export function formerScores(versions: readonly Versions[]): (file: ChangedFile, now: Complexity) => number {
  const removed = new Set(versions.flatMap(({ file }) => removedLines(file).map(({ text }) => shapeOf(text))));
  const vanished = versions.flatMap(({ file, before, after }) => {
    const staying = new Set(after.map(idOf));
    return before
      .filter((old) => old.score >= LEAST_SCORE && !staying.has(idOf(old)))
      .map((old) => ({ file, old, words: wordsOf(file.before, old) }));
  });

  return (file, now) => {
    const words = wordsOf(file.after, now);
    // Overloads, callbacks and methods of different types share a name.
    const [namesake] = (versions.find((each) => each.file === file)?.before ?? [])
      .filter((old) => idOf(old) === idOf(now))
      .map((old) => ({ old, likeness: likeness(words, wordsOf(file.before, old)) }))
      .sort((a, b) => b.likeness - a.likeness);
    const forerunners = vanished.filter(
      (each) =>
        likeness(words, each.words) >= (each.old.name === now.name ? 0.25 : 0.5) ||
        (each.file === file && isReplacedBy(each.old, now, file)),
    );
    // A callback that becomes a loop hands its branches to the function around it.
    const inlined = vanished.filter(
      ({ old, file: home }) =>
        home === file && namesake && old.line > namesake.old.line && old.endLine <= namesake.old.endLine,
    );
    const own = inlined.reduce((sum, { old }) => sum + old.score, namesake?.old.score ?? 0);
    const known = Math.max(own, ...forerunners.map(({ old }) => old.score));
    const carried = carriedScore(file, now, removed);
    // Putting old branches under a new one does add to the function that they were in.
    return namesake && namesake.likeness >= 0.5 ? known : Math.max(known, carried);
  };
}

/** The part of the score that comes from old lines, if they are a real share of it and no chance likeness. */
function carriedScore(file: ChangedFile, { branches, score }: Complexity, removed: ReadonlySet<string>): number {
  const added = new Set(addedLines(file).map(({ number }) => number));
  const old = branches.filter(({ line }) => !added.has(line) || removed.has(shapeOf(file.after[line - 1] ?? '')));
  const [carried = 0, total = 1] = [old, branches].map((some) => some.reduce((sum, { cost }) => sum + cost, 0));
  if (carried < total / 4) return 0;
  // Mostly old code has been moved, and edited on the way.
  return carried > total / 2 ? score : Math.round((score * carried) / total);
}

/** Whether one hunk rewrites both first lines, and the length stays the same. */
function isReplacedBy(old: Complexity, now: Complexity, { hunks }: ChangedFile): boolean {
  const isWithin = (line: number, start: number, count: number): boolean => line >= start && line < start + count;
  return (
    old.endLine - old.line === now.endLine - now.line &&
    hunks.some(
      (hunk) => isWithin(old.line, hunk.oldStart, hunk.oldCount) && isWithin(now.line, hunk.newStart, hunk.newCount),
    )
  );
}

function idOf({ within, name }: Complexity): string {
  return `${within} ${name}`;
}

function shapeOf(line: string): string {
  return line.replace(/[\s;{}]/g, '').replaceAll('"', "'");
}
