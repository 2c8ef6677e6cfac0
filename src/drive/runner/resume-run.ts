import type { RunReport } from '../../report/index.js';
import { UserError, createRedactor, shortSha } from '../../system/index.js';
import type { JournalEntry } from '../journal/entries.js';
import type { Journal } from '../journal/journal.js';
import { hasEnded, hasExpired, openQuestion } from '../journal/question.js';
import { refuseEmptyGrant } from '../journal/spending.js';
import type { RunState } from '../journal/state.js';
import { renewClaims } from '../memory/hold-claims.js';
import { findOrigin } from '../project/origin.js';
import { type DriveProject, personOf } from '../project/project.js';
import type { LoadedWorkflow } from './active-run.js';
import { followBase } from './follow-base.js';
import { checkWithheld, loadWorkflow } from './load-workflow.js';
import { type ReopenedRun, reopenRun } from './reopen-run.js';
import { executeRun } from './start-run.js';

export interface GivenAnswer {
  text: string;
  /** The number of the question that it is meant for. With none, it is for whichever is open. */
  question?: number;
}

/**
 * A run that has completed, failed or parked is only reported: that is its result. `answer` lets a parked one go on.
 */
export function resumeRun(project: DriveProject, id: string, answer?: GivenAnswer): Promise<RunReport> {
  return reopenRun(project, id, async (run) => {
    const { journal, claim } = run;
    const answered = answer === undefined ? null : await answerEntry(project, id, journal.state, answer);
    if (!answered && journal.state.status !== 'running' && journal.state.status !== 'interrupted') return;
    // A machine that cannot run the workflow must not use the answer up.
    const loaded = await reload(project, id, journal);
    if (answered) await claim(answered);
    await goOn(project, run, loaded);
  });
}

/** The run is not waiting for this answer, or cannot use it. */
export class AnswerRefused extends UserError {}

/** Journals an answer, and leaves the run interrupted, for a later resume to go on with. */
export function takeAnswer(project: DriveProject, id: string, answer: GivenAnswer): Promise<RunReport> {
  return reopenRun(project, id, async ({ journal, claim }) => {
    const answered = await answerEntry(project, id, journal.state, answer).catch((error: unknown) => {
      throw error instanceof UserError ? new AnswerRefused(error.message) : error;
    });
    await reload(project, id, journal);
    await claim(answered);
  });
}

/** Ends the run if its question has expired. */
export async function endIfExpired(project: DriveProject, id: string, state: RunState | null): Promise<void> {
  if (state && hasExpired(state, Date.now())) await reopenRun(project, id, async () => undefined);
}

/** Runs the steps that are left, after a merge with the base branch if that has moved while the run waited. */
export async function goOn(
  project: DriveProject,
  { id, journal, remote, claim }: ReopenedRun,
  loaded: LoadedWorkflow,
): Promise<void> {
  const lost = await renewClaims(project, id, journal.state);
  if (lost) return claim(lost);
  if (journal.state.pauses.woken) {
    const followed = project.followsRemote ? ((await findOrigin(project))?.remote ?? null) : remote;
    const moved = await followBase(project, { id, state: journal.state, steps: loaded.workflow.steps }, followed);
    if (moved) await journal.append(moved);
    if (moved?.type === 'base-conflicted') return;
    if (moved?.type === 'base-merged') {
      const text = `${journal.state.branch} has moved to ${shortSha(moved.base)}. The work is merged with it.`;
      project.onProgress({ kind: 'notice', text });
    }
  }
  await claim({ type: 'resumed', isolation: loaded.isolation.kind });
  await executeRun(project, id, loaded, journal);
}

export async function reload(project: DriveProject, id: string, journal: Journal): Promise<LoadedWorkflow> {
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
  id: string,
  state: RunState,
  { text, question }: GivenAnswer,
): Promise<JournalEntry> {
  const { status, reason, steps, pauses, spending } = state;
  const look = `\`review-swarm drive status ${id}\``;
  const notWaiting = 'The run is not waiting for an answer';
  if (status === 'failed')
    throw new UserError(
      `${notWaiting}: it has failed. ${reason}\n\`review-swarm drive retry ${id}\` takes it up again.`,
    );
  const open = openQuestion(state);
  if (question !== undefined && open !== null && question !== open.number) {
    throw new UserError(
      `The answer is for question ${question}, and the run is waiting on question ${open.number}, so it was not taken. ${look} shows that question.`,
    );
  }
  const parked = [...steps.values()].find((step) => step.status === 'parked');
  const given = { by: await personOf(project), answer: await createRedactor(project.env).text(text) };
  if (pauses.conflict !== null) return { type: 'conflict-answered', ...given };
  // With two steps parked, a second answer to the first one's question must not go to the other.
  if (!parked || hasEnded(state) || pauses.woken || (question !== undefined && open === null)) {
    throw new UserError(`${notWaiting}. ${look} shows where it stands.`);
  }
  if (parked.overBudget) refuseEmptyGrant(spending, given.answer);
  return { type: 'answered', step: parked.name, ...given };
}
