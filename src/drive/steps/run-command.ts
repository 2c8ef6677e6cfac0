import type { ExecResult } from '../../sandbox/index.js';
import { clipStart } from '../../system/index.js';
import { fillCommand } from '../templates/fill-templates.js';
import type { StepAttempt } from './step-type.js';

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

const SHOWN_CHARACTERS = 4000;

/** A shell reports death by signal N as 128 + N. */
export function wasKilled(code: number | null): boolean {
  return code === null || (code > 128 && code <= 192);
}

/** `<subject> exited with code 1.`, and the end of what it printed. */
export function describeExit(subject: string, { code, stdout, stderr }: ExecResult): string {
  const printed = [stdout, stderr].flatMap((text) => (text.trim() ? clipStart(text.trimEnd(), SHOWN_CHARACTERS) : []));
  return [
    `${subject} ${wasKilled(code) ? `was ended by a signal (exit code ${code ?? 'unknown'})` : `exited with code ${code}`}.`,
    ...printed,
  ].join('\n');
}
