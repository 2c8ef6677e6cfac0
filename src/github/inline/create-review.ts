import { messageOf } from '../../system/errors.js';
import { plural, shortSha } from '../../system/words.js';
import { hasStatus } from '../explain-failure.js';
import { formatInline } from './inline-format.js';
import { type Speaker, listInline } from './list-inline.js';
import type { NewInline } from './plan-inline.js';

/** Enough to single out a few bad comments among a hundred, and well under GitHub's 80 writes a minute. */
const MOST_REQUESTS = 40;

/**
 * Posts the comments as one review. GitHub refuses a whole review for one comment without saying which, so a refused
 * one is sent again in halves. Resolves to a warning if some were left out.
 */
export async function createReview(speaker: Speaker, head: string, all: readonly NewInline[]): Promise<string | null> {
  const queue = [all];
  const refused: NewInline[] = [];
  let reason = '';
  for (let sent = 0; sent < MOST_REQUESTS; sent++) {
    const comments = queue.shift();
    if (!comments) break;
    try {
      await send(speaker, head, comments);
    } catch (error) {
      if (!hasStatus(error, 422)) throw error;
      reason = messageOf(error);
      const half = Math.ceil(comments.length / 2);
      // An account that has a review in draft can submit no other, whatever is in it.
      if (comments.length === 1 || /pending review/i.test(reason)) refused.push(...comments);
      else queue.push(comments.slice(0, half), comments.slice(half));
    }
  }
  const left = refused.length + queue.flat().length;
  return left === 0 ? null : `${plural(left, 'inline comment')} could not be posted: see the transcripts. ${reason}`;
}

function send(speaker: Speaker, head: string, comments: readonly NewInline[]): Promise<void> {
  const { github, pr, local } = speaker;
  return github.call({ to: `post a review on #${pr}`, needs: 'pull-requests: write' }, async (api, attempt) => {
    // The attempt before may have worked, and only its reply been lost.
    const posted = attempt === 1 ? [] : await listInline(speaker, api);
    const ids = new Set(posted.flatMap(({ content }) => content.entries.map(({ id }) => id)));
    const missing = comments.filter(({ entries }) => entries.some(({ id }) => !ids.has(id)));
    if (missing.length === 0) return;
    await api.rest.pulls.createReview({
      ...github.at,
      pull_number: pr,
      commit_id: head,
      // A request for changes would outlive the fix. The status is what blocks a merge.
      event: 'COMMENT',
      body: `review-swarm has ${plural(missing.length, 'new comment')} on ${shortSha(head)}.`,
      comments: missing.map(({ place: { path, line, endLine, side: version }, entries }) => {
        const side = version === 'head' ? 'RIGHT' : 'LEFT';
        const range = line < endLine ? { start_line: line, start_side: side } : {};
        return { path, side, line: endLine, ...range, body: formatInline({ local, resolved: false, entries }) };
      }),
    });
  });
}
