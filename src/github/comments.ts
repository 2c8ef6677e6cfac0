import type { GitHub } from './connect.js';
import { type Purpose, unlessGone } from './errors.js';

export const COMMENT_PERMISSION = 'pull-requests: write';
const LAST_EDIT = 'query ($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt } } }';

/** A comment in the conversation of a pull request. */
export interface PullComment {
  id: number;
  nodeId: string;
  /** Null for a deleted account. */
  author: { login: string; isBot: boolean } | null;
  body: string;
  createdAt: string;
  updatedAt: string;
}

/** Oldest first. */
export async function listComments(github: GitHub, pr: number): Promise<PullComment[]> {
  const comments = await github.call({ to: `read the comments of #${pr}`, needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.issues.listComments, { ...github.at, issue_number: pr, per_page: 100 }),
  );
  return comments.map(commentOf);
}

interface CommentJson {
  id: number;
  node_id: string;
  user: { login: string; type: string } | null;
  body?: string;
  created_at: string;
  updated_at: string;
}

export function commentOf({ id, node_id, user, body = '', created_at, updated_at }: CommentJson): PullComment {
  const author = user && { login: user.login, isBot: user.type === 'Bot' };
  return { id, nodeId: node_id, author, body, createdAt: created_at, updatedAt: updated_at };
}

/** A request may work and only its reply be lost, so `isPosted` is asked before each further try. */
export function postComment(github: GitHub, pr: number, body: string, isPosted: () => Promise<boolean>): Promise<void> {
  return github.call(writing('post', pr), async (api, attempt) => {
    if (attempt > 1 && (await isPosted())) return;
    await api.rest.issues.createComment({ ...github.at, issue_number: pr, body });
  });
}

/** False if someone has deleted the comment. */
export function editComment(github: GitHub, pr: number, id: number, body: string): Promise<boolean> {
  return unlessGone(
    github.call(writing('edit', pr), (api) => api.rest.issues.updateComment({ ...github.at, comment_id: id, body })),
  );
}

export async function deleteComment(github: GitHub, pr: number, id: number): Promise<void> {
  await unlessGone(
    github.call(writing('delete', pr), (api) => api.rest.issues.deleteComment({ ...github.at, comment_id: id })),
  );
}

/** Other people and apps can edit a comment, and it still carries its author's name. */
export async function wasEdited(github: GitHub, { nodeId: id, createdAt, updatedAt }: PullComment): Promise<boolean> {
  if (updatedAt === createdAt) return false;
  // GitHub may also move that time for other reasons than an edit.
  const { node } = await github.call(
    { to: 'learn whether a comment was edited', needs: 'pull-requests: read' },
    (api) => api.graphql<{ node: { lastEditedAt: string | null } | null }>(LAST_EDIT, { id }),
  );
  return node?.lastEditedAt !== null;
}

const REACTIONS = { accepted: '+1', refused: '-1', unclear: 'confused' } as const;

export type Reaction = keyof typeof REACTIONS;

/** GitHub keeps one reaction of a kind from each account, so a repeat does no harm. */
export async function react(
  github: GitHub,
  { id, inline }: { id: number; inline: boolean },
  reaction: Reaction,
): Promise<void> {
  const purpose = { to: 'react to the command', needs: COMMENT_PERMISSION };
  const given = { ...github.at, comment_id: id, content: REACTIONS[reaction] };
  if (inline) await github.call(purpose, (api) => api.rest.reactions.createForPullRequestReviewComment(given));
  else await github.call(purpose, (api) => api.rest.reactions.createForIssueComment(given));
}

function writing(verb: string, pr: number): Purpose {
  return { to: `${verb} a comment on #${pr}`, needs: COMMENT_PERMISSION };
}
