import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { type Environment, type Patience, digestOf } from '../system/index.js';
import type { Remote } from './change/target.js';
import type { Clone } from './clone.js';
import { Git } from './git.js';
import { checkStore, openStore, storeFolders } from './store.js';

/**
 * Where a review reads from: a private bare repository, the *store*, that borrows the clone's objects.
 * What is fetched goes there, so the clone stays as it was; and no setting or attribute of the user's, or of the
 * change's, affects what git answers.
 */
export interface Repository {
  /** With it, a remote that is down is waited for when its refs are listed, pushed or fetched into the clone. */
  patience?: Patience;
  /** Null when a pull request is reviewed from outside any clone. */
  readonly clone: Clone | null;
  /** Reads from the store. It never uses the network. */
  git: Git;
  /** Fetches into the store, with the user's own proxies and credentials. */
  readonly network: Git;
  readonly remote: Remote | null;
  /** What it was opened with. */
  readonly env: Environment;
  /** Holds the store and the caches. It can be deleted at any time. */
  readonly dir: string;
  /** Holds drive's runs. It is `dir`, except in a clone that has turned read-only, whose runs can still be read. */
  readonly stateDir: string;
  readonly storeDir: string;
  /** Whether the content of old files has to be fetched before it is read. */
  readonly partial: boolean;
  /** Why old commits cannot be read, with the cure; null when the history is whole. */
  historyGap: string | null;
  /** Files outside the change whose content was wanted and could not be had. */
  readonly unavailable: Set<string>;
}

interface OpenOptions {
  clone: Clone | null;
  /** Defaults to the clone's `origin`. */
  remote?: Remote;
  /** For another repository of the same host: the one under review, whose folder and ways to connect it shares. */
  beside?: Repository;
  env: Environment;
  signal: AbortSignal;
}

/** Variables that point git at a repository, as they are set inside a hook. */
const LOCATION =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|(ALTERNATE_)?OBJECT_DIRECTOR\w+|SHALLOW_FILE|NAMESPACE|PREFIX)$/;
/** The clone's settings that say how to reach its remote. actions/checkout leaves its token among them. */
const TRANSPORT = /^(http|credential|url|protocol|ssh)\.|^core\.(sshcommand|gitproxy)$/;

export async function openRepository({ clone, beside, env, signal, ...options }: OpenOptions): Promise<Repository> {
  const remote = options.remote ?? (clone?.origin ? { url: clone.origin.url } : null);
  // A shallow clone's commits lack their parents, and a treeless one's their trees, so a fetch must not build on them.
  const borrows = clone !== null && !clone.shallow && !clone.treeless;
  const store = borrows ? 'borrowing.git' : 'standalone.git';
  const folders = beside
    ? [join(beside.dir, 'neighbours', digestOf(remote?.url).slice(0, 16))]
    : storeFolders(clone, remote, env);
  const connected = beside?.clone ?? clone;
  const dir = await openStore(folders, store, clone?.objectFormat ?? 'sha1');
  const stateDir = folders.find((folder) => existsSync(`${folder}/.`)) ?? dir;
  const storeDir = join(dir, store);
  const check = (complaints: readonly string[]): void => checkStore(storeDir, complaints);
  const alternates = clone
    ? { GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${clone.objectsDir.replace(/["\\]/g, '\\$&')}"` }
    : {};

  const git = new Git(storeDir, without(env, /^GIT_(?!EXEC_PATH)/), signal, check)
    .with({ GIT_DIR: storeDir, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: devNull, GIT_ATTR_NOSYSTEM: '1' })
    .with({ GIT_LITERAL_PATHSPECS: '1', ...alternates })
    // The memory limits keep git small on a large pack, at no cost in time.
    .configured([
      ['core.attributesFile', devNull],
      ['core.packedGitLimit', '64m'],
      ['core.packedGitWindowSize', '8m'],
      ['core.deltaBaseCacheLimit', '32m'],
    ]);
  const network = new Git(connected?.git.cwd ?? storeDir, without(env, LOCATION), signal, check)
    .with({ GIT_DIR: storeDir, ...(borrows ? alternates : {}) })
    .configured(connected?.settings.filter(([key]) => TRANSPORT.test(key)) ?? []);
  const partial = !borrows || clone.partial;
  return {
    clone,
    git,
    network,
    remote,
    env,
    dir,
    stateDir,
    storeDir,
    partial,
    historyGap: null,
    unavailable: new Set(),
  };
}

function without(env: Environment, names: RegExp): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));
}

/** Lends the path of a private index file, and removes the file afterwards. */
export async function withIndex<T>(repo: Repository, use: (indexFile: string) => Promise<T>): Promise<T> {
  const indexFile = join(repo.storeDir, `index-${randomUUID()}`);
  try {
    return await use(indexFile);
  } finally {
    await Promise.all([indexFile, `${indexFile}.lock`].map((path) => rm(path, { force: true })));
  }
}
