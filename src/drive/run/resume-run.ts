import type { RunReport } from '../../report/drive/run-report.js';
import { UserError } from '../../system/errors.js';
import { shortSha } from '../../system/words.js';
import { findOrigin } from '../deliver/find-origin.js';
import { answerEntry } from '../people/answer-entry.js';
import { goneFromRemote } from '../people/find-run.js';
import { followBase } from '../people/follow-base.js';
import { RemoteRun, isOnRemote } from '../people/run-ref.js';
import { checkWithheld } from './check-withheld.js';
import type { JournalEntry } from './entries.js';
import { Journal, readJournal } from './journal.js';
import { type LoadedWorkflow, loadWorkflow } from './load-workflow.js';
import type { DriveProject } from './open-project.js';
import { executeRun, withRunLock } from './own-run.js';

/** A run that has completed, failed or parked is only reported: that is its result. `answer` lets a parked one go on. */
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
    /** Of two runners, only the one whose push is taken goes on. */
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
