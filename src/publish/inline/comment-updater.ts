import {
  GitHubError,
  type ReviewThread,
  deleteReviewComment,
  editReviewComment,
  listThreads,
  setResolved,
} from '../../github/index.js';
import { formatInline, isOpen } from './inline-format.js';
import type { InlineAuthor } from './own-inline.js';
import type { InlinePlan } from './plan-inline.js';

const NEEDS_CONTENTS =
  'The inline comments are up to date, but their threads were not resolved or reopened: GitHub allows that only with ' +
  'the permission `contents: write`. Grant it, or resolve the threads by hand.';

/** Brings comments that are already there up to date. A comment says that it is fixed whether or not its thread can. */
export class CommentUpdater {
  #mayResolve = true;

  constructor(
    private readonly author: InlineAuthor,
    private readonly onWarning: (text: string) => void,
  ) {}

  /** Without threads, comments are still posted and edited. */
  readThreads(): Promise<Map<number, ReviewThread>> {
    return listThreads(this.author.github, this.author.pr).catch((error: unknown) => {
      this.#giveUpThreads(error, ({ message }) => `No thread was resolved or reopened. ${message}`);
      return new Map<number, ReviewThread>();
    });
  }

  /** Resolves to whether a comment was changed. */
  async apply(
    { kept, twins }: InlinePlan,
    threads: ReadonlyMap<number, ReviewThread>,
    fork: boolean,
  ): Promise<boolean> {
    const { github, pr } = this.author;
    let changed = twins.length > 0;
    for (const { comment, entries } of kept) {
      const { id, content } = comment;
      const resolved = await this.#settleThread(threads.get(id), !entries.some(isOpen), content.resolved);
      const body = formatInline({ ...content, resolved, entries }, { fork });
      if (body === formatInline(content, { fork })) continue;
      await editReviewComment(github, pr, id, body);
      changed = true;
    }
    for (const { id } of twins) await deleteReviewComment(github, pr, id);
    return changed;
  }

  /** What a person resolved stays resolved, and what a person reopened stays open. Resolves to the new `byUs`. */
  async #settleThread(thread: ReviewThread | undefined, done: boolean, byUs: boolean): Promise<boolean> {
    if (!thread) return byUs;
    if (!thread.isResolved) return done && (byUs || (await this.#set(thread, true)));
    const login = await this.author.login();
    const resolver = thread.resolvedBy?.login;
    // Under a person's token the name proves nothing. An App's covers a run that died before it could edit.
    const isUs = resolver === undefined || [resolver, `${resolver}[bot]`].includes(login);
    const ours = isUs && (byUs || (resolver !== undefined && login.endsWith('[bot]')));
    return ours && (done || !(await this.#set(thread, false)));
  }

  async #set(thread: ReviewThread, resolved: boolean): Promise<boolean> {
    if (!this.#mayResolve) return false;
    try {
      await setResolved(this.author.github, this.author.pr, thread, resolved);
    } catch (error) {
      this.#giveUpThreads(error, ({ denied, message }) => (denied ? NEEDS_CONTENTS : message));
    }
    return this.#mayResolve;
  }

  /** One warning, and no further try in this run. */
  #giveUpThreads(error: unknown, explain: (error: GitHubError) => string): void {
    if (!(error instanceof GitHubError)) throw error;
    if (this.#mayResolve) this.onWarning(explain(error));
    this.#mayResolve = false;
  }
}
