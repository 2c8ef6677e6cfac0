import { type Change, isTestPath, readTree } from '../../git/index.js';
import { isFix, showName } from '../../probes/index.js';
import type { Overlay } from '../../sandbox/index.js';
import { folderOf, listSome, memoise } from '../../system/index.js';
import { type Effect, effectOf, isGreen, isOf, passedTests, redTests } from './compare-runs.js';
import { type Edit, applyReplacements } from './edits/edit.js';
import { type ProofContext, patienceFor, storedText } from './proof-context.js';
import { OutOfTime, type Run } from './prover.js';
import { relatedTests } from './related-tests.js';

const MOST_SHOWN = 3;
const MOST_TRIED = 12;
/** Of `prove.minutes`, what edits leave for reproducing the models' blockers. */
const MODELS_SHARE = 0.5;

export interface EditCounts {
  tried: number;
  noticed: number;
}

interface Survivor {
  edit: Edit;
  files: Overlay;
  run: Run;
}

/** Makes each edit in turn, and reports those that no test notices. What is left when time runs out is named. */
export async function checkUntestedChange(
  context: ProofContext,
  edits: readonly Edit[],
  counts: EditCounts,
): Promise<void> {
  const { review, prover, suite } = context;
  const { repo, change, config, lenses } = review;
  const testFiles = [...(await readTree(repo, change.head)).keys()].filter((path) => suite.isTestFile(path));
  const reserveMs = lenses.some(({ model }) => model) ? MODELS_SHARE * config.prove.minutes * 60_000 : 0;
  const tryEdit = editTrier(context, (path) => relatedTests(path, testFiles, change), counts);
  // Each finding costs a run of the whole suite, which one note is worth.
  const most = isMeantToBeTested(context) ? MOST_SHOWN : 1;
  let left = [...edits];
  let [shown, why] = [0, ''];
  try {
    for (let edit = left[0]; edit && why === ''; edit = left[0]) {
      if (prover.leftMs < reserveMs) throw new OutOfTime();
      const red = redNear(context, relatedTests(edit.path, testFiles, change));
      const survivor = await tryEdit(edit);
      left.shift();
      if (survivor && red.length > 0) {
        context.notice(
          `Could not check ${placeOf(survivor.edit)}, because tests near it are red already: ${listSome(red, 3)}.`,
        );
      } else if (survivor && (await reportSurvivor(context, survivor))) {
        shown++;
        left = left.filter((other) => !goesWith(other, survivor.edit, change));
      }
      if (shown === most)
        why = most === 1 ? 'a change with no tests gets one note' : `only ${most} untested changes are shown`;
      else if (counts.tried >= MOST_TRIED) why = `a review makes about ${MOST_TRIED} edits at most`;
    }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    why = 'time ran out (raise `prove.minutes`)';
  }
  if (left.length > 0) context.notice(`Not tried, because ${why}: ${listSome(left.map(placeOf), 10)}.`);
}

