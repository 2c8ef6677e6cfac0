import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { memoise } from '../../system/index.js';
import type { Clone } from '../clone.js';
import { Git } from '../git.js';

/** The author of the runner's commits, and by default of a step's. */
export const IDENTITY = { name: 'review-swarm', email: 'review-swarm@localhost' };

/**
 * A git directory of the runner's own that writes to the user's objects. It has no hook, filter or monitor, and reads
 * nobody's settings, so nothing that a step leaves in its files can make git run a program.
 */
export interface WorkStore {
  readonly git: Git;
  readonly dir: string;
  readonly objectFormat: string;
  writeBlob(content: Buffer): Promise<string>;
  treeOf(commit: string): Promise<string>;
  /** `at` is in milliseconds since 1970, and is now by default. The same arguments always give the same id. */
  commit(tree: string, parents: readonly string[], message: string, at?: number): Promise<string>;
}

/** `dir` is new for each process, so the locks of one that was killed are in nobody's way. */
export async function openWorkStore(clone: Clone, dir: string): Promise<WorkStore> {
  await mkdir(join(dir, 'refs'), { recursive: true });
  await writeFile(join(dir, 'config'), `${formatSettings(clone.objectFormat)}[core]\nbare = true\n`);
  await writeFile(join(dir, 'HEAD'), 'ref: refs/heads/none\n');
  const git = gitWithoutSettings(clone, dir)
    .with({ GIT_DIR: dir, GIT_OBJECT_DIRECTORY: clone.objectsDir })
    .with(clone.shallow ? { GIT_SHALLOW_FILE: join(clone.commonDir, 'shallow') } : {})
    .configured([
      ['core.attributesFile', devNull],
      ['core.excludesFile', devNull],
      ['core.safecrlf', 'false'],
      ['core.protectNTFS', String(process.platform === 'win32')],
      ['merge.directoryRenames', 'false'],
      ['user.name', IDENTITY.name],
      ['user.email', IDENTITY.email],
      ...clone.settings.filter(([key]) => key === 'core.sharedrepository'),
    ]);
  return {
    git,
    dir,
    objectFormat: clone.objectFormat,
    writeBlob: (input) => git.text(['hash-object', '-w', '--stdin'], { input }),
    treeOf: memoise((commit: string) => git.text(['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`])),
    async commit(tree, parents, message, at = Date.now()) {
      // A commit's id may come from a journal or an artifact, and git would also take a name or an option.
      const bad = [tree, ...parents].find((id) => !/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id));
      if (bad !== undefined) throw new Error(`A commit needs full ids, and "${bad}" is not one.`);
      const date = `@${Math.floor(at / 1000)} +0000`;
      const args = ['commit-tree', tree, ...[...new Set(parents)].flatMap((parent) => ['-p', parent])];
      const input = `${message.replaceAll('\0', '').trimEnd()}\n`;
      return git.with({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }).text(args, { input });
    },
  };
}

/** Lends a store in a new folder under `parent`. */
export async function withWorkStore<T>(
  clone: Clone,
  parent: string,
  use: (store: WorkStore) => Promise<T>,
): Promise<T> {
  const dir = await mkdtemp(join(parent, 'git-'));
  try {
    return await use(await openWorkStore(clone, dir));
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

/** A git that runs in `cwd`, and ignores the system's and the user's settings and every `GIT_` variable. */
export function gitWithoutSettings({ git }: Pick<Clone, 'git'>, cwd: string): Git {
  const env = Object.entries(git.env).filter(([name]) => !/^GIT_(?!EXEC_PATH)/.test(name));
  const noSettings = { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: devNull, GIT_ATTR_NOSYSTEM: '1' };
  return new Git(cwd, { ...Object.fromEntries(env), ...noSettings }, git.signal);
}

function formatSettings(objectFormat: string): string {
  if (objectFormat === 'sha1') return '[core]\nrepositoryFormatVersion = 0\n';
  return `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${objectFormat}\n`;
}

/** Commits `files` alone. `commits` become its parents, so that a push takes them along. Each call gives a new id. */
export async function commitFiles(
  store: WorkStore,
  files: Record<string, string>,
  commits: readonly string[],
): Promise<string> {
  const entries = Object.entries(files).map(
    async ([name, text]) => `100644 blob ${await store.writeBlob(Buffer.from(text))}\t${name}\n`,
  );
  const tree = await store.git.text(['mktree'], { input: (await Promise.all(entries)).join('') });
  return store.commit(tree, commits, `Keep a drive run\n\n${randomUUID()}`);
}

export async function readCommittedFile({ git }: Clone, commit: string, name: string): Promise<string> {
  return (await git.run(['cat-file', 'blob', `${commit}:${name}`])).stdout.toString('utf8');
}
