import { flag } from '../../config/parsing.js';
import type { CommandOrAction } from '../../sandbox/index.js';
import { clipStart } from '../../system/index.js';
import { runAction } from '../actions/run-action.js';
import { WORK_KEYS, readWork, workTraits } from '../schema/command-or-action.js';
import { type JsonOutput, OUTPUT_KEYS, readOutput } from '../schema/json-output.js';
import { type Keys, defaulted, readerOf, several } from '../schema/keys.js';
import { whole } from '../schema/value-fields.js';
import type { CommonStep } from '../schema/workflow.js';
import { fillParams } from '../templates/fill-templates.js';
import { checkPrinted } from './check-output.js';
import { describeExit, runCommand, wasKilled } from './run-command.js';
import {
  type AttemptResult,
  NEEDS_A_PERSON,
  NO_QUESTION,
  type StepAttempt,
  type StepType,
  actionContext,
  preparedFor,
} from './step-type.js';

interface DeterministicStep extends CommonStep {
  work: CommandOrAction;
  output: JsonOutput | null;
  failOnError: boolean;
  /** These end the whole run as completed. */
  terminalSuccessExitCodes: number[];
}

const KEYS = {
  ...WORK_KEYS,
  failOnError: defaulted('With `false`, a failed command completes the step', flag, true),
  terminalSuccessExitCodes: several('These end the whole run as completed', whole(0, 255)),
  ...OUTPUT_KEYS,
} satisfies Keys;

export const deterministicStep: StepType<DeterministicStep> = {
  description: 'Runs a command or an action. Exit 75 parks the run',
  keys: KEYS,

  read(at, common, { uses }) {
    const read = readerOf(at, KEYS);
    const [failOnError, terminalSuccessExitCodes] = [read('failOnError'), read('terminalSuccessExitCodes')];
    const work = readWork(at, uses, !failOnError);
    return {
      ...preparedFor(work, at, common),
      work,
      output: readOutput(at, uses.outputs),
      failOnError,
      terminalSuccessExitCodes,
    };
  },

  traits: ({ work, output }) => ({ ...workTraits(work, output), mayOverlap: true }),

  async perform(attempt) {
    const { output, work } = attempt.step;
    return checkPrinted(attempt, output, await runWork(attempt), 'action' in work);
  },
};

async function runWork(attempt: StepAttempt<DeterministicStep>): Promise<AttemptResult> {
  const { step, values } = attempt;
  if ('action' in step.work) {
    const { type, params } = step.work.action;
    const { pending, ...outcome } = await runAction(
      { type, params: fillParams(params, values) },
      actionContext(attempt),
    );
    const failure = pending ? `${type} has no result yet. To wait for one, write \`type: wait\`.` : null;
    return { ...outcome, code: 0, failure };
  }
  const result = await runCommand(attempt, step.work.command);
  const { code } = result;
  const done = { output: result.stdout.replace(/(?<!\n)\n+$/, ''), code, ran: { code }, failure: null };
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
