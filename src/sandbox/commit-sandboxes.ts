import { randomBytes } from 'node:crypto';
import { lstat, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type BytePath,
  type Repository,
  type SourceRepository,
  type TreeFile,
  type WorkStore,
  copyCommits,
  diffTrees,
  editTree,
  fromBytePath,
  listTree,
  openSourceRepository,
  openWorkStore,
  patchBetween,
  toBytePath,
} from '../git/index.js';
import { type Environment, matchGlobs } from '../system/index.js';
import { BuildCache, buildCacheDir } from './prepare/build-cache.js';
import { NO_HOOKS, type Preparation, type PrepareContext } from './prepare/preparation.js';
import { Preparer } from './prepare/preparer.js';
import { removeFolder } from './remove-folder.js';
import type { Isolation, Shell } from './shell.js';
import { makeRunFolder, removeOldWorkspaces } from './workspace-folders.js';
import { Workspace } from './workspace.js';

/** Text by path, to lay over a commit's files. */
export type Overlay = Readonly<Record<string, string>>;

/** One commit, checked out and prepared. Its calls must not overlap. */
export interface CommitSandbox {
  /** The ignored paths that preparation made, such as `node_modules`. */
  readonly made: readonly string[];
  /** Makes the files those of the commit with `overlay`, and gives a shell that has no network. */
  open(overlay: Overlay, signal: AbortSignal): Promise<Shell>;
  /** `overlay` as a patch for the commit. */
  patchOf(overlay: Overlay): Promise<string>;
  remove(): Promise<void>;
}

/** The sandboxes in which a review runs a change. They are made of drive's parts, and share its cache. */
export interface CommitSandboxes {
  /** Rejects with a `StepFailure` if a preparation fails. */
  create(commit: string, preparations: readonly Preparation[], signal: AbortSignal): Promise<CommitSandbox>;
  close(): Promise<void>;
}

interface Options {
  repo: Repository;
  isolation: Isolation;
  env: Environment;
  /** The commit that is trusted. */
  base: string;
  head: string;
}

interface Shared extends Options {
  source: SourceRepository;
  store: WorkStore;
}

/** No review lasts this long, so a folder of this age was left by one that was killed. */
const ABANDONED_MS = 3 * 86_400_000;

export async function openCommitSandboxes(options: Options): Promise<CommitSandboxes> {
  const { repo, env, base, head } = options;
  const place = repo.clone ?? { commonDir: repo.storeDir, workTree: null };
  const dir = await makeRunFolder(place, env, `prove-${Date.now()}-${randomBytes(3).toString('hex')}`);
  const close = async (): Promise<void> => {
    await removeFolder(dir, env);
    const isKept = (name: string): boolean => !(Date.now() - Number(/^prove-(\d+)-/.exec(name)?.[1]) > ABANDONED_MS);
    await removeOldWorkspaces({ clone: place, stateDir: repo.stateDir, env, isKept });
  };
  try {
    const clone = await copyCommits(repo, [base, head], join(dir, 'objects.git'));
    const source = await openSourceRepository(clone, join(dir, 'template'));
    const shared = { ...options, source, store: await openWorkStore(clone, join(dir, 'git')) };
    let count = 0;
    const create: CommitSandboxes['create'] = (commit, preparations, creating) =>
      renewing((signal) => createSandbox(shared, join(dir, String(++count)), commit, preparations, signal), creating);
    return { create, close };
  } catch (error) {
    await close();
    throw error;
  }
}

interface Prepared extends CommitSandbox {
  /** Whether something that preparation made has been deleted since. */
  isSpoiled(): Promise<boolean>;
}

/** A run may delete what was installed, and that cannot be installed again with no network. The next run gets a new sandbox. */
async function renewing(
  create: (signal: AbortSignal) => Promise<Prepared>,
  creating: AbortSignal,
): Promise<CommitSandbox> {
  let current = await create(creating);
  return {
    made: current.made,
    async open(overlay, signal) {
      if (await current.isSpoiled()) {
        await current.remove();
        current = await create(signal);
      }
      return current.open(overlay, signal);
    },
    patchOf: (overlay) => current.patchOf(overlay),
    remove: () => current.remove(),
  };
}

/** Python and `make` tell two versions of a file apart by its time, to the second. */
const CLOCK_GRAIN_MS = 1000;

