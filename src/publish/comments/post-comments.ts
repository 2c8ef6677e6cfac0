import { TRIAL_NOTE, renderTranscript, renderVerdict } from '../../report/index.js';
import type { LensResult, Report } from '../../review/index.js';
import { shortSha } from '../../system/index.js';
import { type PostingContext, hasOneComment, stateOf } from '../destination.js';
import { makeOffer } from '../inline/offers.js';
import { VERDICT_ROOM, fitMemories, storedMemories } from '../memory/stored-memories.js';
import { type CommentState, formatComment } from './comment-format.js';
import type { OwnComment } from './own-comments.js';
import { renderFolded } from './render-folded.js';
import { unfinishedLens, unfinishedReport } from './unfinished-report.js';
import { lensHasNews, mustBeKept, reportHasNews } from './worth-saying.js';

const AWAITED_NOTE =
  '> **Waiting for a maintainer.** This change comes from a fork or Dependabot, so only the probes have run. Someone ' +
  'with write access starts the full review by commenting `/review-swarm review`.\n\n';

const APPROVABLE_NOTE =
  '> This change comes from a fork or Dependabot, so only the probes have run. Someone with write access can start the ' +
  'full review by commenting `/review-swarm review`.\n\n';

const HOW_TO_DISPUTE =
  '\n\n<sub>Someone with write access can settle a finding by commenting `/review-swarm dismiss ID REASON`.</sub>';

/** Takes down earlier results, so that none is left standing for this head even if the process is killed. */
export async function postReviewing(thread: PostingContext): Promise<void> {
  const { github, comments, target, runUrl, scope } = thread;
  const note = `⏳ review-swarm is reviewing ${shortSha(target.headSha)}${runUrl ? ` in [this run](${runUrl})` : ''}.`;
  // The config may not be read yet, so a comment stays a trial's until a result replaces it.
  const reviewing = (lens: string | null, old?: CommentState): string =>
    formatComment({ lens, state: { ...stateOf(thread, old?.memory ?? []), trial: old?.trial } }, () => note);
  const existing = inScope(thread, await comments.list(github));
  for (const comment of existing) await comments.edit(github, comment, reviewing(comment.lens, comment.state));
  // A new comment sends mail, which should hold the result. So one is created now only if other runs need to see it.
  if (!scope.shared || thread.style === 'quiet') return;
  const missing = scope.lenses.filter((name) => existing.every(({ lens }) => lens !== name));
  for (const name of missing) await comments.put(github, [], name, reviewing(name));
}

/** With `run`, each comment also offers its lens's findings to a run that posts the inline comments for several. */
export async function postTranscripts(thread: PostingContext, report: Report, run?: string): Promise<void> {
  if (hasOneComment(thread)) return;
  const { github, comments } = thread;
  const existing = await comments.list(github);
  const stored = storedMemories(existing);
  for (const lens of report.lenses) {
    const memory = thread.memory.updated(lens.name, stored.get(lens.name));
    // What the verdict comment remembers of this lens can be brought up to date only by a comment of the lens's own.
    const isRemembered = [memory, stored.get(lens.name)].some((each) => each && mustBeKept(each));
    const isShown = existing.some((comment) => comment.lens === lens.name);
    if (thread.style === 'quiet' && !lensHasNews(lens) && !isRemembered && !isShown) continue;
    const offer = run === undefined ? undefined : makeOffer(run, lens);
    const state = { ...stateOf(thread, memory ? [memory] : []), offer };
    await comments.put(github, existing, lens.name, transcript(thread, report, lens, state));
  }
}

/** Lens comments that are no longer wanted go, but only once the verdict comment has taken over their memory. */
export async function postVerdict(thread: PostingContext, report: Report): Promise<void> {
  const { github, comments } = thread;
  const existing = await comments.list(github);
  const folded = hasOneComment(thread);
  const isWanted = ({ lens }: OwnComment): boolean =>
    lens === null || (!folded && report.lenses.some(({ name }) => name === lens));
  const leaving = report.complete ? inScope(thread, existing).filter((comment) => !isWanted(comment)) : [];

  const stored = storedMemories(existing);
  for (const { name } of folded ? report.lenses : []) {
    const memory = thread.memory.updated(name, stored.get(name));
    if (memory) stored.set(name, memory);
  }
  const elsewhere = storedMemories(existing.filter((comment) => comment.lens !== null && !leaving.includes(comment)));
  const held = [...stored.values()].filter(({ lens, serial }) => serial > (elsewhere.get(lens)?.serial ?? -1));

  const isNeeded = thread.approvable || reportHasNews(report) || held.some(mustBeKept);
  if (thread.style !== 'quiet' || isNeeded || existing.some(isVerdict)) {
    const state = stateOf(thread, fitMemories(held, VERDICT_ROOM));
    const body = formatComment({ lens: null, state }, (room) => verdictText(thread, report, room));
    await comments.put(github, existing, null, body);
  }
  for (const comment of leaving) await comments.remove(github, comment);
}

function verdictText(thread: PostingContext, report: Report, room: number): string {
  const note = report.lenses.length > 0 ? approvalNote(thread) : '';
  const hint = report.verdict === 'failed' ? HOW_TO_DISPUTE : '';
  const [maxLength, blobUrl] = [room - note.length - hint.length, thread.github.url];
  const shown = report.lenses.filter(
    (lens) => thread.style !== 'quiet' || lens.error !== null || lens.findings.length + lens.fixed.length > 0,
  );
  const text = hasOneComment(thread)
    ? renderFolded(report, shown, maxLength, blobUrl)
    : renderVerdict(report, { maxLength, blobUrl });
  return note + text + hint;
}

function approvalNote({ approval, approvable, style }: PostingContext): string {
  if (approval === 'awaited') return AWAITED_NOTE;
  // It may be the only reason why a quiet run comments at all.
  return approvable && style === 'quiet' ? APPROVABLE_NOTE : '';
}

/** Without `mayCreate`, it only edits the comments that are there. */
export async function postUnfinished(thread: PostingContext, cause: string, mayCreate: boolean): Promise<void> {
  const { github, comments } = thread;
  const report = { ...unfinishedReport(thread.target, cause), enforced: !thread.trial };
  if (thread.scope.complete && (mayCreate || (await comments.list(github)).some(isVerdict)))
    await postVerdict(thread, report);
  if (thread.scope.verdictOnly) return;
  for (const comment of inScope(thread, await comments.list(github))) {
    if (comment.lens === null) continue;
    const lens = unfinishedLens(comment.lens, cause);
    await comments.edit(github, comment, transcript(thread, report, lens, stateOf(thread, comment.state.memory)));
  }
}

function transcript(thread: PostingContext, report: Report, lens: LensResult, state: CommentState): string {
  const note = thread.trial ? `> ${TRIAL_NOTE}\n\n` : '';
  return formatComment(
    { lens: lens.name, state },
    (room) => note + renderTranscript(report, lens, { maxLength: room - note.length, blobUrl: thread.github.url }),
  );
}

function isVerdict({ lens }: OwnComment): boolean {
  return lens === null;
}

function inScope({ target, scope }: PostingContext, existing: readonly OwnComment[]): OwnComment[] {
  return existing.filter(({ lens, state }) => {
    if (lens !== null && scope.lenses.includes(lens)) return true;
    // Another job may be running an extra lens on this very commit.
    return scope.complete && !(state.partial && state.head === target.headSha);
  });
}
