import type { HostedTarget } from '../../git/target.js';
import type { Report } from '../../review/report.js';
import type { GitHub } from '../connect.js';
import { GitHubError } from '../explain-failure.js';
import { readPull } from '../read-pull.js';
import { whoAmI } from '../who-am-i.js';
import { CommentUpdater } from './comment-updater.js';
import { createReview } from './create-review.js';
import { type Speaker, listInline } from './list-inline.js';
import { type Place, commentablePlaces } from './place-finding.js';
import { planInline, raisedBy } from './plan-inline.js';
import { type ReviewThread, listThreads } from './review-threads.js';

export interface InlineRequest {
  target: HostedTarget;
  report: Report;
  /** Whether this is `--post` from someone's own machine. */
  local: boolean;
  /** Told of comments that GitHub would not take. */
  onWarning?: (text: string) => void;
}

const MOST_PASSES = 3;

/**
 * Shows blockers and concerns beside their code, once each, and closes the threads of those that are gone.
 * It speaks only for the report's lenses. Rejects with a `GitHubError`, which is `denied` for a read-only token.
 */
export async function postInline(github: GitHub, { target, report, local, onWarning }: InlineRequest): Promise<void> {
  const { pr, headSha } = target;
  if (pr === null) return;
  let login: Promise<string> | undefined;
  const speaker: Speaker = { github, pr, local, login: () => (login ??= whoAmI(github)) };
  const found = { lenses: report.lenses, change: report.change, blobUrl: github.url };
  const updater = new CommentUpdater(speaker);
  const purpose = { to: `read the inline comments of #${pr}`, needs: 'pull-requests: read' };
  let commentable: Place[] | undefined;

  // Another lens's job may be writing at the same moment, so each pass that writes is checked by the next.
  for (let pass = 1; pass <= MOST_PASSES; pass++) {
    const posted = await github.call(purpose, (api) => listInline(speaker, api));
    const hasFindings = raisedBy(found).length > 0;
    if (posted.length === 0 && !hasFindings) return;
    commentable ??= hasFindings ? await readCommentable(speaker) : [];
    const threads = posted.length === 0 ? new Map<number, ReviewThread>() : await threadsIfKnown(speaker);
    // GitHub counts the lines of patches and comments in its own head.
    if ((await readPull(github, pr)).headSha !== headSha) return;

    const plan = planInline(found, posted, threads, commentable);
    const creates = pass === 1 && plan.created.length > 0;
    const warning = creates ? await createReview(speaker, headSha, plan.created) : null;
    if (warning !== null) onWarning?.(warning);
    if (!(await updater.apply(plan, threads)) && !creates) return;
  }
}

/** A file that is binary or too large has no patch, and takes no comment. */
async function readCommentable({ github, pr }: Speaker): Promise<Place[]> {
  const files = await github.call({ to: `read the files of #${pr}`, needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.listFiles, { ...github.at, pull_number: pr, per_page: 100 }),
  );
  return files.flatMap(({ filename, patch }) => commentablePlaces(filename, patch ?? ''));
}

/** Without threads, comments are still posted and edited. */
function threadsIfKnown(speaker: Speaker): Promise<Map<number, ReviewThread>> {
  return listThreads(speaker).catch((error: unknown) => {
    if (error instanceof GitHubError) return new Map<number, ReviewThread>();
    throw error;
  });
}
