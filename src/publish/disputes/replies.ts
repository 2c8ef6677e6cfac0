// The answers to commands. Each has a key in its marker, and no key is posted twice.
import { type GitHub, postComment, replyInThread, whoAmI } from '../../github/index.js';
import { type Message, listMessages } from './messages.js';
import { parseCommands } from './parse-commands.js';

/** On one pull request, to all the people without write access together. */
export const MAX_GUEST_REPLIES = 10;

const MARKER = /^<!-- swarm-reply: (\S+) -->/;

/** A comment that gives commands. */
export interface CommandComment {
  id: number;
  by: string;
  body: string;
  /** The id of the comment that starts its thread. Null in the conversation. */
  thread: number | null;
}

/** The keys of the replies that this token's account has posted. */
export async function repliesIn(github: GitHub, messages: readonly Message[]): Promise<string[]> {
  const marked = messages.filter(({ body }) => MARKER.test(body));
  const me = marked.length > 0 ? await whoAmI(github) : null;
  return marked.flatMap(({ author, body }) => (author?.login === me ? (MARKER.exec(body)?.[1] ?? []) : []));
}

/** Someone with write access gets a reply to each comment. Null if this one has had its reply. */
export function writerKey({ id, thread }: CommandComment, posted: readonly string[]): string | null {
  const key = `${thread === null ? 'comment' : 'inline'}/${id}`;
  return posted.includes(key) ? null : key;
}

/** Anyone else gets the help once and a refusal once, so that no one can have us flood a pull request. */
export function guestKey(
  comment: CommandComment,
  messages: readonly Message[],
  posted: readonly string[],
): string | null {
  const topic = topicOf(comment.body);
  const key = `guest/${topic}/${comment.by}`;
  // Comments that are written together start runs together, none of which sees the others' replies.
  const first = messages.find(({ author, body }) => author?.login === comment.by && topicOf(body) === topic);
  const isFull = posted.filter((each) => each.startsWith('guest/')).length >= MAX_GUEST_REPLIES;
  return first?.id !== comment.id || isFull || posted.includes(key) ? null : key;
}

function topicOf(body: string): 'help' | 'refusal' | null {
  const commands = parseCommands(body);
  if (commands.length === 0) return null;
  return commands.every(({ kind }) => kind === 'help') ? 'help' : 'refusal';
}

/** Answers where the command was given. `markdown` must be sanitised already. */
export function postReply(
  github: GitHub,
  { pr, comment, key }: { pr: number; comment: CommandComment; key: string },
  markdown: string,
): Promise<void> {
  const isPosted = async (): Promise<boolean> =>
    (await repliesIn(github, await listMessages(github, pr))).includes(key);
  const marked = `<!-- swarm-reply: ${key} -->\n`;
  if (comment.thread !== null)
    return replyInThread(github, { pr, thread: comment.thread }, marked + markdown, isPosted);
  const lead = `<sub>In answer to [this comment](${github.url}/pull/${pr}#issuecomment-${comment.id}):</sub>`;
  return postComment(github, pr, `${marked}${lead}\n\n${markdown}`, isPosted);
}
