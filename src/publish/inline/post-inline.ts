import type { HostedTarget } from '../../git/index.js';
import {
  type DiffPlace,
  type GitHub,
  type PullDetails,
  type ReviewThread,
  hasStatus,
  listPatches,
  readPullDetails,
  submitReview,
  whoAmI,
} from '../../github/index.js';
import type { Report } from '../../review/index.js';
import { messageOf, plural, shortSha } from '../../system/index.js';
import { CommentUpdater } from './comment-updater.js';
import { formatInline } from './inline-format.js';
import { type InlineAuthor, listInline } from './own-inline.js';
import { commentablePlaces } from './place-finding.js';
import { type NewInline, planInline, raisedBy } from './plan-inline.js';
import { type Sharing, waitForTurn } from './share-review.js';

interface InlineRequest {
  target: HostedTarget;
  report: Report;
  /** Whether this is `--post` from someone's own machine. */
  local: boolean;
  /** For a run of some lenses only. */
  sharing?: Sharing;
  /** Told of comments that GitHub would not take, and of threads that it would not resolve. */
  onWarning: (text: string) => void;
}

const MOST_PASSES = 3;

/**
 * Shows blockers and concerns beside their code, once each, and closes the threads of those that are gone.
 * It closes only what the report's lenses raised. Rejects with a `GitHubError`, which is `denied` for a read-only token.
 */
export async function postInline(github: GitHub, request: InlineRequest): Promise<void> {
  const { target, report, local, sharing, onWarning } = request;
  const { pr, headSha } = target;
  if (pr === null) return;
  let login: Promise<string> | undefined;
  const author: InlineAuthor = { github, pr, local, login: () => (login ??= whoAmI(github)) };
  const found = { lenses: report.lenses, change: report.change, blobUrl: github.url };
  const updater = new CommentUpdater(author, onWarning);
  const raised = raisedBy(found);
  const commentable = raised.length > 0 ? await readCommentable(author) : [];
  const finished = { head: headSha, raised, commentable, durationMs: report.durationMs };
  const offered = sharing && raised.length > 0 ? await waitForTurn(author, sharing, finished) : [];

  // Another lens's job may be writing at the same moment, so each pass that writes is checked by the next.
  for (let pass = 1; pass <= MOST_PASSES; pass++) {
    const posted = await listInline(author);
    if (posted.length === 0 && raised.length === 0) return;
    const threads = posted.length === 0 ? new Map<number, ReviewThread>() : await updater.readThreads();
    // GitHub counts the lines of patches and comments in its own head.
    const pull = await readPullDetails(github, pr);
    if (pull.target.headSha !== headSha) return;

    const plan = planInline(found, posted, threads, commentable, offered);
    const creates = pass === 1 && plan.created.length > 0;
    const warning = creates ? await createReview(author, pull, plan.created) : null;
    if (warning !== null) onWarning(warning);
    if (!(await updater.apply(plan, threads, pull.fork)) && !creates) return;
  }
}

async function readCommentable({ github, pr }: InlineAuthor): Promise<DiffPlace[]> {
  return (await listPatches(github, pr)).flatMap(({ path, patch }) => commentablePlaces(path, patch));
}

/** Enough to single out a few bad comments among a hundred, and well under GitHub's 80 writes a minute. */
const MOST_REQUESTS = 40;

/**
 * Posts the comments as one review. GitHub refuses a whole review for one comment without saying which, so a refused
 * one is sent again in halves. Resolves to a warning if some were left out.
 */
async function createReview(
  author: InlineAuthor,
  pull: PullDetails,
  all: readonly NewInline[],
): Promise<string | null> {
  const queue = [all];
  const refused: NewInline[] = [];
  let reason = '';
  for (let sent = 0; sent < MOST_REQUESTS; sent++) {
    const comments = queue.shift();
    if (!comments) break;
    try {
      await send(author, pull, comments);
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

function send(author: InlineAuthor, { target, fork }: PullDetails, comments: readonly NewInline[]): Promise<void> {
  const { github, pr, local } = author;
  return submitReview(github, pr, async (isRetry) => {
    const posted = isRetry ? await listInline(author) : [];
    const ids = new Set(posted.flatMap(({ content }) => content.entries.map(({ id }) => id)));
    const missing = comments.filter(({ entries }) => entries.some(({ id }) => !ids.has(id)));
    if (missing.length === 0) return null;
    return {
      commit: target.headSha,
      body: `review-swarm has ${plural(missing.length, 'new comment')} on ${shortSha(target.headSha)}.`,
      comments: missing.map(({ place, entries }) => ({
        place,
        body: formatInline({ local, resolved: false, entries }, { fork }),
      })),
    };
  });
}
