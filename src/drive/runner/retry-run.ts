import { keepCommit, mergeWork, withWorkStore, workRef } from '../../git/index.js';
import type { RunReport } from '../../report/index.js';
import { UserError, clip, listSome, shortSha, unknownName } from '../../system/index.js';
import { goneFromRemote } from '../handover/find-run.js';
import { reclaimForRetry } from '../memory/hold-claims.js';
import { type RunState, commitsOf, followsFailure } from '../journal/state.js';
import { type DriveProject, personOf } from '../project/project.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { Workflow } from '../schema/workflow.js';
import { reopenRun } from './reopen-run.js';
import { goOn, reload } from './resume-run.js';

/** Goes on with a failed run. Its finished steps stand, except `from` and those that depend on it. */
export function retryRun(project: DriveProject, id: string, from?: string): Promise<RunReport> {
  return reopenRun(project, id, async (run) => {
    const { journal, claim, isGone } = run;
    const { state } = journal;
    refuseUnlessFailed(id, state);
    if (isGone) throw new UserError(`${goneFromRemote(id)} Start a new run.`);
    const redone = from === undefined ? [] : stepsFrom(from, state);
    await refuseIfPruned(project, id, state);
    const loaded = await reload(project, id, journal);
    const { workflow } = loaded;
    const result = redone.length === 0 ? state.result : await resultWithout(redone, project, { id, state, workflow });
    const dropsPackage = workflow.steps.some(({ name, traits }) => traits.readsWorkPackage && redone.includes(name));
    await reclaimForRetry(project, id, state);
    await claim({ type: 'retried', by: await personOf(project), redone, result, dropsPackage });
    await goOn(project, run, loaded);
  });
}

function refuseUnlessFailed(id: string, { status }: RunState): void {
  if (status === 'failed') return;
  const resume = `was interrupted. \`review-swarm drive resume ${id}\` goes on with it.`;
  const instead = {
    completed: 'has completed. Start a new run.',
    parked: `is waiting for an answer. \`review-swarm drive status ${id}\` shows the question.`,
    interrupted: resume,
    running: resume,
  }[status];
  throw new UserError(`Only a failed run can be retried, and ${id} ${instead}`);
}

function stepsFrom(from: string, { steps }: RunState): string[] {
  if (!steps.has(from)) throw new UserError(unknownName('step', clip(from, 70), [...steps.keys()]));
  const all = [...steps.values()];
  return all.filter((step) => step.name === from || ancestorsOf(step, all).includes(from)).map(({ name }) => name);
}

async function refuseIfPruned({ clone }: DriveProject, id: string, state: RunState): Promise<void> {
  for (const commit of commitsOf(state)) {
    if ((await clone.git.commit(commit)) !== null) continue;
    throw new UserError(
      `The run ${id} needs the commit ${shortSha(commit)}, which is gone. A failed run's work is kept for seven days. Start a new run.`,
    );
  }
}

/** The work of the completed steps that are not among `redone`. */
async function resultWithout(
  redone: readonly string[],
  { clone, runs }: DriveProject,
  { id, state, workflow }: { id: string; state: RunState; workflow: Workflow },
): Promise<string> {
  const kept = [...state.steps.values()].filter(
    (step) => step.status === 'completed' && !followsFailure(step, state) && !redone.includes(step.name),
  );
  const builtOn = new Set(kept.flatMap(({ dependsOn }) => dependsOn));
  const [latest = state.base, ...others] = kept
    .filter(({ name }) => !builtOn.has(name))
    .sort((a, b) => b.completionOrder - a.completionOrder)
    .flatMap(({ work }) => work ?? []);
  // The ref of the result is about to move, and it alone may hold the other steps' commits.
  await keepCommit(clone, workRef(id, `retried/${state.retries.count + 1}`), state.result);
  // In a shared workspace, a step's commit holds all the work before it.
  if (workflow.sandbox.workspace === 'shared') return latest;

  return withWorkStore(clone, runs.dirOf(id), async (store) => {
    let result = latest;
    for (const work of others) {
      const merge = await mergeWork(store, result, work, 'Keep the finished steps');
      if ('conflicts' in merge) {
        throw new UserError(
          `Without ${listSome(redone, 5)}, the other steps' work conflicts in ${listSome(merge.conflicts, 20)}. Retry from an earlier step.`,
        );
      }
      result = merge.commit;
    }
    await keepCommit(clone, workRef(id, 'result'), result);
    return result;
  });
}
