import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import {
  type BytePath,
  type SourceRepository,
  type TreeFile,
  WorkFiles,
  type WorkStore,
  applyTreeChange,
  diffTrees,
  listTree,
} from '../git/index.js';
import { listSome } from '../system/index.js';
import { StepFailure } from './step-failure.js';

/** What preparation did to the files: the difference between the trees `clean` and `prepared`. */
export interface PreparationLayer {
  clean: string;
  prepared: string;
  /** The ignored paths that it made. They stay out of the work even if a step edits `.gitignore`. */
  hidden: BytePath[];
}

/** How things stood when a preparation had last run in a workspace. */
export interface PreparationRecord {
  key: string;
  /** The stamps of what it produces. Null until the preparations that run together with it have all ended. */
  products: string | null;
}

type LayerTrees = Pick<PreparationLayer, 'clean' | 'prepared'>;

/** A clone and its `$BUILD_DIR`. It tells the work of steps from that of preparation. */
export class Workspace {
  readonly root: string;
  readonly buildDir: string;
  layer: PreparationLayer = { clean: '', prepared: '', hidden: [] };
  /** By the preparation's name. */
  done = new Map<string, PreparationRecord>();
  readonly #files: WorkFiles;
  readonly #inTurn = pLimit(1);
  /** The files, while they are known not to have changed since they were read. */
  #known: Promise<string> | null = null;
  #listed: { tree: string; entries: Map<BytePath, TreeFile> } | null = null;

  constructor(
    private readonly store: WorkStore,
    readonly dir: string,
  ) {
    this.root = join(dir, 'workspace');
    this.buildDir = join(dir, 'build');
    this.#files = new WorkFiles(store, this.root);
  }

  /** Makes the clone, with its branch at `head` and the files of `from`. */
  async create(source: SourceRepository, head: string, from: string): Promise<void> {
    await mkdir(this.buildDir, { recursive: true, mode: 0o700 });
    const [tree] = await Promise.all([this.store.treeOf(from), source.initClone(this.root, head)]);
    await this.#files.checkOut(tree);
    this.#known = Promise.resolve(tree);
  }

  /** Takes over the workspace that an earlier process left. Its files should be much like those of `from`. */
  async adopt(from: string): Promise<void> {
    await this.#files.assume(await this.store.treeOf(from));
  }

  /** Called when something may have written to the files, so that they are read again. */
  touch(): void {
    this.#known = null;
  }

  /** Called when a new step begins. The files that were last read now count as work even if they come to be ignored. */
  track(): Promise<void> {
    return this.#inTurn(() => this.#files.track());
  }

  /** Every file that is not ignored, with what preparation did to it. */
  entries(): Promise<Map<BytePath, TreeFile>> {
    return this.#inTurn(async () => {
      const tree = await this.#read();
      if (this.#listed?.tree !== tree) this.#listed = { tree, entries: await listTree(this.store, tree) };
      return this.#listed.entries;
    });
  }

  /** The tree of the files, less what preparation changed. */
  work(): Promise<string> {
    return this.#inTurn(async () => {
      const result = await applyTreeChange(this.store, this.layer.prepared, this.layer.clean, await this.#read());
      if ('tree' in result) return result.tree;
      throw new StepFailure(
        `The step edited lines that a preparation wrote in ${listSome(result.conflicts)}, so its work cannot be told ` +
          'from the preparation. Have the preparation write to $BUILD_DIR or an ignored file, or commit what it writes.',
      );
    });
  }

  /** Counts all that `prepare` changes as preparation, even if it fails half-way. */
  async preparing(prepare: () => Promise<void>): Promise<void> {
    const clean = await this.work();
    const ignored = new Set(this.#files.ignored);
    try {
      await prepare();
    } finally {
      const prepared = await this.#inTurn(() => this.#read());
      const made = this.#files.ignored.filter((path) => !ignored.has(path));
      this.layer = { clean, prepared, hidden: [...new Set([...this.layer.hidden, ...made])] };
    }
  }

  /** Puts the files back to those of `from`, as prepared. Ignored files stay. Nothing may be running. */
  async putBack(from: string): Promise<void> {
    const clean = await this.store.treeOf(from);
    await this.#inTurn(async () => {
      let prepared = await this.#withLayer(clean);
      if (prepared === null) {
        const work = await applyTreeChange(this.store, this.layer.prepared, this.layer.clean, await this.#read());
        if ('tree' in work && work.tree === clean) return;
        this.done.clear();
        prepared = clean;
      }
      await this.#reset({ clean, prepared });
    });
  }

  /** Whether a step has undone some of what preparation did to the files, as `git reset --hard` does. */
  async isUndone(): Promise<boolean> {
    return (await this.#inTurn(() => this.#redone())) !== null;
  }

  /** Brings back what was undone, and keeps the work. Nothing may be running. */
  redo(): Promise<void> {
    return this.#inTurn(async () => {
      const trees = await this.#redone();
      if (trees) await this.#reset(trees);
    });
  }

  /**
   * What `redo` has to restore: the work without preparation and with it. Null if nothing was undone, or if it cannot
   * be.
   */
  async #redone(): Promise<LayerTrees | null> {
    const { clean, prepared } = this.layer;
    if (clean === prepared) return null;
    const tree = await this.#read();
    if (tree === prepared) return null;
    const [made, own] = await Promise.all([
      diffTrees(this.store, clean, prepared),
      diffTrees(this.store, prepared, tree),
    ]);
    if (![...made.keys()].some((path) => own.has(path))) return null;
    const work = await applyTreeChange(this.store, prepared, clean, tree);
    if (!('tree' in work)) return null;
    const wanted = await this.#withLayer(work.tree);
    return wanted === null || wanted === tree ? null : { clean: work.tree, prepared: wanted };
  }

  async #reset(trees: LayerTrees): Promise<void> {
    this.layer = { ...this.layer, ...trees };
    await this.#files.reset(trees.prepared, new Set(this.layer.hidden));
    this.#known = Promise.resolve(trees.prepared);
  }

  /** `tree` with what preparation did. Null if steps have written over that, so that it has to be done again. */
  async #withLayer(tree: string): Promise<string | null> {
    const { clean, prepared } = this.layer;
    if (clean === prepared) return tree;
    const [made, own] = await Promise.all([diffTrees(this.store, clean, prepared), diffTrees(this.store, clean, tree)]);
    if ([...made].some(([path, { before }]) => before === null && own.has(path))) return null;
    const result = await applyTreeChange(this.store, clean, prepared, tree);
    return 'tree' in result ? result.tree : null;
  }

  /** A failure is remembered too, until the next `touch`. */
  #read(): Promise<string> {
    return (this.#known ??= this.#files.read(new Set(this.layer.hidden)));
  }
}
