import type { Side } from '../probes/index.js';
import { COMMENT_PERMISSION, type PullComment, commentOf } from './comments.js';
import type { GitHub } from './connect.js';
import { unlessGone } from './errors.js';

/** Lines of one side of a file, both ends included. */
export interface DiffPlace {
  path: string;
  side: Side;
  line: number;
  endLine: number;
}

/** A comment beside the code of a pull request. */
export interface ReviewComment extends PullComment {
  /** The comment that starts its thread, if it is a reply. */
  replyTo: number | null;
  path: string;
  /** Where GitHub shows it today. Null once its lines have changed. */
  place: DiffPlace | null;
  /** The commit that it was first posted on. */
  commit: string;
}

interface NewReview {
  commit: string;
  body: string;
  comments: { place: DiffPlace; body: string }[];
}

export interface ReviewThread {
  id: string;
  isResolved: boolean;
  resolvedBy: { login: string } | null;
}

interface ThreadPage {
  nodes: (ReviewThread & { comments: { nodes: { fullDatabaseId: string | null }[] } })[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const THREADS = `query ($owner: String!, $repo: String!, $pr: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $pr) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes { fullDatabaseId } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
}`;

export async function listReviewComments(github: GitHub, pr: number): Promise<ReviewComment[]> {
  const all = await github.call({ to: `read the inline comments of #${pr}`, needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.listReviewComments, { ...github.at, pull_number: pr, per_page: 100 }),
  );
  return all.map((comment) => {
    const { in_reply_to_id, path, side, start_line, line: endLine, original_commit_id } = comment;
    return {
      ...commentOf(comment),
      replyTo: in_reply_to_id ?? null,
      path,
      place: endLine ? { path, side: side === 'LEFT' ? 'base' : 'head', line: start_line ?? endLine, endLine } : null,
      commit: original_commit_id,
    };
  });
}

/** The text of each submitted review, oldest first. */
export async function listReviews(github: GitHub, pr: number): Promise<PullComment[]> {
  const all = await github.call({ to: `read the reviews of #${pr}`, needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.listReviews, { ...github.at, pull_number: pr, per_page: 100 }),
  );
  return all.flatMap(({ submitted_at: at, ...review }) =>
    at ? commentOf({ ...review, created_at: at, updated_at: at }) : [],
  );
}

/** `thread` is the id of its first comment. A reply may be lost, so `isPosted` is asked before each further try. */
export function replyInThread(
  github: GitHub,
  { pr, thread }: { pr: number; thread: number },
  body: string,
  isPosted: () => Promise<boolean>,
): Promise<void> {
  return github.call({ to: `reply in a thread on #${pr}`, needs: COMMENT_PERMISSION }, async (api, attempt) => {
    if (attempt > 1 && (await isPosted())) return;
    await api.rest.pulls.createReplyForReviewComment({ ...github.at, pull_number: pr, comment_id: thread, body });
  });
}

/** Each changed file's patch. One that is binary or too large has none. */
export async function listPatches(github: GitHub, pr: number): Promise<{ path: string; patch: string }[]> {
  const files = await github.call({ to: `read the files of #${pr}`, needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.listFiles, { ...github.at, pull_number: pr, per_page: 100 }),
  );
  return files.map(({ filename, patch = '' }) => ({ path: filename, patch }));
}

/**
 * Posts a review that only comments. A request may work and only its reply be lost, so `compose` is asked for each try,
 * and gives null when nothing is left to post.
 */
export function submitReview(
  github: GitHub,
  pr: number,
  compose: (isRetry: boolean) => Promise<NewReview | null>,
): Promise<void> {
  return github.call({ to: `post a review on #${pr}`, needs: COMMENT_PERMISSION }, async (api, attempt) => {
    const review = await compose(attempt > 1);
    if (review === null) return;
    await api.rest.pulls.createReview({
      ...github.at,
      pull_number: pr,
      commit_id: review.commit,
      // A request for changes would outlive the fix. The status is what blocks a merge.
      event: 'COMMENT',
      body: review.body,
      comments: review.comments.map(({ place: { path, line, endLine, side: version }, body }) => {
        const side = version === 'head' ? 'RIGHT' : 'LEFT';
        return { path, side, line: endLine, ...(line < endLine ? { start_line: line, start_side: side } : {}), body };
      }),
    });
  });
}

export async function editReviewComment(github: GitHub, pr: number, id: number, body: string): Promise<void> {
  const purpose = { to: `edit an inline comment on #${pr}`, needs: COMMENT_PERMISSION };
  await unlessGone(
    github.call(purpose, (api) => api.rest.pulls.updateReviewComment({ ...github.at, comment_id: id, body })),
  );
}

export async function deleteReviewComment(github: GitHub, pr: number, id: number): Promise<void> {
  const purpose = { to: `delete an inline comment on #${pr}`, needs: COMMENT_PERMISSION };
  await unlessGone(github.call(purpose, (api) => api.rest.pulls.deleteReviewComment({ ...github.at, comment_id: id })));
}

/** By the id of the comment that starts each. Only GraphQL knows threads. */
export async function listThreads(github: GitHub, pr: number): Promise<Map<number, ReviewThread>> {
  const purpose = { to: `read the review threads of #${pr}`, needs: 'pull-requests: read' };
  const threads = new Map<number, ReviewThread>();
  let after: string | null = null;
  do {
    const variables: Record<string, unknown> = { ...github.at, pr, after };
    const { repository } = await github.call(purpose, (api) =>
      api.graphql<{ repository: { pullRequest: { reviewThreads: ThreadPage } } }>(THREADS, variables),
    );
    const { nodes, pageInfo }: ThreadPage = repository.pullRequest.reviewThreads;
    for (const { comments, ...thread } of nodes) threads.set(Number(comments.nodes[0]?.fullDatabaseId), thread);
    after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (after !== null);
  return threads;
}

export async function setResolved(github: GitHub, pr: number, { id }: ReviewThread, resolved: boolean): Promise<void> {
  const verb = resolved ? 'resolve' : 'unresolve';
  const mutation = `mutation ($id: ID!) { ${verb}ReviewThread(input: { threadId: $id }) { thread { id } } }`;
  await github.call({ to: `${verb} a thread on #${pr}`, needs: 'contents: write' }, (api) =>
    api.graphql(mutation, { id }),
  );
}
