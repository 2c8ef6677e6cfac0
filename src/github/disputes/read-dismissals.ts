import type { Dismissal } from '../../review/memory/memory.js';
import { memoise } from '../../system/memoise.js';
import type { GitHub } from '../connect.js';
import { GitHubError } from '../explain-failure.js';
import type { IssueComment } from '../own-comments.js';
import { canWrite } from './can-write.js';
import { parseCommands } from './parse-commands.js';

const LAST_EDIT = 'query ($id: ID!) { node(id: $id) { ... on IssueComment { lastEditedAt } } }';

/** The comments are the only record of dismissals, so no cancelled or concurrent run can lose one. Oldest first. */
export async function readDismissals(
  github: GitHub,
  comments: readonly IssueComment[],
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
    const { user, body = '' } = comment;
    const given = parseCommands(body).filter((command) => command.kind === 'dismiss');
    if (given.length === 0 || !user || user.type === 'Bot' || !(await mayDismiss(user.login))) continue;
    if (await wasEdited(github, comment)) {
      onWarning(`A dismissal by ${user.login} does not count, because its comment was edited. Write it in a new one.`);
    } else {
      dismissals.push(...given.map(({ id, reason }) => ({ id, by: user.login, reason })));
    }
  }
  return dismissals;
}

/** Other people and apps can edit a comment, and it still carries its author's name. */
async function wasEdited(github: GitHub, { node_id: id, created_at, updated_at }: IssueComment): Promise<boolean> {
  if (updated_at === created_at) return false;
  // `updated_at` is not promised to move for edits alone.
  const { node } = await github.call(
    { to: 'learn whether a comment was edited', needs: 'pull-requests: read' },
    (api) => api.graphql<{ node: { lastEditedAt: string | null } | null }>(LAST_EDIT, { id }),
  );
  return node?.lastEditedAt !== null;
}
