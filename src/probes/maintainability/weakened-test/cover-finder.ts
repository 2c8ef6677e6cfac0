import { type Assertion, assertionsOf } from './assertions.js';
import type { TestPair, Version } from './pair-tests.js';

/** The words of assertion libraries, which say nothing of what is checked. */
const VOCABULARY = /^(assert\w*|expect|should|self|t|to(Be|Equal|StrictEqual)?|be|(strict|deep)*equals?|eql)$/i;
const TYPE_CHECK = /(?:\btypeof|type\(|isinstance\()(\w+)/i;

/** Makes a test of whether an assertion that `now` lost is likely to be made up for by another. */
export function coverFinder(now: Version, pairs: readonly TestPair[]): (lost: Assertion) => boolean {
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
