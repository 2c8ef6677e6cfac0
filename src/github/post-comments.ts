import type { HostedTarget } from '../git/target.js';
import { renderTranscript } from '../report/render-transcript.js';
import { renderVerdict } from '../report/render-verdict.js';
import type { LensResult, Report } from '../review/report.js';
import { shortSha } from '../system/words.js';
import { type CommentState, formatComment } from './comment-format.js';
import type { GitHub } from './connect.js';
import type { OwnComment, OwnComments } from './own-comments.js';
import { unfinishedLens, unfinishedReport } from './unfinished-report.js';

/** What a run speaks for. */
export interface Scope {
  /** Whether it covers every lens of the base's config, and so writes the status and the verdict comment. */
  complete: boolean;
  /** The lenses that it is known to run. */
  lenses: readonly string[];
}

/** One run's access to the comments of its pull request. */
export interface Thread {
  github: GitHub;
  comments: OwnComments;
  target: HostedTarget;
  scope: Scope;
  runUrl: string | undefined;
}

/** Takes down earlier results, so that none is left standing for this head even if the process is killed. */
export async function postReviewing(thread: Thread): Promise<void> {
  const { github, comments, target, runUrl } = thread;
  const note = `⏳ review-swarm is reviewing ${shortSha(target.headSha)}${runUrl ? ` in [this run](${runUrl})` : ''}.`;
  // None is created yet: a new comment sends mail, and that mail should hold the result.
  for (const comment of await listInScope(thread)) {
    const body = formatComment({ lens: comment.lens, state: stateOf(thread) }, () => note);
    await comments.edit(github, comment, body);
  }
}

export async function postTranscripts(thread: Thread, report: Report): Promise<void> {
  const { github, comments } = thread;
  const existing = await listInScope(thread);
  for (const lens of report.lenses) await comments.put(github, existing, lens.name, transcript(thread, report, lens));
  const ran = new Set(report.lenses.map((lens) => lens.name));
  for (const comment of existing) {
    if (comment.lens !== null && !ran.has(comment.lens)) await comments.remove(github, comment);
  }
}

export async function postVerdict(thread: Thread, report: Report): Promise<void> {
  const { github, comments } = thread;
  const body = formatComment({ lens: null, state: stateOf(thread) }, (maxLength) =>
    renderVerdict(report, { maxLength, blobUrl: github.url }),
  );
  await comments.put(github, await listInScope(thread), null, body);
}

export async function postUnfinished(thread: Thread, cause: string): Promise<void> {
  const report = unfinishedReport(thread.target, cause);
  if (thread.scope.complete) await postVerdict(thread, report);
  for (const comment of await listInScope(thread)) {
    if (comment.lens === null) continue;
    await thread.comments.edit(thread.github, comment, transcript(thread, report, unfinishedLens(comment.lens, cause)));
  }
}

function transcript(thread: Thread, report: Report, lens: LensResult): string {
  return formatComment({ lens: lens.name, state: stateOf(thread) }, (maxLength) =>
    renderTranscript(report, lens, { maxLength, blobUrl: thread.github.url }),
  );
}

function stateOf({ target, comments, scope }: Thread): CommentState {
  return { head: target.headSha, local: comments.local, partial: !scope.complete };
}

async function listInScope({ github, comments, target, scope }: Thread): Promise<OwnComment[]> {
  return (await comments.list(github)).filter(({ lens, state }) => {
    if (lens !== null && scope.lenses.includes(lens)) return true;
    // Another job may be running an extra lens on this very commit.
    return scope.complete && !(state.partial && state.head === target.headSha);
  });
}
