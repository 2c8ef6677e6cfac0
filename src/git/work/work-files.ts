import type { Stats } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Git } from '../git.js';
import { type BytePath, foldersOf, hostPath, joinRecords } from './byte-paths.js';
import { type Tracked, findWorkFiles, trackedOf } from './find-work-files.js';
import { hashFiles, keepUnchanged } from './hash-files.js';
import type { WorkStore } from './open-work-store.js';
import { type Difference, SUBMODULE, diffTrees, listTree, withTreeIndex } from './trees.js';
import { CLOCK_STEP_MS, walkFolder } from './walk-folder.js';

/** Where file times are whole seconds, or even ones. */
const COARSE_CLOCK_STEP_MS = 2000;
const IGNORE_FILE = /(^|\/)\.gitignore$/;

/**
 * The files of a workspace, read and written with the runner's git directory and never the workspace's own. Git
 * compares file times to the second, and so rereads all of a fresh checkout; this compares them in full. Calls must
 * not overlap.
 */
export class WorkFiles {
  /** What the last `read` found ignored. */
  ignored: readonly BytePath[] = [];
  readonly #git: Git;
  #tree = '';
  /** Each path in the tree. Null where the file could change again without its times showing it. */
  #seen = new Map<BytePath, Stats | null>();
  #tracked: Tracked = trackedOf([], new Set());

  constructor(
    private readonly store: WorkStore,
    readonly root: string,
  ) {
    this.#git = new Git(root, { ...store.git.env, GIT_WORK_TREE: root }, store.git.signal);
  }

  /** Fills a new workspace, in which nothing has run, and writes the index of its `.git`. */
  async checkOut(tree: string): Promise<void> {
    const git = this.#git.with({ GIT_INDEX_FILE: join(this.root, '.git', 'index') });
    await Promise.all([git.run(['read-tree', '--reset', '-u', tree]), this.assume(tree)]);
    await this.#trust(this.#tracked.files);
  }

  /** Takes over a workspace of an earlier process. The next `read` hashes every file. */
  async assume(tree: string): Promise<void> {
    const entries = await listTree(this.store, tree);
    const submodules = [...entries].flatMap(([path, { mode }]) => (mode === SUBMODULE ? [path] : []));
    this.#tree = tree;
    this.#seen = new Map([...entries.keys()].map((path) => [path, null]));
    this.#tracked = trackedOf(entries.keys(), new Set(submodules));
  }

  /** From now on, the files of the last `read` count even if they come to be ignored. */
  track(): void {
    const submodules = [...this.#tracked.submodules].filter((path) => this.#seen.has(path));
    this.#tracked = trackedOf(this.#seen.keys(), new Set(submodules));
  }

  /** The tree of the files as they are, less what is ignored or `hidden`. */
  async read(hidden: ReadonlySet<BytePath>): Promise<string> {
    const now = Date.now();
    const { files, ignored } = await findWorkFiles(this.#git, this.#tracked, hidden);
    const removed = [...this.#seen.keys()].filter((path) => !files.has(path));
    const written: BytePath[] = [];
    const seen = new Map<BytePath, Stats | null>();
    for (const [path, stats] of files) {
      if (!stats.isDirectory() && !isSame(this.#seen.get(path), stats)) written.push(path);
      seen.set(path, settled(stats, now));
    }
    if (written.length + removed.length > 0) {
      const tree = await hashFiles(this.store, this.#git, this.#tree, { written, removed });
      const converts = [...files.keys()].some((path) => path.endsWith('.gitattributes'));
      this.#tree = converts ? await keepUnchanged(this.store, this.root, this.#tree, tree) : tree;
    }
    this.#seen = seen;
    this.ignored = ignored;
    return this.#tree;
  }

  /** Makes the files those of `tree`, and leaves what `tree` ignores. Nothing may be running in the workspace. */
  async reset(tree: string, hidden: ReadonlySet<BytePath>): Promise<void> {
    let differences = [...(await diffTrees(this.store, await this.read(hidden), tree))];
    // The rules go back first, outermost first, since they decide which other files are to go.
    for (const done = new Set<BytePath>(); ;) {
      const [rules] = differences
        .filter(([path]) => IGNORE_FILE.test(path) && !done.has(path))
        .sort(([a], [b]) => a.length - b.length);
      if (rules === undefined) break;
      done.add(rules[0]);
      await this.#apply(tree, [rules]);
      differences = [...(await diffTrees(this.store, await this.read(hidden), tree))];
    }
    if (differences.length === 0) return;
    await this.#apply(tree, differences);
    const seen = this.#seen;
    await this.assume(tree);
    for (const path of this.#seen.keys()) this.#seen.set(path, seen.get(path) ?? null);
    await this.#trust(new Set(differences.flatMap(([path, { after }]) => (after ? [path] : []))));
  }

  async #apply(tree: string, differences: readonly [BytePath, Difference][]): Promise<void> {
    for (const [path] of differences.filter(([, { after }]) => after === null)) {
      await rm(hostPath(this.root, path), { force: true, recursive: true });
      for (const folder of foldersOf(path)) await rmdir(hostPath(this.root, folder)).catch(() => undefined);
    }
    const written = differences.flatMap(([path, { after }]) => (after ? [path] : []));
    if (written.length === 0) return;
    await withTreeIndex(this.store, this.#git, tree, (git) =>
      git.run(['checkout-index', '--force', '-z', '--stdin'], { input: joinRecords(written) }),
    );
  }

  /** Notes the times of files that git has just written, once a further write would change those times. */
  async #trust(paths: ReadonlySet<BytePath>): Promise<void> {
    const clockMoved = delay(CLOCK_STEP_MS);
    const later = Date.now() + CLOCK_STEP_MS + 1;
    walkFolder(this.root, '', (path, stats) => {
      if (paths.has(path)) this.#seen.set(path, settled(stats, later));
      return this.#tracked.folders.has(path);
    });
    await clockMoved;
  }
}

function settled(stats: Stats, now: number): Stats | null {
  return now - stats.ctimeMs >= (stats.ctimeMs % 1000 === 0 ? COARSE_CLOCK_STEP_MS : CLOCK_STEP_MS) ? stats : null;
}

function isSame(old: Stats | null | undefined, stats: Stats): boolean {
  return old?.ctimeMs === stats.ctimeMs && old.ino === stats.ino && old.size === stats.size && old.mode === stats.mode;
}
