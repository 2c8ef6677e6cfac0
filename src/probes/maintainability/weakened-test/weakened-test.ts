import { type ChangedFile, basePath, isTestPath } from '../../../git/index.js';
import { type Syntax, languageOf, readSyntax } from '../../../languages/index.js';
import { listSome } from '../../../system/index.js';
import { isHandWritten } from '../../own-code.js';
import type { Hit, Probe, ProbeContext } from '../../probe.js';
import { noticeNoGrammar, noticeUnparsed } from '../../unchecked.js';
import { deletedTests } from './deleted-tests.js';
import { emptyTests } from './empty-tests.js';
import { loosenedAssertions } from './loosened-assertions.js';
import { lostAssertions } from './lost-assertions.js';
import { newMarks } from './new-marks.js';
import { type TestFile, pairTests } from './pair-tests.js';

const MOST_HITS = 3;

export const weakenedTest: Probe = {
  rule: 'maintainability/weakened-test',
  severity: 'concern',
  summary: 'A test is deleted, commented out, skipped or focused, checks less, or is new and asserts nothing.',
  async run(context) {
    noticeNoGrammar(context, 'maintainability');
    const files: TestFile[] = [];
    for (const file of context.change.files.filter(isJudged)) files.push(...(await readTestFile(context, file)));
    const pairing = pairTests(files);
    const { pairs } = pairing;
    const lost = lostAssertions(pairing, context);
    const kinds = [
      newMarks(pairs, 'only', context.change),
      newMarks(pairs, 'skip', context.change),
      await deletedTests(pairing, context.change),
      lost,
      loosenedAssertions(pairs, context.change).filter(
        ({ path }) => !lost.some((hit) => hit.path === path && !hit.excused),
      ),
      emptyTests(pairs),
    ];
    return kinds.flatMap((hits) =>
      [false, true].flatMap((excused) => fold(hits.filter((hit) => (hit.excused ?? false) === excused))),
    );
  },
};

function isJudged(file: ChangedFile): boolean {
  const version = file.status === 'deleted' ? { path: file.path, after: file.before } : file;
  return (file.hunks.length > 0 || isShelved(file)) && isHandWritten(version);
}

/** Renamed to something like `a.test.js.bak`, which nothing runs. */
function isShelved({ path, oldPath, status, after }: ChangedFile): boolean {
  return (
    status === 'renamed' && path.startsWith(`${oldPath}.`) && isTestPath(oldPath ?? '') && !languageOf(path, after)
  );
}

async function readTestFile(context: ProbeContext, file: ChangedFile): Promise<TestFile[]> {
  const after = isShelved(file) ? undefined : await syntaxIfAny(file.path, file.after);
  if (after === null) {
    noticeUnparsed(context, file);
    return [];
  }
  const declaration = languageOf(basePath(file), file.before)?.tests?.declaration;
  const mayHaveHadTests = file.before.some((line) => declaration?.test(line));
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
