// What a `freeze` step means for the steps that depend on it.
import { listChanges, readTree } from '../../../git/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { listSome, plural } from '../../../system/index.js';
import { changedSinceFrozen, touchesFrozen } from '../../guard/frozen.js';
import { touchedPaths } from '../../guard/judge-diff.js';
import { isUnder, tidyScope } from '../../guard/scope.js';
import type { Frozen } from '../../journal/frozen.js';
import { ancestorsOf } from '../../schema/dependencies.js';
import type { WorkflowStep } from '../../schema/workflow.js';
import { fillText } from '../../templates/fill-templates.js';
import type { AttemptResult, StepAttempt, StepContext } from '../step-type.js';
import { type TestsRun, describeFailures, isGreen, runTests, withNewServices } from './test-command.js';

const MOST_NAMED = 3;

type Worked = AttemptResult & { work: string };

export function frozenBefore({ context: { state, workflow }, step }: StepAttempt): Frozen[] {
  if (state.frozen.length === 0) return [];
  const earlier = ancestorsOf(step, workflow.steps);
  return state.frozen.filter((frozen) => earlier.includes(frozen.step));
}

/** Rejects unless the frozen tests pass before an agent's work, so that a failure after it is the work's. */
export async function checkBefore(attempt: StepAttempt<WorkflowStep>): Promise<void> {
  const { step, sandbox, start, log } = attempt;
  if (!step.traits.isAgent || step.traits.changes !== 'kept') return;
  // A file that may not be retired is refused before the agent is paid for.
  await retiredBy(attempt);
  if (frozenBefore(attempt).length === 0 || (await sandbox.snapshot(step.name)) !== start) return;
  log('Before the change:\n');
  const { problem } = await runFrozen(attempt, start);
  await sandbox.putBack(start);
  if (problem !== null)
    throw new StepFailure(`Nothing was tried, because the tests fail before the change. ${problem}`);
}

/** Why `work` may not be kept, whatever the step's scope is, or null. */
export async function guardFrozen({ context, start }: StepAttempt, work: string): Promise<string | null> {
  // This holds for the step that wrote the tests too, if work is sent back to it.
  const { frozen } = context.state;
  if (frozen.length === 0 || work === start) return null;
  return touchesFrozen(frozen, touchedPaths(await listChanges(context.repo, start, work)));
}

/** Fails work that is otherwise sound unless the frozen tests pass on it. Then deletes the tests that it retires. */
export async function checkAfter(attempt: StepAttempt<WorkflowStep>, done: Worked): Promise<Worked> {
  const { step, sandbox, start, log, signal } = attempt;
  const isKept = done.failure === null && done.stop?.status !== 'parked';
  if (!isKept || frozenBefore(attempt).length === 0) return done;
  const retired = await retiredBy(attempt);
  if (done.work === start && retired === null) return done;

  await sandbox.refresh(log, signal);
  log('After the change:\n');
  let { work } = done;
  const runOn = (commit: string): Promise<FrozenRun> => withNewServices(attempt, (served) => runFrozen(served, commit));
  let run = await runOn(start);
  if (retired !== null) {
    // What the tests leave behind is no part of the work.
    await sandbox.putBack(done.work);
    if (!run.lost.some(({ file }) => file !== null && isUnder(file, [retired])))
      return { ...done, failure: `The tests in ${retired} still pass, so what they pin is still there.` };
    await sandbox.exec(['rm', '-rf', '--', retired], { signal });
    work = await sandbox.snapshot(step.name);
    log(`Without ${retired}, which a person has allowed to go:\n`);
    run = await runOn(work);
  }
  await sandbox.putBack(run.problem === null ? work : done.work);
  return run.problem === null ? { ...done, work } : { ...done, failure: `The change alters behaviour. ${run.problem}` };
}

