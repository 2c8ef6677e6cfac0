import { clipStart } from '../../system/words.js';
import { runAction } from '../actions/run-action.js';
import { fillParams } from '../workflow/templates.js';
import type { DeterministicStep } from '../workflow/workflow.js';
import { describeExit, wasKilled } from './describe-exit.js';
import { runCommand } from './run-command.js';
import {
  type StepAttempt,
  NEEDS_A_PERSON,
  NO_QUESTION,
  type AttemptResult,
  type StepKind,
  actionContext,
} from './step-kind.js';

export const kind: StepKind<DeterministicStep> = { perform };

async function perform(attempt: StepAttempt<DeterministicStep>): Promise<AttemptResult> {
  const { step, values } = attempt;
  if ('action' in step.work) {
    const { type, params } = step.work.action;
    const outcome = await runAction({ type, params: fillParams(params, values) }, actionContext(attempt));
    return { ...outcome, code: 0, failure: null };
  }
  const result = await runCommand(attempt, step.work.command);
  const { code } = result;
  const done = { output: result.stdout.replace(/(?<!\n)\n+$/, ''), code, failure: null };
  if (code !== null && step.terminalSuccessExitCodes.includes(code)) {
    return {
      ...done,
      stop: { status: 'completed', reason: `The step ${step.name} ended the run with exit code ${code}.` },
    };
  }
  if (code === NEEDS_A_PERSON) {
    const question = clipStart(
      [result.stdout, result.stderr]
        .map((text) => text.trim())
        .join('\n')
        .trim(),
      4000,
    );
    return { ...done, stop: { status: 'parked', reason: question || NO_QUESTION } };
  }
  const tolerated = code === 0 || (!wasKilled(code) && (!step.failOnError || step.verification?.type === 'exit_code'));
  return tolerated ? done : { ...done, failure: describeExit('The command', result) };
}
