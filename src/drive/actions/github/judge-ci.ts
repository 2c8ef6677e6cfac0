// Decides what a commit's runs and checks add up to. Only a real success is a pass.
import type { OtherCheck, WorkflowJob, WorkflowRun } from '../../../github/index.js';
import { groupBy, listSome } from '../../../system/index.js';

export type RunWithJobs = WorkflowRun & { jobs: WorkflowJob[] };

/** All that counts for the commit. */
export interface CiFacts {
  runs: RunWithJobs[];
  others: OtherCheck[];
  /** The checks that must have reported, although they may have been skipped. */
  required: string[];
  /** The checks that must have run and succeeded. */
  named: string[];
  /** How long nothing may have changed before a pass, since a further check could yet register. */
  settleMs: number;
}

export type CiVerdict =
  | { status: 'passed'; checks: string[] }
  | { status: 'pending'; reason: string }
  | { status: 'failed'; runs: RunWithJobs[]; others: OtherCheck[] };

/** Any other event, such as `pull_request_target` or `workflow_run`, may name a commit that it does not test. */
const TESTING_EVENTS = new Set(['push', 'pull_request', 'merge_group', 'workflow_dispatch']);
const IDLE = new Set(['skipped', 'neutral']);
const UNAPPROVED = new Set(['action_required', 'waiting']);

/** For each workflow, the newest run of each event that tests this very commit. */
export function currentRuns(runs: readonly WorkflowRun[], commit: string): WorkflowRun[] {
  const testing = runs.filter((run) => run.commit === commit && !run.isFromFork && TESTING_EVENTS.has(run.event));
  return [
    ...new Map(testing.toSorted((a, b) => a.id - b.id).map((run) => [`${run.workflow} ${run.event}`, run])).values(),
  ];
}

/** A state that is not known here counts as a failure. */
export function hasFailed({ state }: { state: string }): boolean {
  return state !== 'success' && !IDLE.has(state) && !UNAPPROVED.has(state);
}

export function judgeCi({ runs: all, others, required, named, settleMs }: CiFacts, now: number): CiVerdict {
  const runs = [...groupBy(all, (run) => run.workflow).values()].flatMap(decidingRuns);
  const isRed = (each: WorkflowRun | OtherCheck): boolean => each.isOver && hasFailed(each);
  // The checks of Actions are its jobs, of which the runs say more, and what those jobs report.
  const foreign = others.filter(({ isFromActions, name }) => !isFromActions || named.includes(name));
  if ([...runs, ...foreign].some(isRed))
    return { status: 'failed', runs: runs.filter(isRed), others: foreign.filter(isRed) };

  const pending = (names: readonly string[], why: string): CiVerdict | null =>
    names.length === 0 ? null : { status: 'pending', reason: `${why}: ${listSome([...new Set(names)], 8)}.` };
  const where = (test: (each: WorkflowRun | OtherCheck) => boolean): string[] =>
    [...runs, ...foreign].filter(test).map(({ name }) => name);
  const checks = [...runs.flatMap(({ jobs }) => jobs), ...foreign];
  const passed = checks.filter(({ state }) => state === 'success').map(({ name }) => name);
  const reported = [...checks, ...others.filter((each) => each.isOver && !hasFailed(each))].map(({ name }) => name);
  const unready =
    pending(
      where(({ state }) => UNAPPROVED.has(state)),
      "Waiting for a person's approval",
    ) ??
    pending(
      where(({ isOver }) => !isOver),
      'Not finished',
    ) ??
    pending(
      [...required, ...named].filter((name) => !reported.includes(name)),
      'Not reported yet',
    ) ??
    pending(
      named.filter((name) => !passed.includes(name)),
      'Skipped, which is not a pass',
    );
  if (unready) return unready;
  if (passed.length === 0)
    return (
      pending(
        where(() => true),
        'Skipped, which is not a pass',
      ) ?? { status: 'pending', reason: 'Nothing has started yet.' }
    );

  const changedAt = Math.max(...[...runs, ...foreign].map((each) => each.changedAt));
  if (settleMs > 0 && !(now - changedAt >= settleMs))
    return {
      status: 'pending',
      reason: 'All has passed so far. Waiting in case a further check registers (settle_sec).',
    };
  return { status: 'passed', checks: [...new Set(passed)] };
}

/**
 * One workflow may run for a push, a pull request and a dispatch. A run that was cancelled, or that nobody has
 * approved, says nothing if another one has done the job or is doing it.
 */
function decidingRuns(runs: readonly RunWithJobs[]): readonly RunWithJobs[] {
  const isMoot = ({ state }: WorkflowRun): boolean => ['cancelled', 'stale', 'action_required'].includes(state);
  const others = runs.filter((run) => !isMoot(run));
  const isCovered = others.some(({ isOver, jobs }) => !isOver || jobs.some(({ state }) => state === 'success'));
  return isCovered ? others : runs;
}
