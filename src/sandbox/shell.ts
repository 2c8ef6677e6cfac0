/** Takes output as it arrives. The runner masks secrets before any of it is stored or shown. */
export type Log = (text: string) => void;

/** A network with only a loopback, which several commands can be in. */
export interface PrivateNetwork {
  /** What goes before a command of the host, to run it there. */
  enter: readonly string[];
  close(): Promise<void>;
}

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
  /** With `network: false`: the loopback that it shares with other commands, in place of one of its own. */
  loopback?: PrivateNetwork;
  /** Further paths of the host that this command may read, such as an agent's program. */
  readable?: readonly string[];
  /** Ends the command with a `LimitExceeded` if it prints, writes, forks or takes memory without end. */
  limited?: boolean;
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
  /** Private to the sandbox. `$HOME` is in it. */
  readonly scratchDir: string;
  exec(argv: readonly string[], options: ExecOptions): Promise<ExecResult>;
}

export interface ShellSetup extends Pick<Shell, 'workspace' | 'buildDir' | 'scratchDir'> {
  /** `$TMPDIR`. By default, a folder in `scratchDir`. */
  tempDir?: string;
  /** A second path for `tempDir`. Only an isolated sandbox has it. */
  tempAlias?: string;
  /** Besides the system's folders and the toolchains. */
  readable: readonly string[];
  /** Besides the scrubbed basics, and `$BUILD_DIR`. */
  env: Readonly<Record<string, string>>;
}

export interface Isolation {
  readonly kind: 'bubblewrap' | 'none';
  /** Set when `auto` had to settle for none: why bubblewrap cannot be used, and what to do about it. */
  readonly lacking: string | null;
  shell(setup: ShellSetup): Promise<Shell>;
  /** Rejects with a `StepFailure` where there is no isolation. */
  privateNetwork(signal: AbortSignal): Promise<PrivateNetwork>;
}

/** The same shell, with further variables for every command. */
export function withVariables(shell: Shell, env: Readonly<Record<string, string>>): Shell {
  const { workspace, buildDir, scratchDir } = shell;
  return {
    workspace,
    buildDir,
    scratchDir,
    exec: (argv, options) => shell.exec(argv, { ...options, env: { ...env, ...options.env } }),
  };
}

/**
 * The arguments that run a script. Without `--norc`, bash reads ~/.bashrc when its input is a socket, as Node's pipes
 * are.
 */
export function bashCommand(script: string): string[] {
  return ['bash', '--norc', '-c', '--', script];
}
