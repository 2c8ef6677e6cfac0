import type { Config } from '../config/index.js';
import {
  COMMENT_PERMISSION,
  type GitHub,
  GitHubError,
  STATUS_PERMISSION,
  type Status,
  listStatuses,
  setStatus,
} from '../github/index.js';
import type { Report } from '../review/index.js';
import { messageOf, shortSha } from '../system/index.js';
import { OwnComments } from './comments/own-comments.js';
import { postReviewing, postTranscripts, postUnfinished, postVerdict } from './comments/post-comments.js';
import { type Destination, type PostingContext, type Scope, isLocal } from './destination.js';
import { CURRENT, type Freshness, checkFreshness, isCurrent } from './freshness.js';
import { contextOf, earlierRuns, finalStatus, leftoverStatus } from './gate-status.js';
import { postInline } from './inline/post-inline.js';
import type { Sharing } from './inline/share-review.js';
import { PullMemory } from './memory/pull-memory.js';
import { rescueBlockers } from './memory/rescue-blockers.js';

type Post = (thread: PostingContext) => Promise<void>;

const EDITED = 'The base, title or description changed during the review. Run the review again.';
/** A runner kills a cancelled step after ten seconds, and the status must be out by then. */
const LAST_CHECK_MS = 4000;
const LAST_WORDS_MS = 30_000;

/** What one run says on GitHub: `begin`, `follow` and `announce`, then `publish` or `abandon`. */
export class Publisher {
  /** What the run's lenses are to remember. Until it is set, whatever the comments hold is left as it is. */
  memory = new PullMemory();
  #to: Destination;
  readonly #comments: OwnComments | null;
  readonly #denied = new Set<string>();
  #scope: Scope = { complete: false, lenses: [] };
  /** The status that marks this run's start: its own pending one, or until then the last that was there before it. */
  #sinceId: number | null = null;
  #knowsConfig = false;
  #trial = false;
  #style: Config['comments'] = 'full';

  constructor(to: Destination) {
    this.#to = to;
    this.#comments = to.target.pr === null ? null : new OwnComments(to.target.pr, isLocal(to));
  }

