import { type GitHub, type PullComment, readPullDetails, wasEdited } from '../../github/index.js';
import type { Dismissal } from '../../review/index.js';
import { accessChecker, findingsOf, listMessages } from './messages.js';
import { parseCommands } from './parse-commands.js';

interface Reading {
  /** Told of each dismissal that is left out for a cause which its writer could not know. */
  onWarning: (text: string) => void;
  /** The comments of the conversation, if the caller has read them already. */
  comments?: readonly PullComment[];
}

/**
 * The dismissals of a pull request, open or closed, from its conversation and its threads, oldest first. The comments
 * are their only record, so no cancelled or concurrent run can lose one. Those of the pull request's author are marked
 * `byAuthor`: `allowedDismissals` applies the config's `dismiss` to them.
 */
export async function readDismissals(github: GitHub, pr: number, reading: Reading): Promise<Dismissal[]> {
  const { onWarning, comments } = reading;
  // Without the dismissal the finding stands, which is the safe side.
  const hasAccess = accessChecker(github, ({ message }) => onWarning(`A dismissal was left out. ${message}`));
  const dismissals: Dismissal[] = [];
  for (const message of await listMessages(github, pr, comments)) {
    const { author, body, thread } = message;
    if (!author || author.isBot || parseCommands(body).length === 0) continue;
    const inThread = (await findingsOf(thread, hasAccess)).map(({ id }) => id);
    const given = parseCommands(body, inThread).filter((command) => command.kind === 'dismiss');
    if (given.length === 0 || !(await hasAccess(author.login))) continue;
    if (await wasEdited(github, message)) {
      onWarning(
        `A dismissal by ${author.login} does not count, because its comment was edited. Write it in a new one.`,
      );
    } else {
      dismissals.push(...given.map(({ id, reason }) => ({ id, by: author.login, reason })));
    }
  }
  if (dismissals.length === 0) return [];
  const { author } = await readPullDetails(github, pr);
  return dismissals.map((each) => (each.by === author ? { ...each, byAuthor: true } : each));
}
