import type { GitHub } from '../../github/connect.js';
import { commentOnce, findIssue, openIssue, setIssueState } from '../../github/issues.js';
import type { Journal } from '../run/journal.js';
import { type Park, endComment, issueMarker, issueTitle, parkMarkdown, parkMarker, slackText } from './park-texts.js';
import { postToSlack } from './post-to-slack.js';

/** The first park opens the run's issue, and a later one comments on it. */
export async function announceOnGitHub(github: GitHub, journal: Journal, park: Park): Promise<void> {
  const { issue } = journal.state.pauses;
  if (issue?.park === park.number) return;
  const [marker, text] = [issueMarker(park.run), parkMarkdown(park)];
  const earlier = issue?.number ?? (await findIssue(github, marker));
  // The issue's own text has a park's marker too, so that a retry knows which park opened it.
  const opening = { marker: `${marker}\n${parkMarker(park)}`, text };
  const isSaid = issue === null && earlier !== null && (await findIssue(github, opening.marker)) !== null;
  if (earlier !== null && !isSaid) {
    await setIssueState(github, earlier, 'open');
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
  await setIssueState(github, number, 'closed');
  await journal.append({ type: 'issue-closed' });
}
