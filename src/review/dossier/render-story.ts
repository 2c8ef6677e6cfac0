import { dayOf } from '../../git/read-commits.js';
import { estimateTokens } from '../../models/budget.js';
import { shortSha } from '../../system/words.js';
import type { Sources } from '../sources.js';
import { fitLines } from './fit-lines.js';
import { quoted, sections } from './layout.js';

/** The description and the commit messages, in `room` tokens. */
export async function renderStory(
  { change, redactor }: Sources,
  room: number,
): Promise<{ text: string; cut: boolean }> {
  const { pr, title, description, commits } = change;
  const ends = `The change is ${shortSha(change.base)} (ref "base") to ${shortSha(change.head)} (ref "head").`;
  const said = [title, description].filter(Boolean).join('\n\n');
  const messages = commits.map(
    async (commit) =>
      `## Commit ${shortSha(commit.sha)}, ${dayOf(commit)}\n${quoted(await redactor.text(commit.message))}`,
  );
  const whole = sections(
    `${ends} The base branch is now at ${shortSha(change.baseTip)}.`,
    change.uncommitted && 'Some of the work is not committed yet, so it has no message.',
    pr !== null && `## Pull request #${pr}`,
    said === '' ? 'There is no description to read.' : quoted(await redactor.text(said)),
    ...(await Promise.all(messages)),
  );
  const cut = estimateTokens(whole) > room;
  return { text: cut ? fitLines(whole.split('\n'), room) : whole, cut };
}
