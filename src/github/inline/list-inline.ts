import type { Api, GitHub } from '../connect.js';
import { type InlineContent, parseInline } from './inline-format.js';
import type { Place } from './place-finding.js';

/** A pull request, and who is speaking on it. */
export interface Speaker {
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
  place: Place | null;
  /** The commit that it was first posted on. */
  commit: string;
  hasReplies: boolean;
}

/** Those that carry our marker and were written by this token's account, oldest first. */
export async function listInline({ github, pr, local, login }: Speaker, api: Api): Promise<PostedInline[]> {
  const all = await api.paginate(api.rest.pulls.listReviewComments, { ...github.at, pull_number: pr, per_page: 100 });
  const answered = new Set(all.map((comment) => comment.in_reply_to_id));
  const own: PostedInline[] = [];
  for (const comment of all) {
    const { id, path, line: endLine, start_line: line, original_commit_id: commit } = comment;
    const content = comment.in_reply_to_id ? null : parseInline(comment.body);
    if (content?.local !== local || comment.user?.login !== (await login())) continue;
    const side = comment.side === 'LEFT' ? 'base' : 'head';
    const place: Place | null = endLine ? { path, side, line: line ?? endLine, endLine } : null;
    own.push({ id, content, place, commit, hasReplies: answered.has(id) });
  }
  return own.sort((a, b) => a.id - b.id);
}
