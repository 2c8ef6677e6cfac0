import { type Settings, loadSettings } from '../../config/index.js';
import { type Clone, type Repository, findClone, openRepository, snapshotWork } from '../../git/index.js';
import { type Environment, UserError } from '../../system/index.js';
import type { Invocation } from '../command-line.js';

/** What the checks look at. Each part is read once, when it is first asked for. */
export interface Setup {
  env: Environment;
  signal: AbortSignal;
  clone: () => Promise<Clone>;
  /** `work` is `head` with the uncommitted work, so that what `init` wrote can be checked before it is committed. */
  commits: () => Promise<{ repo: Repository; head: string; work: string }>;
  settings: (standIns?: StandIns) => Promise<Settings>;
}

/** Files on disk, to read in place of the repository's own. */
export interface StandIns {
  configFile: string;
  lensFiles: string[];
}

/** Something falls short, and yet a review can run. */
export class Caveat extends UserError {}

export function readSetup({ cwd, env, signal }: Invocation): Setup {
  const clone = once(async () => {
    const found = await findClone(cwd, env, signal);
    if (found === null) throw new UserError(`${cwd} is not in a git repository. Run this inside one, or use -C DIR.`);
    return found;
  });
  const commits = once(async () => {
    const found = await clone();
    const head = await found.git.commit('HEAD');
    if (head === null) throw new UserError('This branch has no commit yet. Commit first.');
    const repo = await openRepository({ clone: found, env, signal });
    return { repo, head, work: found.workTree ? await snapshotWork(repo, found, head, false) : head };
  });
  const load = async (standIns?: StandIns): Promise<Settings> => {
    const { repo, work } = await commits();
    return loadSettings({ repo, baseTip: work, head: work, ...standIns }).catch((error: unknown) => {
      // A review's advice about the base branch does not fit a file that the user can simply edit.
      throw error instanceof UserError
        ? new UserError(error.message.replace(/\nSettings are read from.*/s, ''))
        : error;
    });
  };
  const own = once(load);
  return { env, signal, clone, commits, settings: (standIns) => (standIns ? load(standIns) : own()) };
}

/** What a check builds on. The check of the config says why it failed. */
export function given<Value>(part: Promise<Value>): Promise<Value> {
  return part.catch((error: unknown) => {
    throw error instanceof UserError ? new Caveat('Not checked: see config.') : error;
  });
}

function once<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value> | undefined;
  return () => (value ??= read());
}
