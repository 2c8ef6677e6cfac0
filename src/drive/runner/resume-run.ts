import { userName } from '../../git/index.js';
import type { RunReport } from '../../report/index.js';
import { UserError, createRedactor, shortSha } from '../../system/index.js';
import { goneFromRemote } from '../handover/find-run.js';
import { RemoteRun, isOnRemote } from '../handover/remote-run.js';
import type { JournalEntry } from '../journal/entries.js';
import { Journal, readJournal } from '../journal/journal.js';
import { refuseEmptyGrant } from '../journal/spending.js';
import type { RunState } from '../journal/state.js';
import { findOrigin } from '../project/origin.js';
import { type DriveProject, isOnActions } from '../project/project.js';
import type { LoadedWorkflow } from './active-run.js';
import { followBase } from './follow-base.js';
import { checkWithheld, loadWorkflow } from './load-workflow.js';
import { executeRun, withRunLock } from './start-run.js';

/**
 * A run that has completed, failed or parked is only reported: that is its result. `answer` lets a parked one go on.
 */
export async function resumeRun(project: DriveProject, id: string, answer?: string): Promise<RunReport> {
  const remote = (isOnRemote(project, id) && (await findOrigin(project))?.remote) || null;
  const ref = remote && new RemoteRun(project, remote, id);
  const reopen = async (dir: string): Promise<Journal> => {
    const isGone = ref !== null && !(await ref.pull());
    if (isGone && !['completed', 'failed'].includes((await readJournal(dir)).state?.status ?? ''))
      throw new UserError(`${goneFromRemote(id)} Start a new run.`);
    const journal = await Journal.open(dir);
    if (ref && !isGone) journal.isAhead = await ref.isBehind();
    return journal;
  };
  return withRunLock(project, id, reopen, async (journal) => {
    /**
     * Pushes the entry before it is journalled. If two machines resume the run, only the one whose push is taken goes
     * on.
     */
    const claim = (entry: JournalEntry): Promise<void> =>
      journal.append(entry, ref ? (state, next) => ref.push(state, next) : undefined);
    const answered = answer === undefined ? null : await answerEntry(project, journal.state, answer);
    if (!answered && journal.state.status !== 'running' && journal.state.status !== 'interrupted') return;
    // A machine that cannot run the workflow must not use the answer up.
    const loaded = await reload(project, id, journal);
    if (answered) await claim(answered);
    if (journal.state.pauses.woken) {
      const moved = await followBase(project, { id, state: journal.state, steps: loaded.workflow.steps }, remote);
      if (moved) await journal.append(moved);
      if (moved?.type === 'base-conflicted') return;
      if (moved?.type === 'base-merged') {
        const text = `${journal.state.branch} has moved to ${shortSha(moved.base)}. The work is merged with it.`;
        project.onProgress({ kind: 'notice', text });
      }
    }
    await claim({ type: 'resumed', isolation: loaded.isolation.kind });
    await executeRun(project, id, loaded, journal);
  });
}

async function reload(project: DriveProject, id: string, journal: Journal): Promise<LoadedWorkflow> {
  const loaded = await loadWorkflow(project, await project.runs.inputsOf(id));
  const shape = (steps: Iterable<{ name: string; dependsOn: string[] }>): string =>
    JSON.stringify([...steps].map(({ name, dependsOn }) => [name, dependsOn]));
  if (shape(loaded.workflow.steps) !== shape(journal.state.steps.values())) {
    throw new UserError(`The stored workflow of ${id} no longer has the steps of its journal. Start a new run.`);
  }
  checkWithheld(project, loaded.workflow);
  return loaded;
}

/** The entry for an answer, with who gave it. */
async function answerEntry(
  project: DriveProject,
  { status, steps, pauses, spending }: RunState,
  text: string,
): Promise<JournalEntry> {
  const { env, clone } = project;
  const actor = isOnActions(project) && (env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR);
  const given = { by: actor || (await userName(clone)), answer: await createRedactor(env).text(text) };
  if (pauses.conflict !== null) return { type: 'conflict-answered', ...given };
  const parked = [...steps.values()].find((step) => step.status === 'parked');
  // With two steps parked, a second answer to the first one's question must not go to the other.
  if (!parked || status === 'completed' || status === 'failed' || pauses.woken) {
    throw new UserError('The run is not waiting for an answer. `review-swarm drive status` shows where it stands.');
  }
  if (parked.overBudget) refuseEmptyGrant(spending, given.answer);
  return { type: 'answered', step: parked.name, ...given };
}
