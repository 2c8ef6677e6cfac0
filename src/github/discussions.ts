import type { Discussion, LookUpDiscussion } from '../review/index.js';
import { memoise } from '../system/index.js';
import { fullName } from './address.js';
import type { GitHub } from './connect.js';
import { hasStatus } from './errors.js';

interface DatedComment {
  user: { login: string } | null;
  body?: string | null;
  /** Absent from a review that its author has not submitted. */
  at: string | undefined;
}

/** Lenses ask about the same numbers, so each is read once. A failure is not remembered. */
export function lookUpDiscussion(github: GitHub): LookUpDiscussion {
  return memoise((number: number) => readDiscussion(github, number));
}

async function readDiscussion(github: GitHub, number: number): Promise<Discussion | null> {
  const purpose = { to: `read #${number} of ${fullName(github.repo)}`, needs: 'issues: read' };
  const at = { ...github.at, issue_number: number };
  const issue = await github
    .call(purpose, async (api) => (await api.rest.issues.get(at)).data)
    .catch((error: unknown) => {
      if (hasStatus(error, 404, 410)) return null;
      throw error;
    });
  if (!issue) return null;

  const [comments, pull] = await Promise.all([
    github.call(purpose, (api) => api.paginate(api.rest.issues.listComments, { ...at, per_page: 100 })),
    issue.pull_request ? readPullSide(github, number) : null,
  ]);
  const remarks = [...comments.map((comment) => ({ ...comment, at: comment.created_at })), ...(pull?.remarks ?? [])];
  return {
    number,
    kind: pull ? 'pull request' : 'issue',
    state: pull?.merged ? 'merged' : issue.state === 'open' ? 'open' : 'closed',
    title: issue.title,
    author: authorOf(issue),
    body: issue.body ?? '',
    comments: remarks
      .filter((remark) => remark.at && remark.body)
      .sort((a, b) => Date.parse(a.at ?? '') - Date.parse(b.at ?? ''))
      .map((remark) => ({ author: authorOf(remark), body: remark.body ?? '' })),
    headSha: pull?.headSha ?? null,
  };
}

async function readPullSide(
  github: GitHub,
  number: number,
): Promise<{ merged: boolean; headSha: string; remarks: DatedComment[] }> {
  const purpose = { to: `read pull request #${number} of ${fullName(github.repo)}`, needs: 'pull-requests: read' };
  const at = { ...github.at, pull_number: number };
  const [{ data: pull }, reviews, inline] = await Promise.all([
    github.call(purpose, (api) => api.rest.pulls.get(at)),
    github.call(purpose, (api) => api.paginate(api.rest.pulls.listReviews, { ...at, per_page: 100 })),
    github.call(purpose, (api) => api.paginate(api.rest.pulls.listReviewComments, { ...at, per_page: 100 })),
  ]);
  const remarks = [
    ...reviews.map((review) => ({ ...review, at: review.submitted_at })),
    ...inline.map((comment) => ({ ...comment, at: comment.created_at })),
  ];
  return { merged: pull.merged, headSha: pull.head.sha, remarks };
}

/** GitHub itself calls a deleted account `ghost`. */
const authorOf = ({ user }: Pick<DatedComment, 'user'>): string => user?.login ?? 'ghost';
