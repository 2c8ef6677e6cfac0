import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Environment, UserError } from '../system/index.js';
import { Git, GitError } from './git.js';

/** The user's repository. It is asked for names and for uncommitted work, and is never written to. */
export interface Clone {
  git: Git;
  /** Null for a bare repository. */
  workTree: string | null;
  commonDir: string;
  objectsDir: string;
  indexFile: string;
  objectFormat: string;
  shallow: boolean;
  /** Whether it was cloned with a filter, and so may lack the content of files. */
  partial: boolean;
  /** Whether that filter left out folders too, as `tree:0` does. */
  treeless: boolean;
  /** `origin`, else the first remote. */
  origin: { name: string; url: string } | null;
  /** The repository's own settings, in order. */
  settings: [key: string, value: string][];
}

/** The repository that holds `cwd`, or null if there is none. */
export async function findClone(cwd: string, env: Environment, signal: AbortSignal): Promise<Clone | null> {
  if (!(await stat(cwd).catch(() => null))?.isDirectory()) {
    throw new UserError(`There is no folder ${cwd}. Pass -C the path of a git repository.`);
  }
  const git = new Git(cwd, { ...env, GIT_NO_LAZY_FETCH: '1', GIT_NO_REPLACE_OBJECTS: '1' }, signal);
  const paths = ['--path-format=absolute', '--git-common-dir', '--git-path', 'objects', '--git-path', 'index'];
  const facts = ['--show-object-format', '--is-shallow-repository', '--is-inside-work-tree', '--show-cdup'];
  const [answer, config] = await Promise.all([
    git.text(['rev-parse', ...paths, ...facts]).catch((error: unknown) => {
      if (error instanceof GitError && error.detail.startsWith('not a git repository')) return null;
      if (!(error instanceof GitError) || !error.detail.includes('dubious ownership')) throw error;
      throw new UserError(`${error.message}. If you trust it: git config --global --add safe.directory <that path>`);
    }),
    git.text(['config', '--list', '-z', '--local', '--includes'], { allow: [128] }),
  ]);
  if (answer === null) return null;

  const [commonDir = '', objectsDir = '', indexFile = '', objectFormat = '', shallow, inTree, up] = answer.split('\n');
  if (!objectFormat.startsWith('sha')) throw new UserError('This git is too old. Install git 2.32 or later.');
  const workTree = inTree === 'true' ? resolve(cwd, up ?? '') : null;
  const settings = parseSettings(config);
  return {
    git: new Git(workTree ?? cwd, git.env, signal),
    workTree,
    commonDir,
    objectsDir,
    indexFile,
    objectFormat,
    shallow: shallow === 'true',
    partial: settings.some(([key]) => /^(remote\..*\.promisor|extensions\.partialclone)$/.test(key)),
    treeless: settings.some(([key, value]) => key.endsWith('.partialclonefilter') && value.includes('tree:')),
    origin: originOf(settings),
    settings,
  };
}

function parseSettings(list: string): Clone['settings'] {
  return list
    .split('\0')
    .filter((entry) => entry !== '')
    .map((entry) => {
      const at = entry.indexOf('\n');
      return at < 0 ? [entry, 'true'] : [entry.slice(0, at), entry.slice(at + 1)];
    });
}

function originOf(settings: Clone['settings']): Clone['origin'] {
  const remotes = settings.flatMap(([key, url]) => {
    const name = /^remote\.(.+)\.url$/.exec(key)?.[1];
    return name === undefined ? [] : [{ name, url }];
  });
  return remotes.find(({ name }) => name === 'origin') ?? remotes[0] ?? null;
}

/** Null for a detached HEAD. */
export async function currentBranch({ git }: Clone): Promise<string | null> {
  const ref = await git.text(['symbolic-ref', '--quiet', 'HEAD'], { allow: [1] });
  return /^refs\/heads\/(.+)$/.exec(ref)?.[1] ?? null;
}

/** Whether a tracked file differs from `HEAD`. */
export async function hasLocalChanges({ git, workTree, indexFile }: Clone): Promise<boolean> {
  // A clone that was never checked out has no index.
  if (workTree === null || !(await stat(indexFile).catch(() => null))) return false;
  const status = ['status', '--porcelain', '--untracked-files=no', '--ignore-submodules'];
  return (await git.run(status, { maxBytes: 1 })).stdout.length > 0;
}

/** Who is at the keyboard, as git or else the system knows them. */
export async function userName({ git }: Clone): Promise<string> {
  return (await git.text(['config', 'user.name'], { allow: [1] })) || git.env.USER || git.env.USERNAME || 'A person';
}

/** `commit` if the clone's remote is known to have it, else its newest ancestor on that remote, else null. */
export async function publishedCommit({ git, origin }: Clone, commit: string): Promise<string | null> {
  if (origin === null || (await git.commit(commit)) === null) return null;
  const unpushed = await git.text(['rev-list', '--boundary', commit, '--not', `--remotes=${origin.name}`, '--']);
  return unpushed === '' ? git.commit(commit) : (/^-(\w+)$/m.exec(unpushed)?.[1] ?? null);
}
