/** Takes output as it arrives. The runner masks secrets before any of it is stored or shown. */
export type Log = (text: string) => void;

export interface ExecOptions {
  /** Ends the whole process tree, and then rejects with the signal's reason. */
  signal: AbortSignal;
  /** Gets standard output and standard error. */
  log?: Log;
  /** Gets standard output in place of `log`. */
  onStdout?: Log;
  /** Relative to the workspace. */
  cwd?: string;
  /** Added to the sandbox's own variables. */
  env?: Readonly<Record<string, string>>;
  input?: string;
  /** True by default. */
  network?: boolean;
  /** Further paths of the host that this command may read, such as an agent's program. */
  readable?: readonly string[];
}

/** How much of the end of each stream an `ExecResult` holds. */
export const KEPT_CHARACTERS = 4 * 1024 * 1024;

export interface ExecResult {
  /** As in a shell: 127 for a missing program, 128 + N after signal N. Null when its supervisor was killed. */
  code: number | null;
  /** Of a long stream, only the end is kept. */
  stdout: string;
  stderr: string;
}

/** Runs programs in one sandbox. Its folders have the same paths inside as on the host. */
export interface Shell {
  readonly workspace: string;
  /** `$BUILD_DIR`. */
  readonly buildDir: string;
  /** Private to the sandbox. `$HOME` and `$TMPDIR` are in it. */
  readonly scratchDir: string;
  exec(argv: readonly string[], options: ExecOptions): Promise<ExecResult>;
}

export interface ShellSetup extends Pick<Shell, 'workspace' | 'buildDir' | 'scratchDir'> {
  /** Besides the system's folders and the toolchains. */
  readable: readonly string[];
  /** Besides the scrubbed basics, and `$BUILD_DIR`. */
  env: Readonly<Record<string, string>>;
}

export interface Isolation {
  readonly kind: 'bubblewrap' | 'none';
  /** When `auto` had to settle for none: why, and the cure. */
  readonly lacking: string | null;
  shell(setup: ShellSetup): Promise<Shell>;
}

export interface SandboxRequest {
  /** The step's name. */
  name: string;
  /** The commit that its work builds on. */
  start: string;
  /** What the files are to be: `start`, or the work of an earlier attempt. */
  from: string;
  /** The names of the preparations to run. */
  prepare: readonly string[];
  log: Log;
  signal: AbortSignal;
}

/** A prepared workspace. `exec` adds what the preparations export. */
export interface Sandbox extends Shell {
  /** Runs again those preparations whose inputs the step has changed, so that verification sees no stale build. */
  refresh(log: Log, signal: AbortSignal): Promise<void>;
  /** Prepares as the next step will, for `work`, this step's latest snapshot. It rejects if the work has broken that. */
  prepareNext(work: string, log: Log, signal: AbortSignal): Promise<void>;
  /** Commits the files on top of `start`, less what preparation changed. Resolves to `start` if nothing differs. */
  snapshot(message: string): Promise<string>;
  close(): Promise<void>;
}

/** The sandboxes of one run. Its commits are made in the user's repository. Failures are `StepFailure`s. */
export interface Sandboxes {
  open(request: SandboxRequest): Promise<Sandbox>;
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
