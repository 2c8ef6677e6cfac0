import { readBlobs, readTree } from '../../../git/index.js';
import { type LineBreak, applyBreak, findFileBreaks } from '../../../review/index.js';
import { ServiceFailure, StepFailure } from '../../../sandbox/index.js';
import { UserError, nearest, plural } from '../../../system/index.js';
import { fillPaths, isUnder } from '../../guard/scope.js';
import { ancestorsOf } from '../../schema/dependencies.js';
import { type Keys, defaulted, readerOf, several } from '../../schema/keys.js';
import { readPaths, variablePath } from '../../schema/path-keys.js';
import { whole } from '../../schema/value-fields.js';
import { type AttemptResult, type StepAttempt, type StepContext, type StepType, failed } from '../step-type.js';
import { type Tried, judgeEdits, outcomeOf, spreadOut } from './judge-edits.js';
import {
  COMMAND_KEYS,
  type StepWithTests,
  type TestsRun,
  isGreen,
  readTestCommand,
  runTests,
  testCommandOf,
  whyUnsound,
  withNewServices,
} from './test-command.js';

interface MutateStep extends StepWithTests {
  files: string[];
  minNoticed: number;
  maxEdits: number;
}

const KEYS = {
  files: { ...several('The files and folders to break', variablePath), required: true },
  ...COMMAND_KEYS,
  minNoticed: defaulted('The percentage of the edits that the tests must notice', whole(1, 100), 80),
  maxEdits: defaulted('How many edits are tried, spread over the files', whole(1, 500), 40),
} satisfies Keys;

export const mutateStep: StepType<MutateStep> = {
  description: 'Breaks code in small ways, and fails unless the tests notice',
  keys: KEYS,

  read(at, common, { uses }) {
    const read = readerOf(at, KEYS);
    const limits = { minNoticed: read('minNoticed'), maxEdits: read('maxEdits') };
    return { ...common, ...readTestCommand(at, uses), ...limits, files: readPaths(at.get('files'), uses) };
  },

  traits: () => ({ changes: 'none' }),

  /** Files that no earlier step may change are as at the base, so a wrong path can show before an agent is paid for. */
  async preflight(step, context) {
    const { steps, vars } = context.workflow;
    const files = fillPaths(step.files, vars);
    const earlier = ancestorsOf(step, steps);
    const mayChange = steps.some(({ name, traits: { changes, scope } }) => {
      if (!earlier.includes(name) || changes !== 'kept') return false;
      const paths = scope && fillPaths(scope, vars);
      return !paths || paths.some((path) => isUnder(path, files)) || files.some((file) => isUnder(file, paths));
    });
    const found = mayChange ? [] : await findEdits(context, context.state.base, files);
    if (typeof found === 'string') throw new UserError(`The step ${step.name} cannot pass. ${found}`);
  },

  async perform(attempt) {
    const result = await mutate(attempt);
    if (result.failure === null) attempt.log(`${result.output}\n`);
    // Another attempt would find the same.
    return { ...result, final: true };
  },
};

/** The edits, or why there are none. */
async function findEdits({ repo }: StepContext, commit: string, files: string[]): Promise<LineBreak[] | string> {
  const paths = [...(await readTree(repo, commit)).keys()];
  const absent = files.find((file) => !paths.some((path) => isUnder(path, [file])));
  if (absent !== undefined) {
    const guess = nearest(absent, paths);
    return `No committed file or folder is named ${absent}. ${guess ? `Did you mean ${guess}?` : "Give its path from the repository's root."}`;
  }
  const edits = await findFileBreaks(repo, commit, (path) => isUnder(path, files));
  return edits.length > 0
    ? edits
    : `No breaking edit can be made to ${files.join(', ')}, so nothing would show that tests notice one. Edits are made inside functions, in Python, JavaScript, TypeScript, Go and Rust. Tests get none.`;
}

