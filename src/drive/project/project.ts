import { resolve } from 'node:path';
import { type Clone, type Repository, currentBranch, findClone, openRepository, userName } from '../../git/index.js';
import type { RunProgress } from '../../report/index.js';
import { type Environment, UserError, secondsToWait } from '../../system/index.js';
import { RunStore } from './run-store.js';

/** Where drive works, and whom it tells. */
export interface ProjectOptions {
  /** The repository, or a folder in it. By default, the process's folder. */
  cwd?: string;
  /** What the paths in `file` and `models` are relative to. By default, `cwd`. */
  startDir?: string;
  /** By default, the process's. A step gets only the variables that its workflow names. */
  env?: Environment;
  /** Interrupts the run, which can then be resumed. */
  signal?: AbortSignal;
  /** Gets notices, and each step's start, masked output and end. */
  onProgress?: (event: RunProgress) => void;
  /** By default, a warning goes to `onProgress` as a notice. */
  onWarning?: (text: string) => void;
  /**
   * If the run parks, open a GitHub issue, and post to `SLACK_WEBHOOK_URL` if that is set. On Actions it always does.
   */
  announce?: boolean;
  /** Makes a `review` step with no model an error. By default it then runs only the probes. */
  requireModel?: boolean;
  /** Secrets that no workflow may pass into a sandbox. */
  withheld?: readonly string[];
}

/** The repository that drive works on, and the process that it works in. */
export interface DriveProject {
  cwd: string;
  /** What the paths that the user gives are relative to. */
  startDir: string;
  clone: Clone;
  /** The work tree's top, or a bare repository's folder. */
  root: string;
  /** For reading commits, the run's own included. */
  repo: Repository;
  stateDir: string;
  runs: RunStore;
  env: Environment;
  signal: AbortSignal;
  onProgress: (event: RunProgress) => void;
  onWarning: (text: string) => void;
  /** Whether a parked run is announced away from Actions too. */
  announce: boolean;
  /** Secrets that no workflow may pass into a sandbox. */
  withheld: readonly string[];
  /** Whether a review with no model is an error. */
  requireModel: boolean;
  /** Where a new run starts, if not from HEAD. */
  start?: { base: string; branch: string };
  /** Whether a run that has waited is merged with its branch on the remote, and never with this clone's. */
  followsRemote?: boolean;
  /** Who gives the orders, if not whoever is at the keyboard. */
  person?: string;
}

export async function openProject(options: ProjectOptions): Promise<DriveProject> {
  const { env = process.env, announce = false, requireModel = false, withheld = [] } = options;
  const {
    onProgress = () => undefined,
    onWarning = (text) => onProgress({ kind: 'notice', text: `Warning: ${text}` }),
  } = options;
  const cwd = resolve(options.cwd ?? '.');
  // An interrupted run still has work to keep and workspaces to remove, so git is not tied to the signal.
  const uninterrupted = new AbortController().signal;
  const clone = await findClone(cwd, env, uninterrupted);
  if (clone === null) throw new UserError(`${cwd} is not in a git repository. Run this inside one, or use -C DIR.`);
  const repo = await openRepository({ clone, env, signal: uninterrupted });
  const onWait = (text: string): void => onProgress({ kind: 'notice', text });
  repo.patience = { seconds: secondsToWait('remote', env), signal: options.signal ?? uninterrupted, onWait };
  return {
    cwd,
    startDir: resolve(options.startDir ?? cwd),
    clone,
    root: clone.workTree ?? clone.git.cwd,
    repo,
    stateDir: repo.stateDir,
    runs: new RunStore(repo.stateDir),
    env,
    signal: options.signal ?? new AbortController().signal,
    onProgress,
    onWarning,
    announce,
    withheld,
    requireModel,
  };
}

export async function headOf({ clone, start }: DriveProject): Promise<string> {
  const head = start?.base ?? (await clone.git.commit('HEAD'));
  if (head === null) throw new UserError('A run starts from HEAD, and this branch has no commit yet. Commit first.');
  return head;
}

/** The branch that a run starts from. On Actions HEAD may be detached, and a variable names the branch. */
export async function startingBranch({ clone, env, start }: DriveProject): Promise<string | null> {
  if (start) return start.branch;
  const named = isOnActions({ env }) && env.GITHUB_REF_TYPE !== 'tag' ? env.GITHUB_REF_NAME : undefined;
  return (await currentBranch(clone)) ?? (named || null);
}

/** Whom the journal names for an answer, a cancellation or a retry. */
export async function personOf({ clone, env, person }: DriveProject): Promise<string> {
  if (person) return person;
  return (isOnActions({ env }) && (env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR)) || userName(clone);
}

export function isOnActions({ env }: Pick<DriveProject, 'env'>): boolean {
  return env.GITHUB_ACTIONS === 'true';
}
