import { isSourcePath, readFile } from '../../git/index.js';
import { readSyntax } from '../../languages/index.js';
import { showName } from '../../probes/index.js';
import { type TestResult, UNFINISHED } from '../../sandbox/index.js';
import { UserError, listSome, plural } from '../../system/index.js';
import { endingOf, isGreen, passedTests, redOnlyIn, redTests, wantsNetwork } from './compare-runs.js';
import { type ProofContext, type ProvedHit, endOf, patienceFor } from './proof-context.js';
import type { Run, Trial } from './prover.js';

const MEND_IT = 'Mend the test that does that, or set `prove.test` to leave it out.';

/**
 * For a head whose tests do not all pass: finds out whose doing that is. It resolves to whether the tests that do pass
 * can still judge edits, and rejects if nothing can be told.
 */
export async function checkFailingTests(context: ProofContext): Promise<boolean> {
  const { head, prover } = context;
  const { suite, hasTests } = await prover.setup('base');
  const own = await compare(context, hasTests ? suite.command : null);
  if (own === 'flipped') return false;
  const hit = own === null || own.unsure ? ((await compareLaterParts(context)) ?? own) : own;
  if (hit) context.report(hit);
  else if (passedTests(head).length === 0) {
    throw await cannotTell(
      context,
      'No test passed. Set `prove.test` and `prove.prepare` to what works with no network.',
    );
  }
  return hit === null;
}

/** `atBase` is the base's form of the command that failed. Null if it has none. */
async function compare(context: ProofContext, atBase: string | null): Promise<ProvedHit | 'flipped' | null> {
  const { head } = context;
  if (head.stopped !== null) throw await cannotTell(context, MEND_IT);
  const byTest = head.built && redTests(head).length > 0;
  const hit = await (byTest ? compareTests(context, atBase) : compareCommands(context, atBase));
  return hit !== null && hit !== 'flipped' && (await passesPlainly(context)) ? 'flipped' : hit;
}

/** What makes a runner report can itself break a test. The author's own run has none of that. */
async function passesPlainly(context: ProofContext): Promise<boolean> {
  const { head } = context;
  if (head.tests === null || head.code === 0) return false;
  const { code } = await context.run('head', { command: head.command, plain: true, limitMs: patienceFor(head) });
  if (code === 0)
    context.notice(`\`${head.command}\` passes when it does not report test by test, so its failure proves nothing.`);
  return code === 0;
}

/** In `a && b`, a failure of `a` hides `b`, and one of `b` may have no result to show for it. So `b` is run by itself. */
async function compareLaterParts(context: ProofContext): Promise<ProvedHit | null> {
  const { suite, later } = await context.prover.setup('head');
  for (const command of new Set([...later, ...suite.unreached(context.head.tests ?? [])])) {
    const head = await context.run('head', { command });
    const hit = isGreen(head) ? null : await compare({ ...context, head }, command);
    if (hit !== null && hit !== 'flipped' && !hit.unsure) return hit;
  }
  return null;
}

/** The tests of a file that the change renames get the names that they have at the head. */
async function runAtBase(context: ProofContext, trial: Trial): Promise<Run> {
  const renamed = new Map(
    context.review.change.files.flatMap(({ status, oldPath, path }) =>
      status === 'renamed' ? [[oldPath, path] as const] : [],
    ),
  );
  const base = await context.run('base', trial);
  const tests = base.tests?.map((test) => {
    const file = renamed.get(test.file);
    return file && test.file ? { ...test, file, name: test.name.replace(test.file, () => file) } : test;
  });
  return { ...base, tests: tests ?? null };
}

