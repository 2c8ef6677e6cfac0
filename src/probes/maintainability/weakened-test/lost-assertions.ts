import { addedLines, removedLines } from '../../../git/index.js';
import { plural } from '../../../system/index.js';
import type { Hit, ProbeContext } from '../../probe.js';
import { isRevert, reworksTests, saysGivenUp } from '../stated-intent.js';
import { type Assertion, assertionsOf, helperCalls, squeeze } from './assertions.js';
import { changesSubject } from './changed-subject.js';
import type { Pairing, TestPair, Version } from './pair-tests.js';
import { retiredWords, shrinksProduct, wordsIn } from './retired-words.js';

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
export function lostAssertions(
  pairing: Pairing,
  { change, isSeverityNamed }: Pick<ProbeContext, 'change' | 'isSeverityNamed'>,
): Hit[] {
  const { pairs } = pairing;
  const shrunk = pairs.flatMap(({ now, old, isSure }) => {
    if (!old || !isSure || !now.test.body || now.test.isOff || now.text === old.text) return [];
    const lost = lostFrom(old, now);
    return lost.length > 0 ? [{ now, old, lost }] : [];
  });
  if (shrunk.length === 0) return [];
  const added = new Set(change.files.flatMap(addedLines).map(({ text }) => squeeze(text)));
  const removed = new Set(change.files.flatMap(removedLines).map(({ text }) => squeeze(text)));
  const retired = retiredWords(change, pairing);
  const mayBeMeant =
    isRevert(change) ||
    reworksTests(change) ||
    shrinksProduct(change, pairing) ||
    saysGivenUp(change, [], /\b(assert|expectation|tests?\b)/i);
  return shrunk.flatMap(({ now, old, lost }): Hit[] => {
    // Where a test is cut in two, the diff has the line staying put.
    const gone = lost.filter(({ rows }) => rows.some((row) => removed.has(row) && !added.has(row)));
    const [first] = gone;
    if (!first || droppedWords(old, now).some((word) => retired.has(word))) return [];
    const left = assertionsOf(now).length;
    const isCovered = coverFinder(now, pairs);
    const isDoubtful = gone.every(isCovered) || goWithSetUp(gone, old, now) || mergesBranches(gone, old, now);
    const stillAsserts = assertionsOf(now).some(({ text }) => !WEAK.test(text) && !VACUOUS.test(text));
    return [
      {
        title: `A test loses ${plural(gone.length, 'assertion')}${left === 0 ? ', and has none left' : ''}`,
        body: `The test on line ${now.test.line} stays, with ${left} of its ${plural(assertionsOf(old).length, 'assertion')}, ${isDoubtful ? 'though another assertion may check the same thing' : 'and the change does not check the same thing elsewhere'}. If the behaviour changed, assert what is right now; if not, put back what was removed.`,
        path: now.file.path,
        line: first.line,
        side: 'base',
        excused:
          (stillAsserts && !isSeverityNamed) ||
          mayBeMeant ||
          isDoubtful ||
          isReworked(old, now) ||
          changesSubject(now.file, change),
      },
    ];
  });
}

function lostFrom(old: Version, now: Version): Assertion[] {
  const [before, after] = [assertionsOf(old), assertionsOf(now)];
  if (after.length >= before.length || (now.test.declaresOutcome && !old.test.declaresOutcome)) return [];
  if (helperCalls(now).length > helperCalls(old).length || count(now, BY_HAND) > count(old, BY_HAND)) return [];
  const has = new Set(after.map(({ text }) => text));
  const copies = (all: readonly Assertion[], text: string): number => all.filter((each) => each.text === text).length;
  // A new assertion may be several old ones merged.
  if (after.some(({ text }) => copies(after, text) > copies(before, text) && !WEAK.test(text))) return [];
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

/** Whether the test now gets there by other calls, and each assertion was about something that it no longer has. */
function goWithSetUp(lost: readonly Assertion[], old: Version, now: Version): boolean {
  const callsOf = ({ test }: Version): string[] => test.body?.code.match(/[\w.]+\(/g) ?? [];
  const had = new Set(callsOf(old));
  if (callsOf(now).every((call) => had.has(call) || WEAK.test(call))) return false;
  const kept = new Set(
    now.lines
      .slice(now.test.line - 1, now.test.endLine)
      .join('\n')
      .match(/\w+/g),
  );
  return lost.every(({ line, rows }) => {
    const names = old.syntax.tests.code
      .slice(line - 1, line - 1 + rows.length)
      .join('\n')
      .match(/(?<![\w.])[a-z_]\w*/gi);
    return names?.some((name) => !kept.has(name) && !VOCABULARY.test(name));
  });
}

/** Whether the test gains several lines besides assertions. To make a test pass, it is enough to take lines out. */
function isReworked(old: Version, now: Version): boolean {
  const rowsOf = ({ lines, test, syntax }: Version): string[] =>
    lines
      .slice(test.line, test.endLine)
      .filter((_, i) => /\w/.test(syntax.tests.code[test.line + i] ?? ''))
      .map(squeeze);
  const known = new Set([...rowsOf(old), ...assertionsOf(now).flatMap(({ rows }) => rows)]);
  return rowsOf(now).filter((row) => !known.has(row)).length > 1;
}

/** Whether an `else` goes with them, and the other branch's assertions stay. */
function mergesBranches(lost: readonly Assertion[], old: Version, now: Version): boolean {
  return count(now, /\belse\b/g) < count(old, /\belse\b/g) && assertionsOf(now).length >= lost.length;
}

/** The words that the test no longer uses. */
function droppedWords(old: Version, now: Version): string[] {
  const wordsOf = ({ lines, test }: Version): string[] => wordsIn(lines.slice(test.line - 1, test.endLine));
  const kept = new Set(wordsOf(now));
  return wordsOf(old).filter((word) => !kept.has(word));
}

/** The words of assertion libraries, which say nothing of what is checked. */
export const VOCABULARY = /^(assert\w*|expect|should|self|t|to(Be|Equal|StrictEqual)?|be|(strict|deep)*equals?|eql)$/i;
const TYPE_CHECK = /(?:\btypeof|type\(|isinstance\()(\w+)/i;

/** Makes a test of whether an assertion that `now` lost is likely to be made up for by another. */
function coverFinder(now: Version, pairs: readonly TestPair[]): (lost: Assertion) => boolean {
  const kept = assertionsOf(now);
  const gained = pairs
    .flatMap((pair) => (pair.old === null && pair.now.file === now.file ? assertionsOf(pair.now) : []))
    .map((assertion) => new Set(subjectOf(assertion, now.lines)));
  return (lost) => {
    // A value that is compared with a literal has that literal's type.
    const typed = TYPE_CHECK.exec(lost.text)?.[1];
    if (typed !== undefined && kept.some(({ text }) => new RegExp(`(assert|\\()${typed}={2,3}['\\d]`).test(text)))
      return true;
    // It moved to a new test, in the words of another library.
    const all = subjectOf(lost, now.file.before);
    // Two names tell what is checked, whatever the numbers. One does not.
    const names = [...new Set(all.filter((word) => !/^\d/.test(word)))];
    const subject = names.length > 1 ? names : all;
    return subject.length > 1 && gained.some((words) => subject.every((word) => words.has(word)));
  };
}

function subjectOf({ line, rows }: Assertion, lines: readonly string[]): string[] {
  const words = lines.slice(line - 1, line - 1 + rows.length).flatMap((text) => text.match(/\w+/g) ?? []);
  return words.filter((word) => !VOCABULARY.test(word));
}
