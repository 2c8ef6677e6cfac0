import { type ChangedFile, basePath } from '../../git/change.js';
import { type Syntax, readSyntax } from '../../syntax/read-syntax.js';
import { listSome } from '../../system/words.js';
import { isHandWritten } from '../is-hand-written.js';
import { noticeNoGrammar, noticeUnparsed } from '../notice-no-grammar.js';
import type { Hit, Probe, ProbeContext } from '../probe.js';
import { emptyTests } from './weakened-test/empty-tests.js';
import { lostAssertions } from './weakened-test/lost-assertions.js';
import { newMarks } from './weakened-test/new-marks.js';
import { type TestFile, pairTests } from './weakened-test/pair-tests.js';

const MOST_HITS = 3;

export const weakenedTest: Probe = {
  rule: 'maintainability/weakened-test',
  severity: 'concern',
  summary: 'A test is focused with `.only`, is newly skipped, loses assertions, or is new and asserts nothing.',
  async run(context) {
    noticeNoGrammar(context, 'maintainability');
    const files: TestFile[] = [];
    for (const file of context.change.files.filter(isJudged)) files.push(...(await readTestFile(context, file)));
    const pairs = pairTests(files);
    if (pairs.length === 0) return [];
    const kinds = [
      newMarks(pairs, 'only'),
      newMarks(pairs, 'skip'),
      lostAssertions(pairs, context.change),
      emptyTests(pairs),
    ];
    return kinds.flatMap((hits) =>
      [false, true].flatMap((excused) => fold(hits.filter((hit) => (hit.excused ?? false) === excused))),
    );
  },
};

function isJudged(file: ChangedFile): boolean {
  return file.hunks.length > 0 && isHandWritten(file);
}

async function readTestFile(context: ProbeContext, file: ChangedFile): Promise<TestFile[]> {
  const after = await syntaxIfAny(file.path, file.after);
  if (after === null) {
    noticeUnparsed(context, file);
    return [];
  }
  // A file with no tests now is read only if it may have handed them to another.
  const mayHaveHadTests = after?.tests.cases.length || /test|spec/i.test(basePath(file));
  const before = mayHaveHadTests ? await syntaxIfAny(basePath(file), file.before) : undefined;
  return before === null ? [] : [{ file, before, after }];
}

async function syntaxIfAny(path: string, lines: readonly string[]): Promise<Syntax | null | undefined> {
  return lines.length === 0 ? undefined : readSyntax(path, lines);
}

/** One hit for each of the first few files; it lists the other places. */
function fold(hits: readonly Hit[]): Hit[] {
  const shown: { hit: Hit; rest: string[] }[] = [];
  for (const hit of hits) {
    const host = shown.find((each) => each.hit.path === hit.path) ?? shown[MOST_HITS - 1];
    if (host) host.rest.push(host.hit.path === hit.path ? `line ${hit.line}` : `${hit.path}:${hit.line}`);
    else shown.push({ hit, rest: [] });
  }
  return shown.map(({ hit, rest }) =>
    rest.length > 0 ? { ...hit, body: `${hit.body}\n\nAlso at ${listSome(rest, 10)}.` } : hit,
  );
}