async function compareTests(context: ProofContext, atBase: string | null): Promise<ProvedHit | null> {
  const { head, prover } = context;
  const { suite } = await prover.setup('base');
  const files = [...new Set(redTests(head).map(({ file }) => file))];
  const narrow = atBase !== null && files.every((file) => file !== null) ? suite.commandFor(files) : null;
  // The usual case is cheap: the same few tests cannot pass in a sandbox at all.
  let base = narrow === null ? null : await runAtBase(context, { command: narrow });
  if (atBase !== null && (base === null || redOnlyIn(head, base).length > 0))
    base = await runAtBase(context, { command: atBase });
  if (base?.stopped)
    throw await cannotTell(
      { ...context, head: base },
      'That was at the base, so the failures at the head cannot be compared.',
    );

  const suspects = base ? redOnlyIn(head, base) : redTests(head);
  const old = redTests(head).filter((test) => !suspects.includes(test));
  if (old.length > 0) context.notice(`Red at the base too, so they prove nothing: ${namesOf(old)}.`);
  if (suspects.length === 0 && old.some(isUnfinished))
    throw await cannotTell(context, `It ends before all its tests have run, as it does at the base. ${MEND_IT}`);
  if (suspects.length === 0) return null;
  if (base && !isGreen(base) && passedTests(base).length === 0) {
    context.notice(`No test could pass at the base, so these failures prove nothing: ${namesOf(suspects)}.`);
    return null;
  }

  const again = await context.run('head', { command: head.command, again: true });
  // A second run that reports nothing has not shown that anything flips.
  if (again.tests === null) throw await cannotTell({ ...context, head: again }, 'That was on its second run.');
  const baseAgain = base && (await runAtBase(context, { command: base.command, again: true }));
  const steady = baseAgain ? redOnlyIn(again, baseAgain) : redTests(again);
  const failing = suspects.filter(({ name }) => steady.some((test) => test.name === name));
  const flipped = [...suspects.filter((test) => !failing.includes(test)), ...redOnlyIn(again, head)];
  if (flipped.length > 0) context.notice(`Flipped on a second run, so they prove nothing: ${namesOf(flipped)}.`);
  return failing.length === 0 ? null : hitFor(context, failing, base);
}

async function hitFor(context: ProofContext, failing: readonly TestResult[], base: Run | null): Promise<ProvedHit> {
  const passed = base ? passedTests(base) : [];
  const passedBefore = (red: TestResult): boolean => passed.some((test) => standsFor(red, test));
  const offline = failing.filter(({ message }) => wantsNetwork(message));
  const ours = failing.filter((test) => !offline.includes(test));
  const broken = ours.filter(passedBefore);
  // Where other tests are red in the sandbox, a new one may be red for the same reason.
  const isSure = broken.length > 0 || (ours.length > 0 && base !== null && isGreen(base));
  const shown = [...broken, ...failing.filter((test) => !broken.includes(test))];
  const doubt =
    ours.length === 0
      ? ' That may be only because the sandbox has no network.'
      : ' The base cannot show that the sandbox has all that the tests need, so that may be the cause.';
  const listed = shown.slice(0, 5).map(({ name, message }) => `- ${showName(name)}${firstLine(message)}`);
  return {
    ...(await placeOf(context, shown[0])),
    title:
      broken.length > 0
        ? `${plural(broken.length, 'test passes', 'tests pass')} at the base and ${broken.length === 1 ? 'fails' : 'fail'} with this change`
        : `${plural(shown.length, 'new test fails', 'new tests fail')}`,
    body: [
      `Failed in both of two runs.${isSure ? '' : doubt}`,
      [...listed, ...(shown.length > 5 ? [`- and ${shown.length - 5} more`] : [])].join('\n'),
      'Mend the code, or change the test if the new behaviour is meant.',
    ].join('\n\n'),
    key: JSON.stringify(shown.map(({ name }) => name).sort()),
    unsure: !isSure,
    proof: { status: 'reproduced', command: context.head.command, files: {}, output: context.head.output },
  };
}

/** A failure can be that of a whole file, or of the whole run. */
function standsFor(red: TestResult, test: TestResult): boolean {
  if (isUnfinished(red)) return true;
  return red.status === 'unloaded' || red.name === red.file ? test.file === red.file : test.name === red.name;
}

