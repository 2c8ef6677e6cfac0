import { mkdir, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { memoise } from '../../system/memoise.js';
import type { Clone } from '../find-clone.js';
import { Git } from '../git.js';
import { IDENTITY, commitText } from './commit-text.js';
import { type ObjectType, isPlain, writeObject } from './write-object.js';

/**
 * A git directory of the runner's own that writes to the user's objects. It has no hook, filter or monitor, and reads
 * nobody's settings, so nothing that a step leaves in its files can make git run a program.
 */
export interface WorkStore {
  readonly git: Git;
  readonly dir: string;
  readonly objectFormat: string;
  write(type: ObjectType, content: Buffer): Promise<string>;
  treeOf(commit: string): Promise<string>;
  commit(tree: string, parents: readonly string[], message: string): Promise<string>;
  /** Whether this store made `commit` directly on top of `parent`. It saves asking git. */
  madeOn(commit: string, parent: string): boolean;
}

/** `dir` is new for each process, so the locks of one that was killed are in nobody's way. */
export async function openWorkStore(clone: Clone, dir: string): Promise<WorkStore> {
  await mkdir(join(dir, 'refs'), { recursive: true });
  await writeFile(join(dir, 'config'), `${formatSettings(clone.objectFormat)}[core]\nbare = true\n`);
  await writeFile(join(dir, 'HEAD'), 'ref: refs/heads/none\n');
  const env = Object.entries(clone.git.env).filter(([name]) => !/^GIT_(?!EXEC_PATH)/.test(name));
  const git = new Git(dir, Object.fromEntries(env), clone.git.signal)
    .with({ GIT_DIR: dir, GIT_OBJECT_DIRECTORY: clone.objectsDir })
    .with({ GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: devNull, GIT_ATTR_NOSYSTEM: '1' })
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

  const made = new Map<string, { tree: string; parents: readonly string[] }>();
  const askTree = memoise((commit: string) => git.text(['rev-parse', '--verify', `${commit}^{tree}`]));
  const write: WorkStore['write'] = async (type, input) =>
    (isPlain(clone) && writeObject(clone, type, input)) ||
    git.text(['hash-object', '-t', type, '-w', '--stdin'], { input });
  return {
    git,
    write,
    dir,
    objectFormat: clone.objectFormat,
    treeOf: async (commit) => made.get(commit)?.tree ?? askTree(commit),
    madeOn: (commit, parent) => made.get(commit)?.parents.includes(parent) ?? false,
    async commit(tree, parents, message) {
      const commit = await write('commit', Buffer.from(commitText(tree, parents, message, Date.now())));
      made.set(commit, { tree, parents });
      return commit;
    },
  };
}

export function formatSettings(objectFormat: string): string {
  if (objectFormat === 'sha1') return '[core]\nrepositoryFormatVersion = 0\n';
  return `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${objectFormat}\n`;
}