async function createSandbox(
  shared: Shared,
  dir: string,
  commit: string,
  preparations: readonly Preparation[],
  creating: AbortSignal,
): Promise<Prepared> {
  const { repo, isolation, env, base, source, store } = shared;
  const [baseTree, tree] = await Promise.all([store.treeOf(base), store.treeOf(commit)]);
  const trusted = unchangedStart(preparations, [...(await diffTrees(store, baseTree, tree)).keys()].map(fromBytePath));
  const workspace = new Workspace(store, join(dir, 'w'));
  await workspace.create(source, commit, trusted.length > 0 ? base : commit);

  const folders = { workspace: workspace.root, buildDir: workspace.buildDir, scratchDir: join(dir, 'scratch') };
  await mkdir(folders.scratchDir, { mode: 0o700 });
  // Beside the workspace, where what a run writes is counted, and under a name that is short enough for a Unix socket.
  const [tempDir, tempAlias] = [join(dir, 'tmp'), '/tmp/run'];
  const TMPDIR = isolation.kind === 'none' ? '/tmp' : tempAlias;
  const bare = await isolation.shell({ ...folders, tempDir, tempAlias, readable: source.objectDirs, env: { TMPDIR } });
  let installing = true;
  const shell: Shell = {
    ...folders,
    exec: (argv, options) => bare.exec(argv, { ...options, network: installing && options.network, limited: true }),
  };
  const context: PrepareContext = {
    preparations,
    hooks: NO_HOOKS,
    env,
    cache: new BuildCache(buildCacheDir(repo.stateDir), commit, env),
    setting: { variables: {}, isolation: isolation.kind },
  };
  const log = (): void => undefined;
  const preparerOf = (chosen: readonly Preparation[]): Promise<Preparer> =>
    Preparer.open(context, workspace, shell, { prepare: chosen.map(({ name }) => name), signal: creating });

  // What later reviews may be given is built from the base's files. What is built from a change serves only its commit.
  if (trusted.length > 0) {
    await (await preparerOf(trusted)).run({ log, signal: creating, cache: 'repository' });
    await workspace.putBack(commit);
    await shell.exec(['git', 'reset', '--quiet'], { signal: creating });
  }
  const preparer = await preparerOf(preparations);
  await preparer.run({ log, signal: creating, cache: 'run' });
  installing = false;

  const modes = await listTree(store, tree);
  async function treeWith(overlay: Overlay): Promise<string> {
    const edits = new Map<BytePath, TreeFile>();
    for (const [path, text] of Object.entries(overlay)) {
      const isProgram = modes.get(toBytePath(path))?.mode === '100755' || text.startsWith('#!');
      edits.set(toBytePath(path), {
        mode: isProgram ? '100755' : '100644',
        id: await store.writeBlob(Buffer.from(text)),
      });
    }
    return editTree(store, tree, edits);
  }

  let [current, writtenAt] = [tree, Date.now()];
  const made = workspace.layer.hidden.map(fromBytePath);
  const countLeft = async (): Promise<number> =>
    (await Promise.allSettled(made.map((path) => lstat(join(workspace.root, path))))).filter(
      ({ status }) => status === 'fulfilled',
    ).length;
  const whole = await countLeft();
  return {
    made,
    isSpoiled: async () => (await countLeft()) < whole,
    async open(overlay, signal) {
      const wanted = await treeWith(overlay);
      if (wanted !== current) await delay(Math.max(0, writtenAt + CLOCK_GRAIN_MS - Date.now()));
      workspace.touch();
      await workspace.putBack(wanted);
      if (wanted !== current) [current, writtenAt] = [wanted, Date.now()];
      // What one run leaves there must not decide the next.
      await removeFolder(tempDir, env);
      await mkdir(tempDir, { mode: 0o700 });
      await preparer.run({ log, signal, cache: null });
      return preparer.shell;
    },
    patchOf: async (overlay) => patchBetween(store, tree, await treeWith(overlay)),
    remove: () => removeFolder(dir, env),
  };
}

/** The leading preparations that are cached, and whose inputs are as they were at the base. */
function unchangedStart(preparations: readonly Preparation[], changed: readonly string[]): Preparation[] {
  const end = preparations.findIndex(({ inputs }) => inputs.length === 0 || changed.some(matchGlobs(inputs)));
  return preparations.slice(0, end < 0 ? undefined : end);
}