function isUnfinished({ name }: TestResult): boolean {
  return name.startsWith(UNFINISHED);
}

function firstLine(message: string): string {
  const line = message.trim().split('\n', 1).join('').replaceAll('`', "'");
  return line === '' ? '' : `: \`${line}\``;
}

/** For a runner that gives only an exit code, and for a failure that is no test's, such as the compiler's. */
async function compareCommands(context: ProofContext, atBase: string | null): Promise<ProvedHit | 'flipped' | null> {
  const { head } = context;
  const base = atBase === null ? null : await context.run('base', { command: atBase });
  const isBaseBetter = base !== null && (isGreen(base) || (!head.built && passedTests(base).length > 0));
  if (!isBaseBetter) {
    // Where a test is red at the base, that is why the command fails there, which excuses nothing here.
    if (passedTests(head).length > 0 && !(base && redTests(base).length > 0)) {
      context.notice(
        `No test failed, yet \`${head.command}\` ${endingOf(head)}. It fails at the base too, so that proves nothing.`,
      );
      return null;
    }
    const why = base ? 'It fails at the base too' : 'The base has no tests to compare with';
    throw await cannotTell(context, `${why}. Set \`prove.test\` and \`prove.prepare\` to what works with no network.`);
  }
  const again = await context.run('head', { command: head.command, again: true });
  const baseAgain = isGreen(again) ? base : await context.run('base', { command: base.command, again: true });
  if (isGreen(again) || isGreen(baseAgain) !== isGreen(base)) {
    const flip = `\`${head.command}\` flipped on a second run${isGreen(again) ? '' : ' at the base'}, so its failure proves nothing.`;
    context.notice(flip);
    return 'flipped';
  }
  const offline = wantsNetwork(head.output) && !wantsNetwork(base.output);
  return {
    ...(await placeOf(context, redTests(head)[0])),
    title: head.built ? 'The tests pass at the base and fail with this change' : 'The tests no longer build',
    body:
      `\`${head.command}\` ${endingOf(head)} in both of two runs, and works at the base.` +
      (offline ? ' That may be only because the sandbox has no network.' : ''),
    key: head.command,
    // A linter or a coverage floor in the same command is not a test.
    unsure: offline || base.command !== head.command || (passedTests(head).length > 0 && head.built),
    proof: { status: 'reproduced', command: head.command, files: {}, output: head.output },
  };
}

/** The test's own line, where its file says which that is. Else the first line that the change wrote. */
async function placeOf(
  { review }: ProofContext,
  test: TestResult | undefined,
): Promise<Pick<ProvedHit, 'path' | 'line'>> {
  const { repo, change } = review;
  const lines = test?.file ? await readFile(repo, change.head, test.file) : 'absent';
  if (test?.file && typeof lines !== 'string') {
    const cases = (await readSyntax(test.file, lines))?.tests.cases ?? [];
    // The file's own name may hold that of another of its tests.
    const title = test.name.replace(test.file, '');
    const [own] = cases
      .filter(({ name }) => title.includes(name))
      .sort((a, b) => b.fullName.length - a.fullName.length);
    return { path: test.file, line: own?.line ?? null };
  }
  const file = change.files.find(({ path }) => isSourcePath(path)) ?? change.files[0];
  return { path: file?.path ?? null, line: file?.hunks.find(({ newCount }) => newCount > 0)?.newStart ?? null };
}

function namesOf(tests: readonly TestResult[]): string {
  return listSome(tests.map(({ name }) => name));
}

async function cannotTell({ head, review }: ProofContext, cure: string): Promise<UserError> {
  const output = await endOf(review, head.output);
  return new UserError(
    `\`${head.command}\` ${endingOf(head)}. ${cure}${output === '' ? '' : ` Its output ends:\n${output}`}`,
  );
}
