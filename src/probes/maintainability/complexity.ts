import { type ChangedFile, addedLines, basePath, isTestPath, removedLines } from '../../git/index.js';
import { type Complexity, inlineTestLines, readSyntax } from '../../languages/index.js';
import { plural } from '../../system/index.js';
import { isAdapted } from '../adapted.js';
import { foldHits, showName } from '../hits.js';
import { isHandWritten } from '../own-code.js';
import type { Hit, Probe } from '../probe.js';
import { noticeNoGrammar, noticeUnparsed } from '../unchecked.js';
import { likeness, wordsOf } from './likeness.js';

const MOST_HITS = 3;
/** Levels of nesting that are hard to follow, whatever the score. */
const DEEP = 6;
/** A comment that binds a function to the shape of code elsewhere. */
const FOLLOWS = /^\s*(\/\/|#|\/?\*|"""|(?=Mirrors|Ported)).*\b(mirrors (the|that)|ported from|in sync)\b/i;
/** Code that helps to build or show the project is held to a lower standard than the project. */
const UNSHIPPED = /^(scripts?|tools|xtask|hack)\/|(^|\/)(_?examples?|bench(es|marks?)?)\//;
/** Its branches follow a grammar, and are best read in one piece. */
const PARSER = /(^|\.)_?([pP]arse|[sS]can|[lL]ex|[tT]okeni[sz]e|[dD]ecode)([A-Z_]|$)/;

interface Growth {
  file: ChangedFile;
  now: Complexity;
  former: number;
}

export const complexity: Probe<'maxComplexity'> = {
  rule: 'maintainability/complexity',
  severity: 'note',
  summary: 'A function is pushed well past the limit on cognitive complexity.',
  options: { maxComplexity: 15 },
  async run(context, { maxComplexity: limit }) {
    noticeNoGrammar(context, 'maintainability');
    const least = { score: (limit * 5) / 3, rise: (limit * 2) / 3 };
    const edited = context.change.files.filter(({ hunks }) => hunks.length > 0);
    const suspects: Omit<Growth, 'former'>[] = [];
    for (const file of edited.filter(isJudged)) {
      const syntax = await readSyntax(file.path, file.after);
      if (syntax === null) noticeUnparsed(context, file);
      const added = addedNumbers(file);
      const grown = (syntax?.complexity ?? []).filter(
        ({ score, branches }) => score >= least.score && branches.some(({ line }) => added.has(line)),
      );
      const tests = inlineTestLines(grown.length > 0 ? file.after : []);
      suspects.push(...grown.filter(({ line }) => !tests.has(line)).map((now) => ({ file, now })));
    }
    // Most changes add no branch to such a function, and then the old versions need not be parsed.
    if (suspects.length === 0) return [];
    const versions: Versions[] = [];
    for (const file of edited) {
      const before = await scoresOf(basePath(file), file.before);
      versions.push({ file, before, after: isJudged(file) ? await scoresOf(file.path, file.after) : [] });
    }
    const formerScore = formerScores(versions);
    const grown = suspects
      .map(({ file, now }) => ({ file, now, former: formerScore(file, now) }))
      .filter(({ now, former }) => now.score - former >= Math.max(least.rise, former / 3))
      .sort((a, b) => b.now.score - b.former - (a.now.score - a.former));
    const hits = grown.map((growth) => hitFor(growth, limit, context.severity === 'blocker'));
    return foldHits(hits, (count) => `${count} more functions are well past the limit of ${limit}`, MOST_HITS);
  },
};

function isJudged(file: ChangedFile): boolean {
  return file.after.length > 0 && isHandWritten(file) && !isTestPath(file.path);
}

async function scoresOf(path: string, lines: readonly string[]): Promise<Complexity[]> {
  return lines.length > 0 ? ((await readSyntax(path, lines))?.complexity ?? []) : [];
}

function addedNumbers(file: ChangedFile): Set<number> {
  return new Set(addedLines(file).map(({ number }) => number));
}

function hitFor(growth: Growth, limit: number, isHard: boolean): Hit {
  const { file, now, former } = growth;
  const added = addedNumbers(file);
  const written = now.branches.filter(({ line }) => added.has(line));
  const deepest = now.branches.reduce((most, branch) => (branch.depth > most.depth ? branch : most));
  const rise =
    former === 0 ? `has a complexity of ${now.score}` : `goes from a complexity of ${former} to ${now.score}`;
  const [first, last] = [written[0]?.line, written.at(-1)?.line];
  const where = first === last ? `on line ${first}` : `on lines ${first} to ${last}`;
  const shape =
    deepest.depth > 2
      ? `The nesting is deepest at line ${deepest.line}, ${deepest.depth} levels down. Move that block into a function of its own, or return early to flatten it.`
      : `The nesting is shallow, ${plural(deepest.depth, 'level')} at line ${deepest.line}, but there are many paths. Split it into steps, or put the cases in a table.`;
  return {
    title: `${showName(now.name)} ${rise}, well past the limit of ${limit}`,
    body: `The change writes ${written.length} of its ${plural(now.branches.length, 'branch', 'branches')}, ${where}. ${shape}`,
    path: file.path,
    line: added.has(now.line) ? now.line : (first ?? now.line),
    key: `${now.within} ${now.name}`,
    excused:
      (!isHard && (isMild(growth, written, limit) || isAdapted(file.after) || UNSHIPPED.test(file.path))) ||
      isOnlyWrapped(file, written) ||
      file.after.slice(Math.max(0, now.line - 4), now.line + 4).some((text) => FOLLOWS.test(text.slice(0, 300))),
  };
}

/** Parsers, validators and state machines reach such a score with a row of plain steps, and read well as they are. */
function isMild({ now, former }: Growth, written: Complexity['branches'], limit: number): boolean {
  const isLarge = former > 0 ? now.score - former >= limit : now.score >= (limit * 8) / 3 && !PARSER.test(now.name);
  return !isLarge && written.every(({ depth }) => depth < DEEP);
}

/** A guard around the old body deepens every branch in it, and adds next to nothing to read. */
function isOnlyWrapped(file: ChangedFile, written: Complexity['branches']): boolean {
  const removed = new Set(removedLines(file).map(({ text }) => text.trim()));
  const moved = written.filter(({ line }) => removed.has(file.after[line - 1]?.trim() ?? ''));
  return moved.length >= written.length * 0.7;
}

export interface Versions {
  file: ChangedFile;
  before: Complexity[];
  after: Complexity[];
}

/** A simpler function cannot account for a complex one. */
const LEAST_SCORE = 5;

/** Gives the score that a function had before the change, under whatever name and in whatever file. 0 if it is new. */
function formerScores(versions: readonly Versions[]): (file: ChangedFile, now: Complexity) => number {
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
