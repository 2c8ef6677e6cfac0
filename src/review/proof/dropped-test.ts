import { type ChangedFile, basePath, isTestPath } from '../../git/index.js';
import { inlineTestLines } from '../../languages/index.js';
import { type ChangedTest, saysGivenUp, showName } from '../../probes/index.js';
import { groupBy, listSome, stemOf } from '../../system/index.js';
import { isGreen, isOf, passedTests, redOnlyIn } from './compare-runs.js';
import { applyReplacements } from './edits/edit.js';
import { type ProofContext, patienceFor, storedText } from './proof-context.js';
import type { Run } from './prover.js';

const MOST_FILES = 3;

/** Runs, on the new code, the old form of each test that the change deletes, skips or loosens. */
export async function checkDroppedTests(context: ProofContext): Promise<void> {
  const dropped = context.tests.filter(({ how }) => how !== 'added' && how !== 'edited');
  const files = [...groupBy(dropped, ({ file }) => file)];
  for (const [file, tests] of files.slice(0, MOST_FILES)) await checkFile(context, file, tests);
  const rest = files.slice(MOST_FILES).map(([{ path }]) => path);
  if (rest.length > 0) context.notice(`The old tests of these files were not run: ${listSome(rest)}.`);
}

async function checkFile(context: ProofContext, file: ChangedFile, dropped: readonly ChangedTest[]): Promise<void> {
  const { suite, head, prover } = context;
  const text = await withOldTests(context, file);
  if (text === null) return context.notice(`The old tests of ${file.path} were not run, because it is not UTF-8 text.`);
  const files = { [file.path]: text };
  const trial = { command: suite.commandFor([file.path]) ?? suite.command, files, limitMs: patienceFor(head) };
  const run = await context.run('head', trial);
  const isAlone = !context.tests.some((test) => test.file === file && test.how === 'edited');
  const suspects = failedAmong(dropped, run, head, isAlone);
  if (suspects.length === 0) return;

  const old = await prover.setup('base');
  const base = await context.run('base', { command: old.suite.commandFor([basePath(file)]) ?? old.suite.command });
  const again = await context.run('head', { ...trial, again: true });
  const failing = failedAmong(suspects, again, head, isAlone).filter((test) =>
    base.tests === null
      ? isGreen(base)
      : passedTests(base).some((result) => isOf(result, test)) && !failedAmong([test], base, head, false)[0],
  );
  const [first] = failing;
  const names = (tests: readonly ChangedTest[]): string => listSome(tests.map(({ name }) => showName(name)));
  if (!first)
    return context.notice(`Red at the base, or flipped on a second run, so they prove nothing: ${names(suspects)}.`);
  const patch = await (await prover.shared('tests', 'head').sandbox()).patchOf(files);
  context.report({
    title: `A test that this change ${VERBS[first.how]} fails on the new code`,
    body:
      `In ${failing.length === 1 ? 'its' : 'their'} old form, ${names(failing)} passed at the base and failed at the head, so behaviour that was tested has changed. ` +
      'If that is meant, test the new behaviour and say so in the description. If not, bring the test back and mend the code.',
    path: file.path,
    line: first.line,
    side: first.side,
    key: JSON.stringify(failing.map(({ name }) => name)),
    // "Remove flaky tests" is not enough: the author may not know that the behaviour changed.
    excused: saysGivenUp(context.review.change, [...failing.map(({ name }) => name), stemOf(file.path)]),
    proof: { status: 'reproduced', command: run.command, files: {}, patch, output: run.output },
  });
}

const VERBS: Partial<Record<ChangedTest['how'], string>> = {
  deleted: 'deletes',
  skipped: 'skips',
  loosened: 'loosens',
};

/** An exit code can blame the dropped tests only if they are alone in the file in having an older form. */
function failedAmong(tests: readonly ChangedTest[], run: Run, head: Run, isAlone: boolean): ChangedTest[] {
  if (!run.built || run.stopped !== null) return [];
  if (run.tests === null) return isAlone && run.code !== 0 ? [...tests] : [];
  const failed = redOnlyIn(run, head).filter(({ status }) => status === 'failed');
  return tests.filter((test) => failed.some((result) => isOf(result, test)));
}

/** A test file as it was. In a source file with tests of its own, only those go back. */
async function withOldTests({ review }: ProofContext, file: ChangedFile): Promise<string | null> {
  const inline = inlineTestLines(file.before);
  if (isTestPath(basePath(file)) || inline.size === 0) return storedText(review, 'base', basePath(file));
  const text = await storedText(review, 'head', file.path);
  const undone = file.hunks
    .filter(({ oldStart }) => inline.has(oldStart))
    .map(({ oldStart, oldCount, newStart, newCount }) => ({
      line: newStart,
      count: newCount,
      lines: file.before.slice(oldStart - 1, oldStart - 1 + oldCount),
    }));
  return text === null ? null : applyReplacements(text, undone);
}
