import { currentBranch } from '../../git/current-branch.js';
import { type Clone, findClone } from '../../git/find-clone.js';
import { type Repository, openRepository } from '../../git/open-repository.js';
import type { LocalTarget } from '../../git/target.js';
import type { RunProgress } from '../../report/drive/run-report.js';
import type { Plan } from '../../review/plan.js';
import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import { RunStore } from './run-store.js';

/** The repository that drive works on, and the process that it works in. */
export interface DriveProject {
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
  /** Plans a review in this repository, by the rules of whatever started the run. */
  planReview(request: { target: LocalTarget; lenses?: string[]; models: string[]; signal: AbortSignal }): Promise<Plan>;
}

export type ProjectOptions = Partial<Pick<DriveProject, 'onWarning' | 'announce' | 'withheld'>>;

export async function openProject(
  cwd: string,
  given: Pick<DriveProject, 'env' | 'signal' | 'onProgress' | 'planReview'> & ProjectOptions,
): Promise<DriveProject> {
  const { env } = given;
  // An interrupted run still has work to keep and workspaces to remove, so git is not tied to the signal.
  const uninterrupted = new AbortController().signal;
  const clone = await findClone(cwd, env, uninterrupted);
  if (clone === null) throw new UserError(`${cwd} is not in a git repository. Run this inside one, or use -C DIR.`);
  const repo = await openRepository({ clone, env, signal: uninterrupted });
  const { dir } = repo;
  const {
    announce = false,
    withheld = [],
    onWarning = (text) => given.onProgress({ kind: 'notice', text: `Warning: ${text}` }),
  } = given;
  return {
    ...given,
    announce,
    withheld,
    onWarning,
    clone,
    repo,
    root: clone.workTree ?? clone.git.cwd,
    stateDir: dir,
    runs: new RunStore(dir),
  };
}

export async function headOf({ clone }: DriveProject): Promise<string> {
  const head = await clone.git.commit('HEAD');
  if (head === null) throw new UserError('A run starts from HEAD, and this branch has no commit yet. Commit first.');
  return head;
}

/** A runner may check a branch's commit out without the branch. */
export async function startingBranch({ clone, env }: DriveProject): Promise<string | null> {
  const named = isOnActions({ env }) && env.GITHUB_REF_TYPE !== 'tag' ? env.GITHUB_REF_NAME : undefined;
  return (await currentBranch(clone)) ?? (named || null);
}

export function isOnActions({ env }: Pick<DriveProject, 'env'>): boolean {
  return env.GITHUB_ACTIONS === 'true';
}
