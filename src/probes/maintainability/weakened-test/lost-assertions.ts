import { type Change, addedLines, removedLines } from '../../../git/change.js';
import { isSourcePath, isTestPath } from '../../../git/file-kinds.js';
import { plural } from '../../../system/words.js';
import type { Hit } from '../../probe.js';
import { type Assertion, assertionsOf, helperCalls, squeeze } from './assertions.js';
import { coverFinder } from './cover-finder.js';
import type { TestPair, Version } from './pair-tests.js';

/** Holds for nearly any value, so it cannot stand for several others. */
const WEAK =
  /toBeDefined|toBeTruthy|isnotNone|NotNull|IsNotNone|NotNil|(expect|assert\w*!?)\((true|True)\)|^assertTrue$/;

/** Says only that nothing went wrong, which `await` or an uncaught exception says as well. */
const NO_ERROR = /\b(ifError|error|fail)\(|\b(notOk|not\.exist|expect|assert|ok)\(!?(e|err|error)\)(?!\.to\w*\(.+\))/;
/** Cannot fail. */
const VACUOUS = /\.(pass\(|ok\('[^']*'\)$)/;
/** Checks that are written out by hand. */
const BY_HAND = /\b(throw|raise|panic|unreachable)\b|\b(done|cb|reject)\(\s*[^\s)]/g;
const CATCH = /\b(catch|except)\b/g;

/** Tests that stay, and check less than they did. */
export function lostAssertions(pairs: readonly TestPair[], change: Change): Hit[] {
  const shrunk = pairs.flatMap(({ now, old, isSure }) => {
    if (!old || !isSure || !now.test.body || now.test.isOff || now.text === old.text) return [];
    const lost = lostFrom(old, now);
    return lost.length > 0 ? [{ now, old, lost }] : [];
  });
  if (shrunk.length === 0) return [];
  const added = new Set(change.files.flatMap(addedLines).map(({ text }) => squeeze(text)));
  const removed = new Set(change.files.flatMap(removedLines).map(({ text }) => squeeze(text)));
  const retired = retiredWords(change, pairs);
  // A revert takes out the tests that came with the work.
  const isRevert = change.commits.length > 0 && change.commits.every(({ subject }) => /^revert\b/i.test(subject));
  return shrunk.flatMap(({ now, old, lost }): Hit[] => {
    // Where a test is cut in two, the diff has the line staying put.
    const gone = lost.filter(({ rows }) => rows.some((row) => removed.has(row) && !added.has(row)));
    const [first] = gone;
    if (!first || droppedWords(old, now).some((word) => retired.has(word))) return [];
    const left = assertionsOf(now).length;
    const isCovered = coverFinder(now, pairs);
    const isDoubtful = gone.every(isCovered);
    return [
      {
        title: `A test loses ${plural(gone.length, 'assertion')}${left === 0 ? ', and has none left' : ''}`,
        body: `The test on line ${now.test.line} stays, with ${left} of its ${plural(assertionsOf(old).length, 'assertion')}, ${isDoubtful ? 'though another assertion may check the same thing' : 'and the change does not check the same thing elsewhere'}. If the behaviour changed, assert what is right now; if not, put back what was removed.`,
        path: now.file.path,
        line: first.line,
        side: 'base',
        excused: isRevert || isDoubtful,
      },
    ];
  });
}

function lostFrom(old: Version, now: Version): Assertion[] {
  const [before, after] = [assertionsOf(old), assertionsOf(now)];
  if (after.length >= before.length || (now.test.declaresOutcome && !old.test.declaresOutcome)) return [];
  if (helperCalls(now).length > helperCalls(old).length || count(now, BY_HAND) > count(old, BY_HAND)) return [];
  const [had, has] = [new Set(before.map(({ text }) => text)), new Set(after.map(({ text }) => text))];
  // A new assertion may be several old ones merged.
  if (after.some(({ text }) => !had.has(text) && !WEAK.test(text))) return [];
  const isImplied = (text: string): boolean => NO_ERROR.test(text) && letsErrorsThrough(old, now);
  return before.filter(({ text }) => !has.has(text) && !VACUOUS.test(text) && !isImplied(text));
}

function letsErrorsThrough(old: Version, now: Version): boolean {
  const [awaited, awaits] = [count(old, /\bawait\b/g), count(now, /\bawait\b/g)];
  const holdsNoError = count(now, /\b(e|err|error)\b/g) === 0;
  return awaits > awaited || (awaits > 0 && holdsNoError) || count(now, CATCH) < count(old, CATCH);
}

function count({ test }: Version, pattern: RegExp): number {
  return test.body?.code.match(pattern)?.length ?? 0;
}

/** The words that the test no longer uses. */
function droppedWords(old: Version, now: Version): string[] {
  const wordsOf = ({ lines, test }: Version): string[] => wordsIn(lines.slice(test.line - 1, test.endLine));
  const kept = new Set(wordsOf(now));
  return wordsOf(old).filter((word) => !kept.has(word));
}

/** Names that the change takes out of the product, or deprecates: what checked them goes with them. */
function retiredWords({ files }: Change, pairs: readonly TestPair[]): Set<string> {
  const sources = files.filter(({ path }) => isSourcePath(path) && !isTestPath(path));
  const retired = sources.flatMap((file) => {
    // A Rust file holds its own tests.
    const tests = pairs.flatMap(({ old }) => (old?.file === file ? old.test : []));
    const removed = removedLines(file).filter(
      ({ number }) => !tests.some(({ line, endLine }) => number >= line && number <= endLine),
    );
    const kept = new Set(wordsIn(file.after));
    const deprecated = addedLines(file)
      .filter(({ text }) => /deprecat/i.test(text))
      .flatMap(({ number }) => file.after.slice(Math.max(0, number - 2), number + 1));
    return [...wordsIn(removed.map(({ text }) => text)).filter((word) => !kept.has(word)), ...wordsIn(deprecated)];
  });
  return new Set(retired);
}

function wordsIn(lines: readonly string[]): string[] {
  return lines.flatMap((line) => line.match(/[A-Za-z_]\w{2,}/g) ?? []);
}
