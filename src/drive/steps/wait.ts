import { setTimeout as sleep } from 'node:timers/promises';
import { duration } from '../../report/index.js';
import { type CommandOrAction, StepFailure } from '../../sandbox/index.js';
import { OutsideFault, clipStart, withDeadline } from '../../system/index.js';
import { runAction } from '../actions/run-action.js';
import { WORK_KEYS, readWork, workTraits } from '../schema/command-or-action.js';
import { type JsonOutput, OUTPUT_KEYS, readOutput } from '../schema/json-output.js';
import { type Keys, defaulted, readerOf, several } from '../schema/keys.js';
import { choice, timeout, whole } from '../schema/value-fields.js';
import type { CommonStep } from '../schema/workflow.js';
import { fillParams } from '../templates/fill-templates.js';
import { checkPrinted } from './check-output.js';
import { describeExit, runCommand } from './run-command.js';
import {
  type AttemptResult,
  type StepAttempt,
  type StepType,
  actionContext,
  failed,
  succeeded,
  preparedFor,
} from './step-type.js';

interface WaitStep extends CommonStep {
  work: CommandOrAction;
  output: JsonOutput | null;
  everyMs: number;
  /** By the clock, from when the attempt first began. */
  withinMs: number;
  failureExitCodes: number[];
  onTimeout: 'fail' | 'ask';
}

const DEFAULT_WITHIN_MS = 3_600_000;
/** A run that is resumed after the deadline still looks once, for up to this long: it may have happened meanwhile. */
const LAST_LOOK_MS = 60_000;
/** What bash exits with if it cannot start the program. */
const CANNOT_RUN = [126, 127];

const KEYS = {
  ...WORK_KEYS,
  everyMs: defaulted('The pause between two looks', timeout, 30_000),
  failureExitCodes: several('These fail the step at once, as 126 and 127 always do', whole(1, 255)),
  onTimeout: defaulted(
    'With `ask`, the run parks, and any answer starts the wait anew',
    choice('value', ['fail', 'ask']),
    'fail',
  ),
  ...OUTPUT_KEYS,
} satisfies Keys;

class OutOfTime extends StepFailure {}

export const waitStep: StepType<WaitStep> = {
  description: 'Repeats a command or an action until it succeeds, for `timeoutMs` or else an hour',
  keys: KEYS,

  read(at, common, { uses }) {
    const read = readerOf(at, KEYS);
    const withinMs = common.timeoutMs ?? DEFAULT_WITHIN_MS;
    const work = readWork(at, uses);
    return {
      ...preparedFor(work, at, common),
      work,
      output: readOutput(at, uses.outputs),
      everyMs: read('everyMs'),
      failureExitCodes: [...CANNOT_RUN, ...read('failureExitCodes')],
      onTimeout: read('onTimeout'),
      withinMs,
      // The step keeps its own deadline. The runner's starts anew on a resume, and is left to bound the verification.
      timeoutMs: withinMs + LAST_LOOK_MS,
    };
  },

  traits({ work, output, withinMs, onTimeout }) {
    const traits = workTraits(work, output);
    return {
      ...traits,
      summary: `waits up to ${duration(withinMs)} for ${traits.summary}`,
      mayOverlap: true,
      waitsForPerson: onTimeout === 'ask',
      scope: [],
    };
  },

  async perform(attempt) {
    const { output, work } = attempt.step;
    return checkPrinted(attempt, output, await wait(attempt), 'action' in work);
  },
};

async function wait(attempt: StepAttempt<WaitStep>): Promise<AttemptResult> {
  const { step, state, log } = attempt;
  const deadline = state.openedAt + step.withinMs;
  const left = (): number => deadline - Date.now();
  log(`Waiting until ${new Date(deadline).toISOString()}.\n`);
  let seen = '';
  const lookWithin = (ms: number): Promise<AttemptResult | string> =>
    withDeadline(
      attempt.signal,
      ms,
      () => new OutOfTime(),
      (signal) => look({ ...attempt, signal }),
    );
  try {
    for (let ms = Math.max(left(), Math.min(step.withinMs, LAST_LOOK_MS)); ms > 0; ms = left()) {
      const found = await lookWithin(ms);
      if (typeof found !== 'string') return found;
      seen = `\nAt the last look: ${found}`;
      const pause = Math.max(0, Math.min(step.everyMs, left()));
      await sleep(pause, null, { signal: attempt.signal }).catch(() => attempt.signal.throwIfAborted());
    }
  } catch (error) {
    attempt.signal.throwIfAborted();
    if (!(error instanceof StepFailure) || error.cause instanceof OutsideFault) throw error;
    if (!(error instanceof OutOfTime)) return { ...failed(error.message), final: true };
  }
  const late = `It was still waiting after ${duration(step.withinMs)} (\`timeoutMs\`).${seen}`;
  if (step.onTimeout === 'fail') return failed(late);
  return { ...succeeded(''), stop: { status: 'parked', reason: `${late}\n\nGive any answer to wait again.` } };
}

/** The step's result, or else what it saw instead. */
async function look(attempt: StepAttempt<WaitStep>): Promise<AttemptResult | string> {
  const { work, failureExitCodes } = attempt.step;
  if ('action' in work) {
    const call = { type: work.action.type, params: fillParams(work.action.params, attempt.values) };
    const { pending, ...outcome } = await runAction(call, actionContext(attempt));
    return pending ? clipStart(outcome.output, 4000) : { ...outcome, code: 0, failure: null };
  }
  const result = await runCommand(attempt, work.command);
  const { code } = result;
  const done = { output: result.stdout.replace(/(?<!\n)\n+$/, ''), code, ran: { code }, failure: null };
  if (code === 0) return done;
  const said = describeExit('The command', result);
  return code !== null && failureExitCodes.includes(code) ? { ...done, failure: said, final: true } : said;
}
