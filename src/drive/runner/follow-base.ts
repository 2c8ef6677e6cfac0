import {
  type Remote,
  buildsOn,
  fetchIntoClone,
  keepCommit,
  listRemote,
  mergeOnto,
  withWorkStore,
  workRef,
} from '../../git/index.js';
import { listSome, shortSha } from '../../system/index.js';
import type { PauseEntry } from '../journal/entries.js';
import { type RunState, commitsOf, isDone } from '../journal/state.js';
import type { DriveProject } from '../project/project.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { WorkflowStep } from '../schema/workflow.js';

/**
 * What to journal if the run's branch has moved: on `remote` if one is given, else in this clone. A run from a detached
 * HEAD has no branch, and follows the remote's default branch only if `orDefault`.
 */
export async function followBase(
  project: DriveProject,
  { id, state, steps }: { id: string; state: RunState; steps: readonly WorkflowStep[] },
  remote: Remote | null,
  { orDefault = false } = {},
): Promise<PauseEntry | null> {
  const { clone, runs } = project;
  const { base, branch } = state;
  if (branch === null && !orDefault) return null;
  const tip = await tipOf(project, id, branch, remote);
  if (tip === null || tip === base) return null;
  const conflicted = (what: string): PauseEntry => ({
    type: 'base-conflicted',
    question:
      `The ${branch === null ? 'default branch' : `branch ${branch}`} has moved to ${shortSha(tip)}, and ${what}\n\n` +
      `Answer "keep" to go on from the old base, ${shortSha(base)}, and merge by hand afterwards. ` +
      'Any other answer tries the merge again.',
  });
  return withWorkStore(clone, runs.dirOf(id), async (store) => {
    if (await buildsOn(store, base, tip)) return null;
    if (!(await buildsOn(store, tip, base))) {
      const why = clone.shallow ? 'This clone is shallow: run `git fetch --unshallow`.' : 'It was rewritten.';
      return conflicted(`does not hold the commit that the run started from. ${why}`);
    }
    const merged = await mergeOnto(store, tip, commitsOf(state));
    if ('conflicts' in merged) return conflicted(`the work conflicts with it in ${listSome(merged.conflicts, 50)}.`);
    for (const commit of merged.commits.values()) await keepCommit(clone, workRef(id, `merged/${commit}`), commit);
    await keepCommit(clone, workRef(id, 'result'), merged.commits.get(state.result) ?? tip);
    const done = [...state.steps.values()].filter(isDone).map(({ name }) => name);
    const again = toRepeat(steps).filter((name) => done.includes(name));
    return { type: 'base-merged', base: tip, commits: Object.fromEntries(merged.commits), again };
  });
}

const refOf = (branch: string | null): string => (branch === null ? 'HEAD' : `refs/heads/${branch}`);

/** Null for `branch` is the default branch. It fetches nothing. */
export async function remoteTip({ repo }: DriveProject, remote: Remote, branch: string | null): Promise<string | null> {
  return (await listRemote(repo, remote, [refOf(branch)])).get(refOf(branch)) ?? null;
}

export async function tipOf(
  project: DriveProject,
  id: string,
  branch: string | null,
  remote: Remote | null,
): Promise<string | null> {
  const ref = refOf(branch);
  if (remote === null) return project.clone.git.commit(ref);
  if ((await remoteTip(project, remote, branch)) === null) return null;
  return fetchIntoClone(project, remote, { ref, keepAs: workRef(id, 'tip') });
}

/**
 * The steps that run again on a new base: those that judge or deliver the work, and any step between two of those, so
 * that the later one still waits for the earlier.
 */
function toRepeat(steps: readonly WorkflowStep[]): string[] {
  const judges = steps.filter(({ traits }) => traits.judges || traits.delivers);
  const isBetween = (step: WorkflowStep): boolean =>
    judges.some(({ name }) => ancestorsOf(step, steps).includes(name)) &&
    judges.some((judge) => ancestorsOf(judge, steps).includes(step.name));
  return steps.filter((step) => judges.includes(step) || isBetween(step)).map(({ name }) => name);
}