  /** The permissions that the token turned out to lack. What needed them was left out. */
  get denied(): string[] {
    return [...this.#denied];
  }

  /**
   * Does what can be done before the config is read. Only the config says which status is the gate's, so that waits.
   * It never rejects: `announce` does all this again, and a failure there can be reported under the right status.
   */
  async begin(scope: Scope): Promise<void> {
    const { github, target } = this.#to;
    this.#scope = scope;
    const [freshness, statuses] = await Promise.all([
      this.#freshness(github).catch(() => null),
      scope.complete ? listStatuses(github, target.headSha).catch(() => null) : null,
    ]);
    if (!freshness || freshness.edited) return;
    this.#sinceId = statuses && (statuses.at(-1)?.id ?? 0);
    if (isCurrent(freshness)) await this.#comment(github, postReviewing).catch(() => undefined);
  }

  follow({ enforce, comments }: Pick<Config, 'enforce' | 'comments'>): void {
    this.#knowsConfig = true;
    this.#trial = !enforce;
    this.#style = comments;
  }

  get style(): Config['comments'] {
    return this.#to.fold ? 'folded' : this.#style;
  }

  /** May be called again, with a wider scope. */
  async announce(scope: Scope): Promise<void> {
    const { github, target, leavesPending } = this.#to;
    this.#scope = scope;
    const freshness = await checkFreshness(github, target, contextOf(this.#to, this.#trial), null);
    if (freshness.edited) return;
    // If only the reply is lost, this run must not take its own pending status for a newer run's.
    this.#sinceId = null;
    const description = `Reviewing ${shortSha(target.headSha)}`;
    if (scope.complete) this.#sinceId = await this.#setStatus(github, { state: 'pending', description });
    // The jobs of a matrix do not overtake each other, so this one marks no start.
    else if (leavesPending) await this.#setStatus(github, { state: 'pending', description });
    if (isCurrent(freshness)) await this.#comment(github, postReviewing);
  }

  /** The status goes last: it turns green only when everything else has been said. */
  async publish(report: Report, sharing?: Sharing): Promise<void> {
    const { github } = this.#to;
    this.#scope = { ...this.#scope, lenses: report.lenses.map((lens) => lens.name) };
    let freshness = await this.#freshness(github);
    if (this.#mustSpeakLate(report, freshness)) {
      await this.announce(this.#scope);
      freshness = await this.#freshness(github);
    }
    if (isCurrent(freshness)) {
      await this.#comment(github, (thread) => postTranscripts(thread, report, sharing?.run));
      await this.#inline(report, sharing);
      // Waiting out a rate limit can have taken minutes.
      freshness = await this.#freshness(github);
    }
    if (!isCurrent(freshness)) await this.#rescue(github, freshness);
    await this.#conclude(report, freshness);
  }

  /** The verdict comment and the status alone, for lenses whose own jobs have posted their transcripts. */
  async publishVerdict(report: Report): Promise<void> {
    this.#scope = { ...this.#scope, complete: true, verdictOnly: true };
    await this.#conclude(report, await this.#freshness(this.#to.github));
  }

  async #conclude(report: Report, freshness: Freshness): Promise<void> {
    const { github, target, onWarning } = this.#to;
    if (!isCurrent(freshness)) onWarning(supersededWarning(freshness));
    if (freshness.edited || freshness.overtaken) return this.#close(github, freshness, EDITED);
    if (!this.#scope.complete) return;
    if (!freshness.pushed) await this.#comment(github, (thread) => postVerdict(thread, report));
    await this.#setStatus(github, finalStatus(report, this.#to));
    if (!this.#trial || isLocal(this.#to)) return;
    const leftover = await leftoverStatus(github, target.headSha).catch(() => null);
    if (leftover) onWarning(leftover);
  }

  /** Says `error`, even after a cancel. It never rejects, because the caller has a first failure to report. */
  async abandon(cause: string, cancelled = false): Promise<void> {
    const { github, target, onWarning } = this.#to;
    // When in doubt, say `error`: the next run repairs a needless one, and nothing repairs a stale pass.
    const hurried = github.withSignal(AbortSignal.timeout(LAST_CHECK_MS));
    const earlier =
      this.#knowsConfig || !this.#scope.complete || isLocal(this.#to)
        ? null
        : await earlierRuns(hurried, target.headSha, this.#comments).catch(() => null);
    if (earlier === 'trial') this.#trial = true;
    // Dependabot's own run may lack the token for a shared config. The follow-up must not take it for the full review.
    if (!this.#knowsConfig) this.#to = { ...this.#to, approval: undefined };
    const freshness = await this.#freshness(hurried).catch(() => CURRENT);
    // With nothing to take down, a run that was stopped this early must not put the required status on what may be a trial.
    const leavesNoTrace = cancelled && earlier === 'none';
    await this.#close(github.withSignal(AbortSignal.timeout(LAST_WORDS_MS)), freshness, cause, leavesNoTrace).catch(
      (error: unknown) => onWarning(`GitHub may not show that the review ended in an error. ${messageOf(error)}`),
    );
    await this.#rescue(github.withSignal(AbortSignal.timeout(LAST_WORDS_MS)), freshness);
  }

  /** The same in place of `publishVerdict`. The transcripts are other jobs', and stay. */
  abandonVerdict(cause: string, cancelled = false): Promise<void> {
    this.#scope = { ...this.#scope, complete: true, verdictOnly: true };
    return this.abandon(cause, cancelled);
  }

  /** A newer run that is still at work picks up this one's new blockers. One that has ended no longer can. */
  #mustSpeakLate(report: Report, { pushed, edited, overtaken }: Freshness): boolean {
    const { withNews } = this.memory;
    const hasNews = report.lenses.some(({ name, verdict }) => verdict !== 'pass' && withNews.includes(name));
    return hasNews && overtaken === 'ended' && !pushed && !edited;
  }

  async #rescue(github: GitHub, { pushed }: Freshness): Promise<void> {
    await this.#comment(github, (thread) => rescueBlockers(thread, pushed)).catch((error: unknown) =>
      this.#to.onWarning(`This run's new blockers were not saved for the next one. ${messageOf(error)}`),
    );
  }

  /** The transcripts hold every finding, so a failure here does not cost the verdict. A cancel stops the next call. */
  async #inline(report: Report, sharing?: Sharing): Promise<void> {
    const { github, target, onWarning } = this.#to;
    if (this.style === 'folded' || this.#denied.has(COMMENT_PERMISSION)) return;
    // Even a denial must not stop the verdict comment, which finds out for itself whether it is permitted.
    await postInline(github, { target, report, local: isLocal(this.#to), sharing, onWarning }).catch((error: unknown) =>
      onWarning(`Not every inline comment was posted or brought up to date. ${messageOf(error)}`),
    );
  }

  async #close(github: GitHub, freshness: Freshness, cause: string, leavesNoTrace = false): Promise<void> {
    const { pushed, edited, overtaken } = freshness;
    // After an edit, only what this run has begun is left to settle: no newer run may come to do it.
    if (overtaken || (edited && this.#sinceId === null)) return;
    // An edit says nothing about the change, and as a rule a new run follows it. The status is enough.
    const mayCreate = !leavesNoTrace && !(edited && this.style === 'quiet');
    const results = await Promise.allSettled([
      this.#scope.complete && !leavesNoTrace && this.#setStatus(github, { state: 'error', description: cause }),
      pushed || this.#comment(github, (thread) => postUnfinished(thread, cause, mayCreate)),
    ]);
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  #freshness(github: GitHub): Promise<Freshness> {
    return checkFreshness(github, this.#to.target, contextOf(this.#to, this.#trial), this.#sinceId);
  }

  #setStatus(github: GitHub, says: Pick<Status, 'state' | 'description'>): Promise<number | null> {
    const { target, runUrl: url } = this.#to;
    const status = { sha: target.headSha, context: contextOf(this.#to, this.#trial), url, ...says };
    return this.#ifPermitted(STATUS_PERMISSION, () => setStatus(github, status));
  }

  async #comment(github: GitHub, post: Post): Promise<void> {
    const comments = this.#comments;
    if (!comments) return;
    const { memory, style } = this;
    const thread = { ...this.#to, github, comments, scope: this.#scope, memory, style, trial: this.#trial };
    await this.#ifPermitted(COMMENT_PERMISSION, () => post(thread));
  }

  async #ifPermitted<Result>(permission: string, write: () => Promise<Result>): Promise<Result | null> {
    if (this.#denied.has(permission)) return null;
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof GitHubError && error.denied)) throw error;
      this.#denied.add(permission);
      return null;
    }
  }
}

function supersededWarning({ edited, overtaken }: Freshness): string {
  if (overtaken) return 'A newer review of this commit has started, so this verdict was not posted.';
  if (edited) return `This verdict was not posted. ${EDITED}`;
  return 'The pull request has a newer commit, so its comments were left to the review of that commit.';
}
