import type { ExecResult } from '../../sandbox/shell.js';
import { fillCommand } from '../workflow/templates.js';
import type { StepAttempt } from './step-kind.js';

/** Runs a bash command of the workflow in the step's sandbox, with the step's folder, variables and network. */
export function runCommand(
  { step, sandbox, values, env, log, signal }: StepAttempt,
  command: string,
): Promise<ExecResult> {
  const filled = fillCommand(command, values);
  return sandbox.exec(filled.argv, {
    cwd: step.cwd,
    env: { ...env, ...filled.env },
    network: step.network,
    log,
    signal,
  });
}
