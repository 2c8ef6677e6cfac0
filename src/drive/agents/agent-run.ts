import type { Tool, Usage } from '../../models/model.js';
import type { ExecOptions, ExecResult, Log, Shell } from '../../sandbox/shell.js';
import type { Environment } from '../../system/environment.js';
import type { WorkflowAgent } from '../workflow/workflow.js';

export interface AgentAttempt {
  agent: WorkflowAgent;
  task: string;
  shell: Shell;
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
