import {
  type GitHub,
  type PullComment,
  deleteComment,
  editComment,
  listComments,
  postComment,
  whoAmI,
} from '../../github/index.js';
import { type CommentHeader, parseHeader } from './comment-format.js';

export interface OwnComment extends CommentHeader {
  id: number;
  body: string;
  updatedAt: string;
}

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
  async read(github: GitHub): Promise<{ own: OwnComment[]; all: PullComment[] }> {
    const own: OwnComment[] = [];
    const all = await listComments(github, this.pr);
    for (const { id, author, body, updatedAt } of all) {
      const header = parseHeader(body);
      if (header?.state.local !== this.local) continue;
      this.#login ??= await whoAmI(github);
      if (author?.login === this.#login) own.push({ id, body, updatedAt, ...header });
    }
    return { own, all };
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
    return comment.body === body || editComment(github, this.pr, comment.id, body);
  }

  remove(github: GitHub, comment: OwnComment): Promise<void> {
    return deleteComment(github, this.pr, comment.id);
  }

  #create(github: GitHub, lens: string | null, body: string): Promise<void> {
    return postComment(github, this.pr, body, async () => {
      const made = (await this.list(github)).find((comment) => comment.lens === lens);
      if (made) await this.edit(github, made, body);
      return made !== undefined;
    });
  }
}
