import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { resolveInside } from '../../sandbox/index.js';
import type { Verification } from '../schema/workflow.js';
import { describeExit, runCommand } from '../steps/run-command.js';
import type { AttemptResult, StepAttempt } from '../steps/step-type.js';
import { fillText } from '../templates/fill-templates.js';

/** Gives why the step's work does not pass, or null. */
type VerificationCheck = (
  value: string,
  attempt: StepAttempt,
  performed: AttemptResult,
) => Promise<string | null> | string | null;

const CHECKS: Record<Verification['type'], VerificationCheck> = {
  output_contains(value, { values }, { output }) {
    const wanted = fillText(value, values);
    return wanted !== '' && output.includes(wanted) ? null : `The output does not contain "${wanted}".`;
  },
  last_line(value, { values }, { output }) {
    const wanted = fillText(value, values);
    // A model likes to set its verdict in bold or as code.
    const last = output
      .trim()
      .split('\n')
      .at(-1)
      ?.replace(/^[\s*`#]+|(?<![\s*`.])[\s*`.]+$/g, '');
    return last === wanted ? null : `The output does not end with the line "${wanted}".`;
  },
  exit_code(value, { values }, { code }) {
    const wanted = Number(fillText(value, values));
    return code === wanted ? null : `The exit code was ${code}, not ${wanted}.`;
  },
  async file_exists(value, { step, sandbox, values }) {
    const path = posix.join(step.cwd, fillText(value, values));
    return stat(await resolveInside(sandbox.workspace, path)).then(
      () => null,
      () => `The file ${path} does not exist.`,
    );
  },
  async custom(command, attempt) {
    await attempt.sandbox.refresh(attempt.log, attempt.signal);
    const result = await runCommand(attempt, command);
    return result.code === 0 ? null : describeExit(`\`${command.trim()}\``, result);
  },
};

/** The runner does this, and never the agent. */
export async function runVerification(attempt: StepAttempt, performed: AttemptResult): Promise<string | null> {
  const { verification } = attempt.step;
  const problem = verification && (await CHECKS[verification.type](verification.value, attempt, performed));
  return problem && `Verification failed: ${problem}`;
}
