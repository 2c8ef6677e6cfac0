import { z } from 'zod';
import { userNamed } from './state.js';

const NOT_FOUND = { status: 404, body: { message: 'Not Found' } };
const BASIC_ROLES = { maintain: 'write', triage: 'read' };
const reactionBody = z.strictObject({
  content: z.enum(['+1', '-1', 'laugh', 'confused', 'heart', 'hooray', 'rocket', 'eyes']),
});

const replyBody = z.strictObject({ body: z.string().min(1).max(65_536) });

function getPermission(github, login, { account }) {
  if (!account) return { status: 401, body: { message: 'Requires authentication' } };
  if (account?.permissions['pull-requests'] !== 'write') {
    return { status: 403, body: { message: 'Must have push access to view collaborator permission.' } };
  }
  const role = github.roles[login] ?? 'read';
  return { status: 200, body: { permission: BASIC_ROLES[role] ?? role, role_name: role, user: userNamed(login) } };
}

function createReaction(github, id, { body, path }) {
  const comment = github[path.includes('/pulls/') ? 'reviewComments' : 'comments'].find(
    (candidate) => candidate.id === +id,
  );
  if (!comment) return NOT_FOUND;
  comment.reacted = [...new Set([...(comment.reacted ?? []), body.content])];
  // The worse case: GitHub does not promise that only an edit moves this.
  comment.updated_at = github.tick();
  return { status: 201, body };
}

/** GitHub takes no reply to a reply. */
function createReply(github, id, { account, body }) {
  const root = github.reviewComments.find((candidate) => candidate.id === +id && !candidate.in_reply_to_id);
  return root ? { status: 201, body: github.addReply(root, account.login, body.body) } : NOT_FOUND;
}

export const commandRoutes = [
  ['POST', /^pulls\/\d+\/comments\/(\d+)\/replies$/, 'pull-requests', createReply, replyBody],
  ['GET', /^collaborators\/([^/]+)\/permission$/, 'pull-requests', getPermission],
  ['POST', /^(?:issues|pulls)\/comments\/(\d+)\/reactions$/, 'pull-requests', createReaction, reactionBody],
];

/** The GraphQL query for when a comment was last edited. */
export function lastEdit(github, { variables }) {
  const comment = [...github.comments, ...github.reviewComments].find(({ node_id }) => node_id === variables.id);
  return { status: 200, body: { data: { node: comment ? { lastEditedAt: comment.lastEditedAt ?? null } : null } } };
}
