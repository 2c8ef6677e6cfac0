import { randomUUID } from 'node:crypto';
import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../system/errors.js';
import type { Git } from '../git.js';
import { type BytePath, joinRecords } from './byte-paths.js';
import type { WorkStore } from './open-work-store.js';

/** Past this, a new index costs less than rereading the files that the old one has seen. */
const MOST_REREAD = 100;

/** Turns the files of a workspace into trees, with a private index. */
export class FileHasher {
  readonly #file: string;
  readonly #git: Git;
  /** What the index holds, if that is known. */
  #tree: string | null = null;
  #hashed = 0;

  constructor(store: WorkStore, git: Git) {
    this.#file = join(store.dir, `index-${randomUUID()}`);
    this.#git = git.with({ GIT_INDEX_FILE: this.#file });
  }

  /** `tree`, with the files that were written or removed as they now are. */
  async hash(tree: string, written: readonly BytePath[], removed: readonly BytePath[]): Promise<string> {
    const reusable = this.#tree === tree && this.#hashed <= MOST_REREAD;
    this.#tree = null;
    if (!reusable) await this.#git.run(['read-tree', tree]);
    this.#hashed = (reusable ? this.#hashed : 0) + written.length;
    await this.#update(['--force-remove'], removed);
    await this.#update(['--add', '--remove', '--replace'], written);
    return (this.#tree = await this.#git.text(['write-tree', '--missing-ok']));
  }

  async #update(flags: string[], paths: readonly BytePath[]): Promise<void> {
    if (paths.length === 0) return;
    // Git trusts the times of no file that is newer than the index, so it reads each one that it is given.
    await utimes(this.#file, 1, 1);
    const { stderr } = await this.#git.run(['update-index', ...flags, '-z', '--stdin'], { input: joinRecords(paths) });
    const refused = /^Ignoring path (.*)/m.exec(stderr)?.[1];
    if (refused !== undefined) throw new UserError(`Git cannot hold a file named ${refused}. Rename or ignore it.`);
  }
}
