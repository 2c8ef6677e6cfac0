import { type GitHub, type Marked, commentOnce, findIssue, openIssue, setIssueState } from '../../github/index.js';
import {
  type RunQuestion,
  answerCommand,
  cancelCommand,
  codeBlock,
  codeSpan,
  dispatchAdvice,
  expiryNote,
  plainLine,
  plainText,
} from '../../report/index.js';
import { UserError, clip, codeOf, objectOf } from '../../system/index.js';
import type { Journal } from '../journal/journal.js';
import type { RunState } from '../journal/state.js';

interface Park extends RunQuestion {
  run: string;
  /** Whether other machines can go on with it. */
  shared: boolean;
}

/** The first park opens the run's issue, unless its task has one. Any other park comments on it. */
export async function announceOnGitHub(github: GitHub, journal: Journal, park: Park): Promise<void> {
  const {
    pauses: { issue },
    taskIssue,
  } = journal.state;
  if (issue?.park === park.number) return;
  const [marker, text] = [issueMarker(park.run), parkMarkdown(park, taskIssue !== undefined)];
  const earlier = issue?.number ?? (await findIssue(github, marker));
  // The issue's own text has a park's marker too, so that a retry knows which park opened it.
  const opening = { marker: `${marker}\n${parkMarker(park)}`, text };
  const isSaid = issue === null && earlier !== null && (await findIssue(github, opening.marker)) !== null;
  if (earlier !== null && !isSaid) {
    if (earlier !== taskIssue) await setIssueState(github, earlier, 'open');
    await commentOnce(github, earlier, { marker: parkMarker(park), text });
  }
  const number = earlier ?? (await openIssue(github, issueTitle(park), opening));
  await journal.append({ type: 'issue-posted', issue: number, park: park.number });
}

/** Slack cannot be asked what it got, so a message with no reply counts as sent. Returns a warning if so. */
export async function announceOnSlack(
  webhook: string,
  journal: Journal,
  park: Park,
  github: GitHub | null,
): Promise<string | null> {
  const { issue, slackPark } = journal.state.pauses;
  if (slackPark === park.number) return null;
  const replied = await postToSlack(
    webhook,
    slackText(park, github && issue && `${github.url}/issues/${issue.number}`),
  );
  await journal.append({ type: 'slack-posted', park: park.number });
  return replied ? null : 'Slack did not reply. The message may have arrived, so it is not sent again.';
}

export async function closeAnnouncement(github: GitHub, journal: Journal, run: string): Promise<void> {
  const number = journal.state.pauses.issue?.number ?? (await findIssue(github, issueMarker(run)));
  if (number === null) return;
  await commentOnce(github, number, endComment(run, journal.state));
  if (number !== journal.state.taskIssue) await setIssueState(github, number, 'closed');
  await journal.append({ type: 'issue-closed' });
}

const issueMarker = (run: string): string => `<!-- review-swarm-run: ${run} -->`;
const parkMarker = ({ run, number }: Park): string => `<!-- review-swarm-park: ${run} ${number} -->`;
const issueTitle = ({ run }: Park): string => `The drive run ${run} needs a person`;

const QUESTION_CHARACTERS = 20_000;

/** An agent wrote the question, so it is shown as code, where it can mention and link nothing. */
function parkMarkdown(park: Park, isOnTask: boolean): string {
  return [
    `${park.step === null ? 'The merge with the base branch' : `The step ${codeSpan(park.step)}`} needs a person:`,
    codeBlock(clip(park.text, QUESTION_CHARACTERS)),
    ...(park.text.length > QUESTION_CHARACTERS
      ? [`**That is only its start.** Read all of it before you answer: \`review-swarm drive status ${park.run}\``]
      : []),
    ...expiryNote(park),
    ...(park.shared
      ? [dispatchAdvice(park.run, park), 'Or answer in any clone:']
      : ['To answer, on the machine that ran it:']),
    codeBlock(answerCommand(park.run, park, "'YOUR ANSWER'"), 'sh'),
    'To say no, and end the run:',
    codeBlock(cancelCommand(park.run), 'sh'),
    isOnTask
      ? 'Answering takes write access, and a comment here is not an answer. If you have none, reply here, and a maintainer can pass it on.'
      : 'A comment here is not an answer.',
  ].join('\n\n');
}

function slackText(park: Park, issueUrl: string | null): string {
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('`', "'");
  return [
    `${issueTitle(park)}${park.step === null ? '' : `, at the step \`${escaped(plainLine(park.step))}\``}:`,
    `\`\`\`${escaped(clip(plainText(park.text), 2500))}\`\`\``,
    `To answer: \`${answerCommand(park.run, park, "'YOUR ANSWER'")}\``,
    `To say no, and end the run: \`${cancelCommand(park.run)}\``,
    ...expiryNote(park),
    ...(issueUrl === null ? [] : [issueUrl]),
  ].join('\n');
}

function endComment(run: string, { status, reason, delivery, cancelledBy, retries }: RunState): Marked {
  const retry = status === 'failed' && cancelledBy === null && `To try again: \`review-swarm drive retry ${run}\``;
  const parts = [`The run has ${status}.`, reason && codeBlock(clip(reason, 5000)), delivery?.url, retry];
  const ending = retries.count === 0 ? run : `${run} ${retries.count}`;
  return { marker: `<!-- review-swarm-end: ${ending} -->`, text: parts.filter(Boolean).join('\n\n') };
}

const TIMEOUT_MS = 15_000;
/** The connection was made, so the message may have arrived. */
const BROKEN_OFF = new Set(['ECONNRESET', 'UND_ERR_SOCKET']);

/** False if no reply came. It rejects if the message was not taken. The address is a secret, and is in no error. */
async function postToSlack(webhook: string, text: string): Promise<boolean> {
  if (!URL.canParse(webhook) || !/^https?:\/\/[^/@]+(\/|$)/.test(webhook))
    throw new UserError("The Slack webhook is not an https URL. Copy it again from the Slack app's settings.");
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(webhook, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text, unfurl_links: false, unfurl_media: false }),
    redirect: 'manual',
    signal,
  }).catch((error: unknown) => {
    const code = codeOf(objectOf(error).cause ?? error) ?? 'no connection';
    if (signal.aborted || BROKEN_OFF.has(code)) return null;
    throw new UserError(`Slack could not be reached (${code}). Check the webhook and the network.`);
  });
  await response?.body?.cancel();
  if (response && !response.ok) throw new UserError(`Slack answered ${response.status}. Check the webhook.`);
  return response !== null;
}
