import type { Log, ServicesInUse, Shell } from '../../sandbox/index.js';

export interface SandboxRequest {
  /** The step's name. */
  name: string;
  /** The commit that its work builds on. */
  start: string;
  /** What the files are to be: `start`, or the work of an earlier attempt. */
  from: string;
  /** The names of the preparations to run. */
  prepare: readonly string[];
  /** The names of the services that its attempts will have, and whether it has the network. */
  services?: { names: readonly string[]; network: boolean };
  log: Log;
  signal: AbortSignal;
}

/** A prepared workspace. `exec` adds what the preparations export. */
export interface StepSandbox extends Shell {
  /** Runs again those preparations whose inputs the step has changed, so that verification sees no stale build. */
  refresh(log: Log, signal: AbortSignal): Promise<void>;
  /** Runs the preparations on `work`, this step's latest snapshot, as the next step will. Rejects if one fails. */
  prepareNext(work: string, log: Log, signal: AbortSignal): Promise<void>;
  /** Commits the files on top of `start`, less what preparation changed. Resolves to `start` if nothing differs. */
  snapshot(message: string): Promise<string>;
  /** Puts the files back to those of a commit. Ignored files stay. No other step may be running in the workspace. */
  putBack(commit: string): Promise<void>;
  /**
   * Lends an unprepared sandbox with a copy of the files, and then removes it. Undoing changes in this one would miss
   * ignored files and `$BUILD_DIR`, and in a shared workspace would undo other steps' work.
   */
  withCopy<Result>(use: (shell: Shell) => Promise<Result>): Promise<Result>;
  /**
   * Has the step's services up while `work` runs. Rejects with a `ServiceFailure` if one is never ready, or ends. Within
   * an attempt, it first ends the attempt's own for good.
   */
  withServices<Result>(
    log: Log,
    signal: AbortSignal,
    work: (services: ServicesInUse) => Promise<Result>,
  ): Promise<Result>;
  close(): Promise<void>;
}

/** The sandboxes of one run. Its commits are made in the user's repository. Failures are `StepFailure`s. */
export interface RunSandboxes {
  open(request: SandboxRequest): Promise<StepSandbox>;
  /**
   * Adds the work in `commit` to `onto`. With per-step workspaces that is a merge, and a conflict names its files. A
   * shared workspace holds everyone's work already, so there the result has the files of `commit`.
   */
  join(onto: string, commit: string, message: string): Promise<string>;
  /** Keeps a commit from git's garbage collection, under a ref of this run. */
  keep(label: string, commit: string): Promise<void>;
  /** One commit of `tree` on `parent`, dated `at`. The same arguments always give the same id. */
  squash(tree: string, parent: string, message: string, at: number): Promise<string>;
  /** `resumable` keeps a shared workspace, for its ignored files and its branches. */
  close(resumable: boolean): Promise<void>;
}