/** Why a commit may not be delivered, or null. */
export async function judgeFrozen(
  { repo, state }: Pick<StepContext, 'repo' | 'state'>,
  commit: string,
): Promise<string | null> {
  for (const frozen of state.frozen) {
    const [tree, base, baseThen] = await Promise.all([
      readTree(repo, commit),
      readTree(repo, state.base),
      readTree(repo, frozen.base ?? state.base),
    ]);
    // What came in with a merge of the base branch is no change of this run's.
    const isMerged = (path: string): boolean =>
      base.get(path)?.oid !== baseThen.get(path)?.oid && tree.get(path)?.oid === base.get(path)?.oid;
    const changed = changedSinceFrozen(frozen, tree, thawedIn(state)).filter((path) => !isMerged(path));
    if (changed.length > 0)
      return `These are not as the step ${frozen.step} froze them: ${listSome(changed, 20)}. Make every step that changes them come before that one.`;
  }
  return null;
}

/** The thawed files that `commit` no longer has. Sending work back does not bring them back. */
export async function retiredIn({ repo, state }: StepContext, commit: string): Promise<string[]> {
  const paths = [...(await readTree(repo, commit)).keys()];
  return thawedIn(state).filter((thawed) => !paths.some((path) => isUnder(path, [thawed])));
}

function thawedIn({ steps }: StepContext['state']): string[] {
  return [...steps.values()].flatMap(({ thawed = [] }) => thawed);
}

/** The file that the step is to retire. Null if there is none, or an earlier round has retired it. */
async function retiredBy({ context, step, start, values }: StepAttempt<WorkflowStep>): Promise<string | null> {
  if (step.traits.retires === undefined) return null;
  const path = tidyScope(fillText(step.traits.retires, values).trim());
  if ((await retiredIn(context, start)).includes(path)) return null;
  const steps = [...context.state.steps.values()];
  if (steps.some(({ status, thawed }) => status === 'completed' && thawed?.includes(path))) return path;
  throw new StepFailure(
    `Nobody has allowed ${path} to go. \`retires\` takes what a person said yes to in a \`thaw\` step.`,
  );
}

interface FrozenRun {
  problem: string | null;
  /** The tests that passed when they were frozen, and do not now. */
  lost: Frozen['passed'];
  /** What ran, if there is no problem. */
  shown: string[];
}

/**
 * Runs each fixed command. Every test that passed then must pass now, so one that is skipped or no longer found counts
 * as failed. Only the tests of thawed files that `commit` no longer has are excused.
 */
export async function runFrozen(attempt: StepAttempt, commit: string): Promise<FrozenRun> {
  const { workflow } = attempt.context;
  const shown: string[] = [];
  for (const frozen of frozenBefore(attempt)) {
    const gone = await retiredIn(attempt.context, commit);
    const due = frozen.passed.filter(({ file }) => file === null || !isUnder(file, gone));
    // The folder and the variables are those of the step that froze it.
    const step = workflow.steps.find(({ name }) => name === frozen.step) ?? attempt.step;
    const run = await runTests({ ...attempt, env: {} }, { ...frozen.command, step }, frozen.limitMs);
    const passing = new Set(run.passed.map(({ name }) => name));
    const lost = due.filter(({ name }) => !passing.has(name));
    if (lost.length > 0 || !isGreen(run))
      return { problem: `${describeLoss(lost, run)}\n${describeFailures(run)}`, lost, shown };
    shown.push(`${run.transcript}\nThe frozen tests pass: ${plural(due.length, 'test')}.`);
  }
  return { problem: null, lost: [], shown };
}

function describeLoss(lost: Frozen['passed'], run: TestsRun): string {
  if (run.isTimedOut) return 'The frozen tests did not finish.';
  if (lost.length === 0) return "The frozen tests' command fails.";
  const names = lost.map(({ name }) => name);
  return `These frozen tests ${isGreen(run) ? 'were skipped or not found' : 'no longer pass'}: ${listSome(names, MOST_NAMED)}.`;
}
