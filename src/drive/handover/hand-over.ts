import type { GitHub } from '../../github/index.js';
import { UserError, createRedactor, messageOf } from '../../system/index.js';
import type { Journal } from '../journal/journal.js';
import { hasEnded, openQuestion } from '../journal/question.js';
import { type RunState, commitsOf } from '../journal/state.js';
import { rememberRun } from '../memory/remember-run.js';
import { type OriginRemote, findOrigin } from '../project/origin.js';
import { type DriveProject, isOnActions } from '../project/project.js';
import { announceOnGitHub, announceOnSlack, closeAnnouncement } from './announce.js';
import { RemoteRun, isOnRemote } from './remote-run.js';

/** GitHub Actions gives a cancelled job only a few more seconds. */
const AFTER_INTERRUPT_MS = 5000;

/**
 * Once a run has stopped: keeps it on the remote if it can go on or be retried, and tells people. It does only what the journal does
 * not show as done, so every resume calls it. It rejects only if work that no other machine has could not be pushed.
 */
export async function handOver(project: DriveProject, id: string, journal: Journal): Promise<void> {
  await orWarn(project, 'The memory was not told', () => rememberRun(project, id, journal));
  const { status, pauses } = journal.state;
  const asked = project.announce || isOnActions(project);
  if (!asked && !isOnRemote(project, id) && pauses.issue === null) return;
  const signal = project.signal.aborted ? AbortSignal.timeout(AFTER_INTERRUPT_MS) : project.signal;
  // Making an App's token can fail. That must not hide how a run has ended.
  const origin = await findOrigin({ ...project, signal }).catch(async (error: unknown) => {
    if (!hasEnded(journal.state)) throw error;
    await orWarn(project, 'The remote was not told', () => Promise.reject(error));
    return undefined;
  });
  if (origin === undefined) return;
  const ref = origin && new RemoteRun(project, origin.remote, id);

  if (status === 'completed' || status === 'failed') {
    const isOpen = pauses.issue ? !pauses.issue.closed : asked && pauses.parks > 0;
    if (isOpen)
      await orWarn(project, 'Its issue is still open', () => closeAnnouncement(githubOf(origin), journal, id));
    if (ref && (await isKeptForRetry(project, id, journal.state))) {
      if (journal.isAhead) await orWarn(project, 'No other machine can retry it', () => ref.push(journal.state));
    } else if (ref && isOnRemote(project, id)) {
      await orWarn(project, 'Its ref is still on the remote', () => ref.remove());
    }
    return;
  }
  const hasWork = commitsOf(journal.state).length > 1;
  const shares =
    isOnRemote(project, id) || (isOnActions(project) && (status === 'parked' || hasWork || journal.state.byFault));
  if (shares && ref && journal.isAhead) await keep(ref, journal, id);
  if (status !== 'parked') return;
  await announce(project, id, journal, { origin, asked });
  if (shares && ref && journal.isAhead)
    await orWarn(project, 'It may be announced twice', () => keep(ref, journal, id));
}

async function isKeptForRetry(project: DriveProject, id: string, state: RunState): Promise<boolean> {
  if (state.status !== 'failed' || state.cancelledBy !== null) return false;
  if (isOnRemote(project, id)) return true;
  // With no finished step, a new run is as good as a retry.
  const hasFinishedStep = [...state.steps.values()].some(({ status }) => status === 'completed');
  return hasFinishedStep && isOnActions(project) && (await project.runs.inputsOf(id)).deliver;
}

async function keep(ref: RemoteRun, journal: Journal, id: string): Promise<void> {
  await ref.push(journal.state).catch((error: unknown) => {
    throw new UserError(
      `The run ${id} has stopped, and could not be kept on the remote for another machine: ${messageOf(error)}\n` +
        'Pushing takes the permission `contents: write`.',
    );
  });
  journal.isAhead = false;
}

async function announce(
  project: DriveProject,
  id: string,
  journal: Journal,
  { origin, asked }: { origin: OriginRemote | null; asked: boolean },
): Promise<void> {
  const { state } = journal;
  const question = openQuestion(state);
  if (question === null) return;
  const park = { ...question, run: id, shared: isOnRemote(project, id) };
  const webhook = asked ? project.env.SLACK_WEBHOOK_URL?.trim() : undefined;
  const wantsIssue = asked ? Boolean(origin?.github) || !webhook : state.pauses.issue !== null;
  if (wantsIssue)
    await orWarn(project, 'It was not announced on GitHub', () => announceOnGitHub(githubOf(origin), journal, park));
  if (!webhook) return;
  await orWarn(project, 'It was not announced on Slack', async () => {
    const warning = await announceOnSlack(webhook, journal, park, origin?.github ?? null);
    if (warning !== null) project.onWarning(warning);
  });
}

function githubOf(origin: OriginRemote | null): GitHub {
  if (origin?.github) return origin.github;
  throw new UserError('This clone has no remote on GitHub.');
}

async function orWarn({ env, onWarning }: DriveProject, what: string, act: () => Promise<void>): Promise<void> {
  try {
    await act();
  } catch (error) {
    const cause = await createRedactor(env).text(messageOf(error));
    onWarning(`The run has stopped. ${what}: ${cause} Resuming the run tries again.`);
  }
}