/** Whether one test would be the answer to both edits: they are in namesakes, or the lines of one call the other. */
function goesWith(a: Edit, b: Edit, { files }: Change): boolean {
  const calls = ({ path, line, endLine }: Edit, { subject }: Edit): boolean => {
    const lines = files.find((file) => file.path === path)?.after.slice(line - 1, endLine) ?? [];
    return subject !== null && lines.some((text) => text.split(/[^\w$#]+/).includes(subject));
  };
  return (a.subject !== null && a.subject === b.subject) || calls(a, b) || calls(b, a);
}

function placeOf({ path, line }: Edit): string {
  return `${path}:${line}`;
}

/** Gives the function that tries an edit, then its finer ones, and resolves to the first that every test lets pass. */
function editTrier(
  context: ProofContext,
  related: (path: string) => string[],
  counts: EditCounts,
): (edit: Edit) => Promise<Survivor | null> {
  const { review, suite, head } = context;
  const options = { limitMs: patienceFor(head), bail: isGreen(head) };
  // A command for some files can fail for reasons of its own, such as a coverage floor.
  const isSound = memoise(
    async (command: string) => effectOf(await context.run('head', { command, ...options }), head) === 'unnoticed',
  );

  async function effectOn(path: string, files: Overlay): Promise<{ effect: Effect; run: Run }> {
    const near = related(path);
    const command = near.length > 0 ? suite.commandFor(near) : null;
    if (command !== null && command !== suite.command) {
      const run = await context.run('head', { command, files, ...options });
      const effect = effectOf(run, head);
      if (effect === 'noticed' || (effect === 'unclear' && (await isSound(command)))) return { effect, run };
    }
    const run = await context.run('head', { command: suite.command, files, ...options });
    return { effect: effectOf(run, head), run };
  }

  return async function tryEdit(edit: Edit): Promise<Survivor | null> {
    const text = await storedText(review, 'head', edit.path);
    if (text === null || counts.tried >= MOST_TRIED) return null;
    const files = { [edit.path]: applyReplacements(text, edit.replacements) };
    const { effect, run } = await effectOn(edit.path, files);
    counts.tried++;
    if (effect === 'unnoticed') return { edit, files, run };
    if (effect === 'noticed' || (run.built && run.tests === null)) counts.noticed++;
    for (const finer of edit.finer) {
      const survivor = await tryEdit(finer);
      if (survivor) return survivor;
    }
    return null;
  };
}

/** A test that is red already cannot notice anything. */
function redNear({ head }: ProofContext, related: readonly string[]): string[] {
  const isNear = (file: string | null): boolean =>
    file === null || related.some((each) => each === file || folderOf(each) === file);
  return redTests(head).flatMap(({ name, file }) => (isNear(file) ? name : []));
}

/** Resolves to whether there was a finding to make of it. */
async function reportSurvivor(context: ProofContext, { edit, files, run }: Survivor): Promise<boolean> {
  const { path, line, endLine, subject, kind, doubtful, tripwire } = edit;
  const sandbox = await context.prover.shared('tests', 'head').sandbox();
  if (tripwire && (await goesUnnoticed(context, path, (text) => applyReplacements(text, [tripwire])))) {
    context.notice(`Could not check ${placeOf(edit)}: \`${run.command}\` does not compile that code.`);
    return false;
  }
  if (!tripwire && (await mayRunOldBuild(context, sandbox.made, path))) {
    context.notice(
      `Could not check ${placeOf(edit)}: the tests do not load that file, and may run a build of it. Give the preparation that builds it \`inputs\`.`,
    );
    return false;
  }
  const unrun = unrunTests(context);
  const passed = passedTests(run).length;
  const where = subject === null ? 'these lines' : showName(subject);
  const body = [
    `${kind === 'undo' ? 'With the old code put back' : 'With one small edit that breaks it'}, ${passed > 1 ? `all ${passed.toLocaleString('en-US')} tests still pass` : 'the tests still pass'}.`,
    unrun.length > 0
      ? `These tests of the change did not run in the sandbox, and may cover it: ${listSome(unrun.map(showName), 3)}.`
      : doubtful
        ? 'That is as it should be if both forms do the same. If not, add a test that fails with the edit.'
        : 'If the edit changes behaviour that matters, add a test that fails with it.',
  ];
  context.report({
    title:
      kind === 'undo'
        ? `No test notices when the change to ${where} is undone`
        : `No test notices when ${subject === null ? 'this new code' : where} is broken`,
    body: body.join(' '),
    path,
    line,
    endLine,
    // In new code, what survives is mostly a guard, a message or a wrapper that nobody meant to test.
    excused: kind === 'break' || doubtful || unrun.length > 0 || !isMeantToBeTested(context),
    proof: {
      status: 'reproduced',
      command: run.command,
      files: {},
      patch: await sandbox.patchOf(files),
      output: run.output,
    },
  });
  return true;
}

const DEPENDENCIES =
  /(^|\/)(node_modules|\.venv|\.yarn|\.pnp\.\w+|__pycache__|[^/]*\.egg-info|[^/]*\.lock|[^/]*-lock\.\w+)(\/|$)/;

/** Where preparation may have built the project once and for all, a file that can be made nonsense unnoticed is not what runs. */
async function mayRunOldBuild(context: ProofContext, made: readonly string[], path: string): Promise<boolean> {
  const mayBuild =
    (context.review.config.prove.prepare?.length ?? 0) > 0 || made.some((each) => !DEPENDENCIES.test(each));
  return mayBuild && goesUnnoticed(context, path, (text) => `${text}\n) nonsense (\n`);
}

async function goesUnnoticed(context: ProofContext, path: string, spoil: (text: string) => string): Promise<boolean> {
  const { review, suite, head } = context;
  const files = { [path]: spoil((await storedText(review, 'head', path)) ?? '') };
  const run = await context.run('head', {
    command: suite.command,
    files,
    limitMs: patienceFor(head),
    bail: isGreen(head),
  });
  return effectOf(run, head) === 'unnoticed';
}

/** The change's own tests that were skipped, as happens to those for another system or a database. */
function unrunTests({ head, tests, review }: ProofContext): string[] {
  const results = head.tests ?? [];
  // A test that is declared through a helper, such as `const maybe = hasIt ? it : it.skip`, is known only by its title.
  const byTitle = results.flatMap(({ name, file, status }) => {
    const title = name.split(' > ').at(-1) ?? name;
    const changed = status === 'skipped' ? review.change.files.find(({ path }) => path === file) : undefined;
    const written = changed?.hunks.flatMap(({ newStart, newCount }) =>
      changed.after.slice(newStart - 1, newStart - 1 + newCount),
    );
    return written?.some((line) => line.includes(title)) ? title : [];
  });
  const declared = tests
    .filter(({ how }) => how === 'added' || how === 'edited')
    .filter((test) => {
      const own = results.filter((result) => isOf(result, test));
      const inFile = (file: string | null): boolean =>
        file === null || [test.file.path, folderOf(test.file.path)].includes(file);
      return own.length > 0
        ? own.every(({ status }) => status === 'skipped')
        : results.length > 0 && !results.some(({ file }) => inFile(file));
    })
    .map(({ name }) => name);
  return [...new Set([...declared, ...byTitle])];
}

function isMeantToBeTested({ review: { change }, tests }: ProofContext): boolean {
  const titles = [change.title, ...change.commits.map(({ subject }) => subject)];
  return (
    tests.length > 0 ||
    change.files.some(({ path }) => isTestPath(path)) ||
    titles.some(isFix) ||
    /\bfix(e[sd])?:? +(#\d|https:)/i.test(change.description)
  );
}
