import { type CommentHeader, parseHeader } from './comment-format.js';
import type { Api, GitHub } from './connect.js';
import { type Purpose, hasStatus } from './explain-failure.js';
import { whoAmI } from './who-am-i.js';

export const COMMENT_PERMISSION = 'pull-requests: write';

export interface OwnComment extends CommentHeader {
  id: number;
  body: string;
  updatedAt: string;
}

/** Anyone's comment. */
export type IssueComment = Awaited<ReturnType<Api['rest']['issues']['listComments']>>['data'][number];

/** The comments of one pull request that carry our marker and were written by this token's account. */
export class OwnComments {
  #login: string | undefined;

  constructor(
    private readonly pr: number,
    readonly local: boolean,
  ) {}

  /** Oldest first. */
  async list(github: GitHub): Promise<OwnComment[]> {
    return (await this.read(github)).own;
  }

  /** The same, with everyone's comments from the same moment. */
  read(github: GitHub): Promise<{ own: OwnComment[]; all: IssueComment[] }> {
    const purpose = { to: `read the comments of #${this.pr}`, needs: 'pull-requests: read' };
    return github.call(purpose, (api) => this.#read(github, api));
  }

  /** Leaves exactly one comment for `lens`. `existing` is what `list` gave. */
  async put(github: GitHub, existing: readonly OwnComment[], lens: string | null, body: string): Promise<void> {
    // Two runs that start together can each create one.
    const [first, ...twins] = existing.filter((comment) => comment.lens === lens);
    if (!first || !(await this.edit(github, first, body))) await this.#create(github, lens, body);
    for (const twin of twins) await this.remove(github, twin);
  }

  /** False if someone has deleted the comment. */
  async edit(github: GitHub, comment: OwnComment, body: string): Promise<boolean> {
    if (comment.body === body) return true;
    const edit = { ...github.at, comment_id: comment.id, body };
    return unlessGone(github.call(this.#writing('edit'), (api) => api.rest.issues.updateComment(edit)));
  }

  async remove(github: GitHub, comment: OwnComment): Promise<void> {
    const which = { ...github.at, comment_id: comment.id };
    await unlessGone(github.call(this.#writing('delete'), (api) => api.rest.issues.deleteComment(which)));
  }

  #create(github: GitHub, lens: string | null, body: string): Promise<void> {
    return github.call(this.#writing('post'), async (api, attempt) => {
      // The attempt before may have worked, and only its reply been lost.
      const made = attempt > 1 && (await this.#read(github, api)).own.find((comment) => comment.lens === lens);
      if (made) await this.edit(github, made, body);
      else await api.rest.issues.createComment({ ...github.at, issue_number: this.pr, body });
    });
  }

  async #read(github: GitHub, api: Api): Promise<{ own: OwnComment[]; all: IssueComment[] }> {
    const query = { ...github.at, issue_number: this.pr, per_page: 100 };
    const own: OwnComment[] = [];
    const all = await api.paginate(api.rest.issues.listComments, query);
    for (const { id, user, body = '', updated_at: updatedAt } of all) {
      const header = parseHeader(body);
      if (header?.state.local !== this.local) continue;
      this.#login ??= await whoAmI(github);
      if (user?.login === this.#login) own.push({ id, body, updatedAt, ...header });
    }
    return { own, all };
  }

  #writing(verb: string): Purpose {
    return { to: `${verb} a comment on #${this.pr}`, needs: COMMENT_PERMISSION };
  }
}

async function unlessGone(request: Promise<unknown>): Promise<boolean> {
  try {
    await request;
    return true;
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}
