import { type Change, type ChangedFile, basePath } from '../../../git/index.js';
import { blankComments } from '../../../languages/index.js';
import { folderOf, groupBy, listSome, plural, stemOf } from '../../../system/index.js';
import { showName } from '../../hits.js';
import type { Hit } from '../../probe.js';
import { isRevert, reworksTests, saysGivenUp } from '../stated-intent.js';
import { canFail, helperCalls, squeeze } from './assertions.js';
import { changesSubject, subjectStem } from './changed-subject.js';
import { heirFinder } from './find-heirs.js';
import type { Pairing, Version } from './pair-tests.js';
import { isProduct, retiredMembers, retiredWords, shrinksProduct, wordsIn } from './retired-words.js';

/** Tests that are deleted or commented out, while what they checked stays and nothing takes their place. */
export async function unreplacedTests(
  pairing: Pairing,
  change: Change,
): Promise<Record<'commented' | 'deleted', Version[]>> {
  const gone = pairing.gone.filter(couldFail);
  if (gone.length === 0) return { commented: [], deleted: [] };
  const retired = retiredWords(change, pairing);
  const hasHeir = heirFinder(pairing, change);
  const [commented, deleted]: [Version[], Version[]] = [[], []];
  for (const [file, tests] of groupBy(gone, (old) => old.file)) {
    if (losesSubject(file, change)) continue;
    const comments = await commentsOf(file);
    for (const old of tests.filter((each) => !wordsUsedBy(each).some((word) => retired.has(word)))) {
      if (comments.includes(bare(old.text))) commented.push(old);
      else if (!hasHeir(old)) deleted.push(old);
    }
  }
  return { commented, deleted };
}

export async function deletedTests(
  pairing: Pairing,
  change: Change,
  isMinor: (path: string) => boolean,
): Promise<Hit[]> {
  const { commented, deleted } = await unreplacedTests(pairing, change);
  if (commented.length + deleted.length === 0) return [];
  const mayBeMeant =
    isRevert(change) || reworksTests(change) || shrinksProduct(change, pairing) || gainsAsMany(pairing);
  const members = retiredMembers(change, pairing);
  const mayBeObsolete = (old: Version): boolean =>
    isConditional(old) || changesSubject(old.file, change) || wordsUsedBy(old).some((word) => members.has(word));
  const isStated = (tests: readonly Version[]): boolean =>
    saysGivenUp(
      change,
      tests.flatMap(({ test, file }) => [test.name, stemOf(file.path)]),
      /\b(tests?|specs?|support)\b/i,
    );
  const areMinor = (tests: readonly Version[]): boolean => tests.every(({ file }) => isMinor(file.path));
  return [
    ...hitsFor(commented, 'commented out', (tests) => areMinor(tests) || isStated(tests)),
    ...hitsFor(
      deleted,
      'deleted',
      (tests) => areMinor(tests) || mayBeMeant || tests.every(mayBeObsolete) || isStated(tests),
    ),
  ];
}

function couldFail(old: Version): boolean {
  const { body, isOff, declaresOutcome } = old.test;
  return body !== null && !isOff && (declaresOutcome || canFail(body.code) || helperCalls(old).length > 0);
}

/** One that runs only on some versions or systems is likely to go when they do. */
function isConditional({ lines, test }: Version): boolean {
  return lines
    .slice(Math.max(0, test.line - 4), test.line + 1)
    .some((text) => /skip_?(if|unless)|runIf|@(En|Dis)abled\w|\bassume\w+\(/i.test(text));
}

/** One for all the tests of a kind: they have one cause. */
function hitsFor(tests: readonly Version[], how: string, isExcused: (tests: readonly Version[]) => boolean): Hit[] {
  const [first] = tests;
  if (!first) return [];
  const files = [...groupBy(tests, ({ file }) => file)];
  const isWhole = files.length === 1 && first.file.status === 'deleted';
  const listed = files.map(
    ([file, own]) =>
      `${listSome(
        own.map(({ test }) => showName(test.name)),
        3,
      )} in ${showName(basePath(file))}`,
  );
  return [
    {
      title: isWhole ? 'A test file is deleted' : `${plural(tests.length, 'test is', 'tests are')} ${how}`,
      body: `No longer run: ${listSome(listed, 5)}. The change removes no name that ${tests.length === 1 ? 'it uses' : 'they use'}, and adds no test of the same thing, so that can now break unnoticed. Mend or replace what fails, or say in the description why it is no longer needed.`,
      path: first.file.path,
      line: first.test.line,
      side: 'base',
      excused: isExcused(tests),
    },
  ];
}

/** Whether a source file goes that the test file is named after, or that it imports and is deleted with. */
function losesSubject(file: ChangedFile, { files }: Change): boolean {
  const subject = subjectStem(file);
  return files.some((other) => {
    if (other.status !== 'deleted' || !isProduct(other)) return false;
    if (stemOf(other.path) === subject) return true;
    const name = /^(index|mod|lib|__init__)$/.test(stemOf(other.path))
      ? stemOf(folderOf(other.path))
      : stemOf(other.path);
    const imports = (line: string): boolean =>
      /\b(import|from|require|use)\b/.test(line) && line.split(/[^\w-]/).includes(name);
    return file.status === 'deleted' && name !== '' && file.before.some(imports);
  });
}

/** Its own words, and those of the helpers in its file that it calls. */
function wordsUsedBy({ lines, test, syntax }: Version): string[] {
  const own = new Set(wordsIn(lines.slice(test.line - 1, test.endLine)));
  const helpers = syntax.functions.filter(({ name, line }) => own.has(name) && line !== test.line);
  return [...own, ...helpers.flatMap(({ line, endLine }) => wordsIn(syntax.tests.code.slice(line - 1, endLine)))];
}

/** What the file now has in comments, as `bare` gives it. */
async function commentsOf({ path, after }: ChangedFile): Promise<string> {
  if (after.length === 0) return '';
  const code = await blankComments(path, after);
  return bare(after.filter((line, i) => line !== code[i]).join(''));
}

function bare(code: string): string {
  return squeeze(code).replace(/[/#*]/g, '');
}

/** Then the tests are being rewritten, and which stands for which is more than their words can tell. */
function gainsAsMany({ pairs, gone }: Pairing): boolean {
  const gained = pairs.filter(({ now, old }) => old === null && couldFail(now));
  return gained.length >= gone.filter(couldFail).length;
}
