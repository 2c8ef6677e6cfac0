import type { ModelSpec, Tool, Usage } from '../../models/index.js';
import type { ExecOptions, ExecResult, Log, Shell } from '../../sandbox/index.js';
import type { Environment } from '../../system/index.js';
import type { Meter } from './meter.js';

/** One way to run an agent. Each is one module, and one line in `all-agents.ts`. */
export interface AgentKind {
  /**
   * A model that the runner calls; or in the sandbox, a program of the user's or an agent CLI that must be installed.
   */
  runs: 'model' | 'program' | 'cli';
  /** Why a run's budget cannot count it, or cannot stop it in time. */
  budgetGap?: string;
  /** The maker of its model, for `differentFrom`. Null if that cannot be known. */
  family(spec: ModelSpec): string | null;
  /** The variables that may hold its credential, which the job of an exported workflow is given. */
  credentials(spec: ModelSpec): string[];
  /** Rejects with a `UserError` if this machine lacks its program or its login. It starts nothing. */
  check?(spec: ModelSpec, machine: { env: Environment; startDir: string }): Promise<unknown>;
  run(spec: ModelSpec, attempt: AgentAttempt): Promise<AgentOutcome>;
}

export interface WorkflowAgent {
  name: string;
  /** A model spec, from `--model`, `model`, or `cli` with `constraints.model`. It may be `auto`. */
  model: string;
  /** Its `role`, and what its `preset` says. May be empty. */
  role: string;
  /** The model spec of the agent that it is `differentFrom`. */
  avoids?: string;
}

export interface AgentAttempt {
  agent: WorkflowAgent;
  task: string;
  shell: Shell;
  meter: Meter;
  /** Relative to the workspace. */
  cwd: string;
  /** The step's own variables. */
  stepEnv: Readonly<Record<string, string>>;
  network: boolean;
  /** The runner's own. Of it, only an agent CLI's credential enters the sandbox. */
  env: Environment;
  /** Where the path in `command:PATH` starts. */
  startDir: string;
  /** Further tools for the built-in agent. */
  actions: readonly Tool[];
  log: Log;
  signal: AbortSignal;
}

export interface AgentOutcome {
  output: string;
  code: number | null;
  /** Set if it was a program, whose exit code means something. */
  ran?: { code: number | null };
  usage: Usage;
}

/** Runs a program as the step would: in its folder, with its variables, and with the network only if it has it. */
export function execInStep(
  { shell, cwd, stepEnv, network, signal }: AgentAttempt,
  argv: readonly string[],
  options: Partial<Omit<ExecOptions, 'cwd' | 'network'>> = {},
): Promise<ExecResult> {
  return shell.exec(argv, { signal, ...options, cwd, network, env: { ...stepEnv, ...options.env } });
}