async function mutate(attempt: StepAttempt<MutateStep>): Promise<AttemptResult> {
  const { context, step, start, log } = attempt;
  const files = fillPaths(step.files, context.workflow.vars);
  const possible = await findEdits(context, start, files);
  if (typeof possible === 'string') return failed(possible);
  // An attempt that ran out of time may have left an edit in place.
  if (attempt.state.failures > 0) await attempt.sandbox.putBack(start);
  const command = testCommandOf(attempt);
  const asItIs = await runTests(attempt, command);
  const unsound = whyUnsound(asItIs);
  if (unsound !== null) return failed(unsound);

  const edits = spreadOut(possible, step.maxEdits);
  const paths = [...new Set(edits.map(({ path }) => path))];
  const quiet = { ...attempt, log: () => undefined };
  // An edit can make a loop endless.
  const runEdited = editedRunner(quiet, () =>
    withNewServices(quiet, (served) => runTests(served, command, 3 * asItIs.ms + 10_000)),
  );

  // Tests that read the code's text, or that fail by chance, would seem to notice every edit.
  const harmless = await runEdited(paths, (file) => Buffer.concat([file, Buffer.from('\n')]));
  if (harmless === null || !isGreen(harmless)) {
    const why = 'They must check what the code does and not its text, and give the same result each time.';
    return failed(`The tests fail when only an empty line is added to the code. ${why}\n${harmless?.transcript ?? ''}`);
  }

  log(`Trying ${plural(edits.length, 'edit')}.\n`);
  const tried: Tried[] = [];
  for (const edit of edits) {
    const outcome = outcomeOf(await runEdited([edit.path], (file) => applyBreak(file, edit)));
    log(`${edit.path}:${edit.line}: ${outcome}\n`);
    tried.push({ edit, outcome });
  }
  const judged = judgeEdits(tried, { least: step.minNoticed, possible: possible.length, tests: asItIs.passed.length });
  return { ...judged, code: judged.failure === null ? 0 : 1, ran: { code: asItIs.code, command: command.text } };
}

function nullIfUnserved(error: unknown): null {
  if (error instanceof ServiceFailure) return null;
  throw error;
}

const WRITE = 'base64 --decode > "$1" && TZ=UTC0 touch -t "$2" "$1"';

/** Gives the function that runs the tests with some files edited. It gives null if a preparation or a service fails on them. */
function editedRunner(
  { context: { repo }, sandbox, start, log, signal }: StepAttempt,
  run: () => Promise<TestsRun>,
): (paths: readonly string[], edit: (file: Buffer) => Buffer) => Promise<TestsRun | null> {
  let writtenAt = Date.now();

  async function write(path: string, bytes: Buffer): Promise<void> {
    // Python and `make` tell two versions of a file apart by its time, to the second.
    writtenAt = Math.max(Date.now(), writtenAt + 1000);
    const stamp = new Date(writtenAt)
      .toISOString()
      .slice(0, 19)
      .replace(/[-T]|:(?=.*:)/g, '')
      .replace(':', '.');
    const argv = ['bash', '-c', WRITE, 'write', `./${path}`, stamp];
    const { code, stderr } = await sandbox.exec(argv, { input: bytes.toString('base64'), signal });
    if (code !== 0) throw new StepFailure(`Cannot edit ${path}: ${stderr.trim()}`);
  }

  async function stored(path: string): Promise<Buffer> {
    const oid = (await readTree(repo, start)).get(path)?.oid ?? '';
    const blob = (await readBlobs(repo, [oid])).get(oid);
    if (!Buffer.isBuffer(blob)) throw new StepFailure(`Cannot read ${path}.`);
    return blob;
  }

  const isPrepared = (): Promise<boolean> =>
    sandbox.refresh(log, signal).then(
      () => true,
      (error: unknown) => (error instanceof StepFailure && !signal.aborted ? false : Promise.reject(error)),
    );

  return async (paths, edit) => {
    const files = new Map<string, Buffer>();
    for (const path of paths) files.set(path, await stored(path));
    for (const [path, bytes] of files) await write(path, edit(bytes));
    const result = (await isPrepared()) ? await run().catch(nullIfUnserved) : null;
    for (const [path, bytes] of files) await write(path, bytes);
    return result;
  };
}
