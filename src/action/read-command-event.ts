import * as z from 'zod/mini';
import { isFork } from '../github/index.js';
import { type CommandComment, parseCommands } from '../publish/index.js';
import { type WorkflowEvent, parsePayload } from './read-event.js';
import type { NoRequest } from './request.js';

const commentSchema = z.object({
  id: z.int(),
  body: z.nullish(z.string()),
  created_at: z.string(),
  user: z.nullable(z.object({ login: z.string(), type: z.string() })),
  in_reply_to_id: z.nullish(z.int()),
});
const conversationEvent = z.object({
  action: z.string(),
  issue: z.object({ number: z.int(), pull_request: z.optional(z.unknown()) }),
  comment: commentSchema,
});
const threadEvent = z.object({
  action: z.string(),
  pull_request: z.looseObject({ number: z.int() }),
  comment: commentSchema,
});

const NO_COMMAND = { skip: "This is not a person's new command on a pull request." };
const FORK_THREAD = {
  skip:
    "GitHub gives a reply in a fork's thread no secrets and a read-only token. A dismissal there counts from the next " +
    'review on. To have any command carried out now, write it in the main conversation.',
};

/** A person's new comment, with at least one command in it. */
export interface CommandEvent {
  pr: number;
  comment: CommandComment;
  writtenAt: string;
}

/** For `issue_comment` and `pull_request_review_comment`. It asks GitHub nothing. */
export function readCommandEvent(event: WorkflowEvent): CommandEvent | NoRequest {
  const payload =
    event.name === 'issue_comment' ? parsePayload(conversationEvent, event) : parsePayload(threadEvent, event);
  const { id, body: text, user, created_at: writtenAt, in_reply_to_id: replyTo } = payload.comment;
  const body = text ?? '';
  if (payload.action !== 'created' || !user || user.type === 'Bot' || parseCommands(body).length === 0)
    return NO_COMMAND;
  const comment = { id, body, by: user.login, thread: null };
  if ('issue' in payload)
    return payload.issue.pull_request ? { pr: payload.issue.number, comment, writtenAt } : NO_COMMAND;
  if (isFork(payload.pull_request)) return FORK_THREAD;
  return { pr: payload.pull_request.number, comment: { ...comment, thread: replyTo ?? id }, writtenAt };
}
