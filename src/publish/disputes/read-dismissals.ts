import { type GitHub, GitHubError, type PullComment, canWrite, wasEdited } from '../../github/index.js';
import type { Dismissal } from '../../review/index.js';
import { memoise } from '../../system/index.js';
import { parseCommands } from './parse-commands.js';

/** The comments are the only record of dismissals, so no cancelled or concurrent run can lose one. Oldest first. */
export async function readDismissals(
  github: GitHub,
  comments: readonly PullComment[],
  onWarning: (text: string) => void,
): Promise<Dismissal[]> {
  const mayDismiss = memoise((login: string) =>
    canWrite(github, login).catch((error: unknown) => {
      // A read-only token may not be told. Without the dismissal the finding stands, which is the safe side.
      if (!(error instanceof GitHubError && error.denied)) throw error;
      onWarning(`A dismissal was left out. ${error.message}`);
      return false;
    }),
  );
  const dismissals: Dismissal[] = [];
  for (const comment of comments) {
    const { author, body } = comment;
    const given = parseCommands(body).filter((command) => command.kind === 'dismiss');
    if (given.length === 0 || !author || author.isBot || !(await mayDismiss(author.login))) continue;
    if (await wasEdited(github, comment)) {
      onWarning(
        `A dismissal by ${author.login} does not count, because its comment was edited. Write it in a new one.`,
      );
    } else {
      dismissals.push(...given.map(({ id, reason }) => ({ id, by: author.login, reason })));
    }
  }
  return dismissals;
}
