import { createHash } from 'node:crypto';
import { constants, lstatSync } from 'node:fs';
import { open, realpath, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { UserError } from '../../system/index.js';
import { Git } from '../git.js';
import { SUBMODULE } from '../objects/read-tree.js';
import { type BytePath, foldersOf, hostPath, joinRecords } from './byte-paths.js';
import { CLOCK_STEP_MS, type FileStamp, isSameStamp, isSettled, stampOf } from './file-stamps.js';
import { type TrackedPaths, findWorkFiles, trackedOf } from './find-work-files.js';
import {
  type FileDifference,
  type TreeFile,
  diffTrees,
  editTree,
  isRegular,
  listTree,
  withTreeIndex,
} from './trees.js';
import type { WorkStore } from './work-store.js';

const IGNORE_FILE = /(^|\/)\.gitignore$/;

/**
 * The files of a workspace, read and written with the runner's git directory and never the workspace's own. Calls must
 * not overlap.
 *
 * It remembers a stamp of each file, and has git hash those whose stamp has changed. Git's index cannot do that job: it
 * compares times to the second, so it would miss an edit that keeps a file's size and puts its time back.
 */
export class WorkFiles {
  /** What the last `read` found ignored. */
  ignored: readonly BytePath[] = [];
  readonly #git: Git;

  #tree = '';
  /** Each path in the tree. Null where the file could change again without its times showing it. */
  #seen = new Map<BytePath, FileStamp | null>();
  #tracked: TrackedPaths = trackedOf([], new Set());
  /** Whether a file has come or gone since `#tracked` was made. */
  #hasOtherPaths = false;

  constructor(
    private readonly store: WorkStore,
    readonly root: string,
  ) {
    this.#git = new Git(root, { ...store.git.env, GIT_WORK_TREE: root }, store.git.signal);
  }

  /** Fills a new workspace, in which nothing has run, and writes the index of its `.git`. */
  async checkOut(tree: string): Promise<void> {
    const index = join(this.root, '.git', 'index');
    await this.#git.with({ GIT_INDEX_FILE: index }).run(['read-tree', '--reset', '-u', tree]);
    await this.assume(tree);
    await this.#stampWritten([...this.#seen.keys()]);
  }

  /** Takes the files to be those of `tree`. The next `read` checks that, and hashes every file that `seen` lacks. */
  async assume(tree: string, seen: ReadonlyMap<BytePath, FileStamp | null> = new Map()): Promise<void> {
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
      if (stamp === null || isSameStamp(old, stamp)) return;
      written.push(path);
      if (!isSettled(stamp, now)) files.set(path, null);
    });
    const hasLost = files.size - added.length < this.#seen.size;
    const removed = hasLost ? [...this.#seen.keys()].filter((path) => !files.has(path)) : [];
    if (written.length + removed.length > 0) {
      const tree = await this.#hash(written, removed);
      const converts = [...files.keys(), ...ignored].some((path) => path.endsWith('.gitattributes'));
      this.#tree = converts ? await undoConversions(this.store, this.root, this.#tree, tree) : tree;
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
    // The .gitignore files are restored first, outermost first, since they decide which other files must be removed.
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
    await this.assume(tree, this.#seen);
    await this.#stampWritten(differences.flatMap(([path, { after }]) => (after ? [path] : [])));
  }

  /** Notes the stamps of files that git has just written, so that the next `read` need not hash them. */
  async #stampWritten(paths: readonly BytePath[]): Promise<void> {
    await delay(CLOCK_STEP_MS + 1);
    const now = Date.now();
    for (const path of paths) {
      const stats = lstatSync(hostPath(this.root, path), { throwIfNoEntry: false });
      this.#seen.set(path, stats && isSettled(stats, now) ? stampOf(stats) : null);
    }
  }

  /** The last tree, with the files that were written or removed as they now are. */
  #hash(written: readonly BytePath[], removed: readonly BytePath[]): Promise<string> {
    return withTreeIndex(this.store, this.#git, this.#tree, async (git) => {
      await updateIndex(git, ['--force-remove'], removed);
      await updateIndex(git, ['--add', '--remove', '--replace'], written);
      return git.text(['write-tree', '--missing-ok']);
    });
  }

  #begin(tree: string, seen: Map<BytePath, FileStamp | null>, submodules: BytePath[]): void {
    this.#tree = tree;
    this.#seen = seen;
    this.#tracked = trackedOf(seen.keys(), new Set(submodules));
    this.#hasOtherPaths = false;
  }

  async #apply(tree: string, differences: readonly [BytePath, FileDifference][]): Promise<void> {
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

async function updateIndex(git: Git, flags: string[], paths: readonly BytePath[]): Promise<void> {
  if (paths.length === 0) return;
  const { stderr } = await git.run(['update-index', ...flags, '-z', '--stdin'], { input: joinRecords(paths) });
  const refused = /^Ignoring path (.*)/m.exec(stderr)?.[1];
  if (refused !== undefined) throw new UserError(`Git cannot hold a file named ${refused}. Rename or ignore it.`);
}

/** Git converts line endings in every file that it hashes. This restores those whose bytes are still as in `old`. */
async function undoConversions(store: WorkStore, root: string, old: string, tree: string): Promise<string> {
  const edits = new Map<BytePath, TreeFile>();
  for (const [path, { before, after }] of await diffTrees(store, old, tree)) {
    if (!isRegular(before) || !isRegular(after) || before.id === after.id) continue;
    const bytes = await readPlainFile(root, path);
    // Not `git hash-object`, which would follow a link and wait on a pipe.
    const id = bytes && createHash(store.objectFormat).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    if (id === before.id) edits.set(path, { mode: after.mode, id });
  }
  return editTree(store, tree, edits);
}

/** The most that Node reads at once. */
const MOST_BYTES = 2 ** 31 - 1;

/**
 * Null unless `path` is a plain file, with no link on the way to it. A step may still be running,
 * and may have put a pipe in the file's place, or a link in that of its folder.
 */
async function readPlainFile(root: string, path: BytePath): Promise<Buffer | null> {
  const name = hostPath(root, path);
  const file = await open(name, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  if (file === null) return null;
  try {
    const opened = process.platform === 'linux' ? `/proc/self/fd/${file.fd}` : name;
    const [stats, top, real] = await Promise.all([
      file.stat(),
      realpath(root, 'latin1'),
      realpath(opened, 'latin1').catch(() => null),
    ]);
    if (!stats.isFile() || stats.size > MOST_BYTES || real !== `${top}/${path}`) return null;
    return await file.readFile();
  } finally {
    await file.close();
  }
}
