import type { Change } from '../../git/index.js';
import { wordsOfAuthor } from '../history/undoes-fix/author-intent.js';

const GIVES_UP =
  /\b(remov|delet|disabl|ignor|exclud|reduc|decreas|silenc|replac|retir|deprecat|migrat|consolidat|prun|downgrad|mov)(e|es|ed|ing|al|ion)\b|\b(drop|skip|lower|relax|loosen|weaken|allow|suppress|revert|stop|omit)(s|p?ed|p?ing)?\b|\b(rm|rid of|no longer|(turn|switch)\w*( \S+){0,3} off|do not|don'?t|less strict|redundant|duplicated?|obsolete|unused|unnecessary|useless|clean ?up)\b/i;
const FILLER = /^(the|and|for|with|from|that|this|when|not|should|src|lib|run|test|spec|json|yml|yaml|toml|github)$/;

/** Whether a sentence of the author's says that something is given up, and names it by a word of one of `topics`. */
export function saysGivenUp(change: Change, topics: readonly string[], generalWords?: RegExp): boolean {
  const named = new Set(topics.flatMap(stemsOf));
  return wordsOfAuthor(change)
    .split(/\n\s*[\n*-]|[.!?]\s/)
    .filter((sentence) => GIVES_UP.test(sentence))
    .some((sentence) => generalWords?.test(sentence) || stemsOf(sentence).some((stem) => named.has(stem)));
}

/** Whether the author says that a test is switched off. */
export function saysSkipped(change: Change): boolean {
  return /(?<!(not|n't|longer|un-?) ?)\b(skip|disabl|ignor|xfail|quarantin)\w*( \S+){0,3} \W?(tests?|specs?)(\b|_)/i.test(
    wordsOfAuthor(change),
  );
}

/** A revert takes out the tests and checks that came with the work. */
export function isRevert({ commits }: Change): boolean {
  return commits.length > 0 && commits.every(({ subject }) => /^([\w/,-]+: )?revert(s|ing)?\b/i.test(subject));
}

export const TESTS = /(\b|_)(tests?|specs?|testing|assert(ion)?s?)(\b|_)/i;
/** Not "fix" or "update", which is also what one says of a test that is made to pass. */
const REWORKS =
  /\b(refactor|rework|rewr[io]t|restructur|reorgani[sz]|convert|migrat|simplif|optimi[sz]|moderni[sz]|consolidat|parametr|parameteri[sz]|speed|tidy|clean|narrow|overhaul|improvements)/i;

/** Whether a title says that the tests themselves are being reworked. Its author is then looking at what they check. */
export function reworksTests(change: Change): boolean {
  return titlesOf(change).some(
    // In "Refactor the parser and add tests", it is something else that is reworked.
    (text) => text.split(/,|\band\b|[&+]/).some((clause) => TESTS.test(clause) && REWORKS.test(clause)),
  );
}

/** Whether a title has one of these words. The description does not count, since its template may have them all. */
export function isAbout(change: Change, words: RegExp): boolean {
  return titlesOf(change).some((title) => words.test(title));
}

const MAKES_PASS = /\b(fix|repair|unbreak|pass|green|failing|broken|happy)/i;

/** As `isAbout`, but "Fix the tests" and "Make CI pass" do not count: a change that hides a failure says just that. */
export function announces(change: Change, words: RegExp): boolean {
  return titlesOf(change).some((title) => words.test(title) && (GIVES_UP.test(title) || !MAKES_PASS.test(title)));
}

const MOST_FILES = 20;

/** In a migration or a rewrite, what is lost in one place is most often made up for in another. */
export function isSweeping({ files }: Change): boolean {
  return files.length > MOST_FILES;
}

function titlesOf({ title, commits }: Change): string[] {
  return [title, ...commits.map(({ subject }) => subject)];
}

function stemsOf(text: string): string[] {
  const words = text.match(/[A-Z]?[a-z][a-z\d]+|[A-Z][A-Z\d]+(?![a-z])/g) ?? [];
  return words
    .map((word) => word.toLowerCase().replace(/(?<=...)(s|ing|er)$/, ''))
    .filter((word) => word.length > 2 && !FILLER.test(word));
}
