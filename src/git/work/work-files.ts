import { lstat, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '../git.js';
import { SUBMODULE } from '../read-tree.js';
import { type BytePath, foldersOf, hostPath, joinRecords } from './byte-paths.js';
import { FileHasher } from './file-hasher.js';
import { type Tracked, findWorkFiles, trackedOf } from './find-work-files.js';
import { keepUnchanged } from './keep-unchanged.js';
import type { WorkStore } from './open-work-store.js';
import { readIndex } from './read-index.js';
import { type Stamp, afterClockStep, cutStamp, isSame, isSettled } from './stamps.js';
import { TreePatcher } from './tree-patcher.js';
import { type Difference, diffTrees, listTree, withTreeIndex } from './trees.js';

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
  readonly #hasher: FileHasher;
  readonly #patcher: TreePatcher;
  #tree = '';
  /** Each path in the tree. Null where the file could change again without its times showing it. */
  #seen = new Map<BytePath, Stamp | null>();
  #tracked: Tracked = trackedOf([], new Set());
  /** Whether a file has come or gone since `#tracked` was made. */
  #hasOtherPaths = false;

  constructor(
    private readonly store: WorkStore,
    readonly root: string,
  ) {
    this.#git = new Git(root, { ...store.git.env, GIT_WORK_TREE: root }, store.git.signal);
    this.#hasher = new FileHasher(store, this.#git);
    this.#patcher = new TreePatcher(store, root);
  }

  /** Fills a new workspace, in which nothing has run, and writes the index of its `.git`. */
  async checkOut(tree: string): Promise<void> {
    const index = join(this.root, '.git', 'index');
    await this.#git.with({ GIT_INDEX_FILE: index, GIT_INDEX_VERSION: '2' }).run(['read-tree', '--reset', '-u', tree]);
    await afterClockStep(async (then) => {
      const entries = await readIndex(index, tree.length / 2);
      const submodules = entries.filter(({ submodule }) => submodule).map(({ path }) => path);
      this.#begin(
        tree,
        new Map(entries.map((entry) => [entry.path, isSettled(entry, then) ? entry : null])),
        submodules,
      );
    });
  }

  /** Takes over a workspace of an earlier process. The next `read` hashes every file that `seen` lacks. */
  async assume(tree: string, seen: ReadonlyMap<BytePath, Stamp | null> = new Map()): Promise<void> {
    const entries = [...(await listTree(this.store, tree))];
    const submodules = entries.flatMap(([path, { mode }]) => (mode === SUBMODULE ? [path] : []));
    this.#begin(tree, new Map(entries.map(([path]) => [path, seen.get(path) ?? null])), submodules);
  }

  /** From now on, the files of the last `read` count even if they come to be ignored. */
  track(): void {
    if (this.#hasOtherPaths) this.#begin(this.#tree, this.#seen, [...this.#tracked.submodules]);
  }

  /** The tree of the files as they are, less what is ignored or `hidden`. */
  async read(hidden: ReadonlySet<BytePath>): Promise<string> {
    const now = Date.now();
    const { files, ignored } = await findWorkFiles(this.#git, this.#tracked, hidden);
    const [written, added]: [BytePath[], BytePath[]] = [[], []];
    files.forEach((stamp, path) => {
      const old = this.#seen.get(path);
      if (old === undefined) added.push(path);
      if (stamp === null || isSame(old, stamp)) return;
      written.push(path);
      if (!isSettled(stamp, now)) files.set(path, null);
    });
    const hasLost = files.size - added.length < this.#seen.size;
    const removed = hasLost ? [...this.#seen.keys()].filter((path) => !files.has(path)) : [];
    if (written.length + removed.length > 0) {
      const patched = removed.length === 0 ? await this.#patcher.patch(this.#tree, written) : null;
      this.#tree = patched ?? (await this.#hash(written, removed, [...files.keys(), ...ignored]));
      // A folder that later takes the place of a submodule that is gone holds plain files.
      const left = [...this.#tracked.submodules].filter((path) => files.has(path) && !written.includes(path));
      this.#tracked = { ...this.#tracked, submodules: new Set(left) };
    }
    this.#seen = files;
    this.#hasOtherPaths ||= hasLost || added.length > 0;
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
    await afterClockStep(async (then) => {
      for (const [path] of differences.filter(([, { after }]) => after !== null)) {
        const stamp = cutStamp(await lstat(hostPath(this.root, path)));
        this.#seen.set(path, isSettled(stamp, then) ? stamp : null);
      }
      await this.assume(tree, this.#seen);
    });
  }

  async #hash(written: BytePath[], removed: BytePath[], present: BytePath[]): Promise<string> {
    const tree = await this.#hasher.hash(this.#tree, written, removed);
    const converts = present.some((path) => path.endsWith('.gitattributes'));
    return converts ? keepUnchanged(this.store, this.root, this.#tree, tree) : tree;
  }

  #begin(tree: string, seen: Map<BytePath, Stamp | null>, submodules: BytePath[]): void {
    this.#tree = tree;
    this.#seen = seen;
    this.#tracked = trackedOf(seen.keys(), new Set(submodules));
    this.#hasOtherPaths = false;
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
}
