import { type DiffPlace, type GitHub, listReviewComments } from '../../github/index.js';
import { type InlineContent, parseInline } from './inline-format.js';

/** A pull request, and who is speaking on it. */
export interface InlineAuthor {
  github: GitHub;
  pr: number;
  local: boolean;
  login: () => Promise<string>;
}

/** A comment of ours that starts a thread. */
export interface PostedInline {
  id: number;
  content: InlineContent;
  /** Where GitHub shows it today. Null once its lines have changed. */
  place: DiffPlace | null;
  /** The commit that it was first posted on. */
  commit: string;
  hasReplies: boolean;
}

/** Those that carry our marker and were written by this token's account, oldest first. */
export async function listInline({ github, pr, local, login }: InlineAuthor): Promise<PostedInline[]> {
  const all = await listReviewComments(github, pr);
  const answered = new Set(all.map(({ replyTo }) => replyTo));
  const own: PostedInline[] = [];
  for (const { id, replyTo, author, body, place, commit } of all) {
    const content = replyTo ? null : parseInline(body);
    if (content?.local !== local || author?.login !== (await login())) continue;
    own.push({ id, content, place, commit, hasReplies: answered.has(id) });
  }
  return own.sort((a, b) => a.id - b.id);
}
