import type { HostedTarget } from '../git/target.js';
import type { Report, SwarmVerdict } from '../review/report.js';
import { messageOf } from '../system/errors.js';
import { shortSha } from '../system/words.js';
import { CURRENT, type Standing, checkStanding, isCurrent } from './check-standing.js';
import type { GitHub } from './connect.js';
import { GitHubError } from './explain-failure.js';
import { COMMENT_PERMISSION, OwnComments } from './own-comments.js';
import {
  type Scope,
  type Thread,
  postReviewing,
  postTranscripts,
  postUnfinished,
  postVerdict,
} from './post-comments.js';
import { STATUS_PERMISSION, type Status, type StatusContext, setStatus } from './statuses.js';

export interface Destination {
  github: GitHub;
  target: HostedTarget;
  context: StatusContext;
  /** The page of the workflow run. */
  runUrl?: string;
  onWarning: (text: string) => void;
}

const STATES: Record<SwarmVerdict, Status['state']> = { passed: 'success', failed: 'failure', error: 'error' };
const EDITED = 'The base, title or description changed during the review. Run the review again.';
/** A runner kills a cancelled step after ten seconds, and the status must be out by then. */
const LAST_CHECK_MS = 4000;
const LAST_WORDS_MS = 30_000;

/** What one run says on GitHub: `announce`, then `publish` or `abandon`. */
export class Publisher {
  readonly #to: Destination;
  readonly #comments: OwnComments | null;
  readonly #denied = new Set<string>();
  #scope: Scope = { complete: false, lenses: [] };
  #pendingId: number | null = null;

  constructor(to: Destination) {
    this.#to = to;
    this.#comments = to.target.pr === null ? null : new OwnComments(to.target.pr, to.context !== 'review-swarm');
  }

  /** The permissions that the token turned out to lack. What needed them was left out. */
  get denied(): string[] {
    return [...this.#denied];
  }

  /** May be called again, with a wider scope. */
  async announce(scope: Scope): Promise<void> {
    const { github } = this.#to;
    this.#scope = scope;
    const standing = await this.#standing(github);
    if (standing.edited) return;
    this.#pendingId = await this.#setStatus(github, 'pending', `Reviewing ${shortSha(this.#to.target.headSha)}`);
    if (isCurrent(standing)) await this.#comment(github, postReviewing);
  }

  /** The status goes last: it turns green only when everything else has been said. */
  async publish(report: Report): Promise<void> {
    const { github } = this.#to;
    this.#scope = { ...this.#scope, lenses: report.lenses.map((lens) => lens.name) };
    let standing = await this.#standing(github);
    if (isCurrent(standing)) {
      await this.#comment(github, (thread) => postTranscripts(thread, report));
      // Waiting out a rate limit can have taken minutes.
      standing = await this.#standing(github);
    }
    await this.#conclude(report, standing);
  }

  /** The verdict comment and the status alone, for lenses whose own jobs have posted their transcripts. */
  async publishVerdict(report: Report): Promise<void> {
    this.#scope = { ...this.#scope, complete: true };
    await this.#conclude(report, await this.#standing(this.#to.github));
  }

  async #conclude(report: Report, standing: Standing): Promise<void> {
    const { github, onWarning } = this.#to;
    if (!isCurrent(standing)) onWarning(supersededWarning(standing));
    if (standing.edited || standing.overtaken) return this.#close(github, standing, EDITED);
    if (!standing.pushed && this.#scope.complete) await this.#comment(github, (thread) => postVerdict(thread, report));
    await this.#setStatus(github, STATES[report.verdict], report.line.replace(/^.*?review-swarm: /, ''));
  }

  /** Says `error`, even after a cancel. It never rejects, because the caller has a first failure to report. */
  async abandon(cause: string): Promise<void> {
    const { github, onWarning } = this.#to;
    // When in doubt, say `error`: the next run repairs a needless one, and nothing repairs a stale pass.
    const standing = await this.#standing(github.withSignal(AbortSignal.timeout(LAST_CHECK_MS))).catch(() => CURRENT);
    await this.#close(github.withSignal(AbortSignal.timeout(LAST_WORDS_MS)), standing, cause).catch((error: unknown) =>
      onWarning(`GitHub may not show that the review ended in an error. ${messageOf(error)}`),
    );
  }

  async #close(github: GitHub, { pushed, edited, overtaken }: Standing, cause: string): Promise<void> {
    // After an edit, only this run's own pending status is left to settle: no newer run may come to do it.
    if (overtaken || (edited && this.#pendingId === null)) return;
    const results = await Promise.allSettled([
      this.#setStatus(github, 'error', cause),
      pushed || this.#comment(github, (thread) => postUnfinished(thread, cause)),
    ]);
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  #standing(github: GitHub): Promise<Standing> {
    return checkStanding(github, this.#to.target, this.#to.context, this.#pendingId);
  }

  async #setStatus(github: GitHub, state: Status['state'], description: string): Promise<number | null> {
    if (!this.#scope.complete) return null;
    const { target, context, runUrl: url } = this.#to;
    const status = { sha: target.headSha, context, state, description, url };
    return this.#ifPermitted(STATUS_PERMISSION, () => setStatus(github, status));
  }

  async #comment(github: GitHub, post: (thread: Thread) => Promise<void>): Promise<void> {
    const comments = this.#comments;
    if (!comments) return;
    const { target, runUrl } = this.#to;
    await this.#ifPermitted(COMMENT_PERMISSION, () => post({ github, comments, target, runUrl, scope: this.#scope }));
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

function supersededWarning({ edited, overtaken }: Standing): string {
  if (overtaken) return 'A newer review of this commit has started, so this verdict was not posted.';
  if (edited) return `This verdict was not posted. ${EDITED}`;
  return 'The pull request has a newer commit, so its comments were left to the review of that commit.';
}
