import {
  type GitHub,
  GitHubError,
  type PullComment,
  type ReviewComment,
  canWrite,
  listComments,
  listReviewComments,
} from '../../github/index.js';
import { memoise } from '../../system/index.js';
import { type InlineEntry, parseInline } from '../inline/inline-format.js';

/** A comment in a pull request's conversation, or beside its code. */
export interface Message extends PullComment {
  /** The comment that starts its thread, which may be itself. Null in the conversation. */
  thread: ReviewComment | null;
}

/** Oldest first. `comments` are those of the conversation, if the caller has read them already. */
export async function listMessages(github: GitHub, pr: number, comments?: readonly PullComment[]): Promise<Message[]> {
  const plain = comments ?? (await listComments(github, pr));
  const inline = await listReviewComments(github, pr);
  const byId = new Map(inline.map((comment) => [comment.id, comment]));
  return oldestFirst([
    ...plain.map((comment) => ({ ...comment, thread: null })),
    ...inline.map((comment) => ({ ...comment, thread: byId.get(comment.replyTo ?? comment.id) ?? comment })),
  ]);
}

export function oldestFirst(messages: readonly Message[]): Message[] {
  return messages.toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

/** Whether a person has write access now. Null if the token may not be told. */
export type HasAccess = (login: string) => Promise<boolean | null>;

/** Asks GitHub once about each person. */
export function accessChecker(github: GitHub, onDenied: (error: GitHubError) => void = () => undefined): HasAccess {
  return memoise((login: string) =>
    canWrite(github, login).catch((error: unknown) => {
      const isUntold = error instanceof GitHubError && (error.denied || (error.status === 401 && !github.token));
      if (!isUntold) throw error;
      onDenied(error);
      return null;
    }),
  );
}

/**
 * The findings that a thread is about. Anyone can copy our marker, and hide a blocker's id in a harmless remark, so it
 * counts only from an app or a person with write access. The gate's own account will not do: a laptop does not know it.
 */
export async function findingsOf(thread: ReviewComment | null, hasAccess: HasAccess): Promise<InlineEntry[]> {
  const entries = thread && parseInline(thread.body)?.entries;
  if (!entries || !thread.author) return [];
  return thread.author.isBot || (await hasAccess(thread.author.login)) ? entries : [];
}
