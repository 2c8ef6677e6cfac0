import { constants, existsSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { listChanges, readFile } from '../../git/index.js';
import { duration } from '../../report/index.js';
import { FinalFailure, StepFailure, blameFullDisk, resolveInside, resolveVariables } from '../../sandbox/index.js';
import { clip, withDeadline } from '../../system/index.js';
import { touchedPaths } from '../guard/judge-diff.js';
import { NEEDS_HUMAN } from '../guard/scope.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { WorkflowStep } from '../schema/workflow.js';
import { stepTypeOf } from '../steps/all-steps.js';
import { checkAfter, checkBefore, guardFrozen } from '../steps/pinned/hold-frozen.js';
import { type AttemptResult, type StepAttempt, failed } from '../steps/step-type.js';
import { templateValues } from '../steps/template-values.js';
import { outsideFaultIn } from './outside-faults.js';
import { runVerification } from './verification.js';

type AnyAttempt = StepAttempt<WorkflowStep>;

/** `work` is the commit of what the attempt left, from before its verification ran. */
export type JudgedAttempt = AttemptResult & { work: string };

/** The most that fits in a variable, with room to spare. */
const VARIABLE_CHARACTERS = 30_000;

/** Does a step's work once, within its deadline, and judges it. An outside fault is no outcome, so that rejects. */
export async function attemptStep(given: Omit<AnyAttempt, 'values' | 'env'>): Promise<JudgedAttempt> {
  const { context, step, state, sandbox, start } = given;
  const type = stepTypeOf(step);
  const { changes } = step.traits;
  const snapshot = async (): Promise<string> => (changes === 'kept' ? sandbox.snapshot(step.name) : start);
  const tooSlow = (): Error => new StepFailure(`It timed out after ${duration(step.timeoutMs ?? 0)} (\`timeoutMs\`).`);
  const blameDisk = (failure: string): Promise<void> =>
    blameFullDisk([sandbox.workspace, context.runDir], `${failure}\n${result?.output ?? ''}`);
  let result: AttemptResult | undefined;
  let work: string | undefined;
  try {
    const attempted = await withDeadline(
      given.signal,
      step.timeoutMs,
      tooSlow,
      async (signal): Promise<JudgedAttempt> => {
        const attempt = { ...given, values: templateValues(context, state), env: variablesOf(given), signal };
        if (state.answered && changes !== 'none')
          await rm(await resolveInside(sandbox.workspace, NEEDS_HUMAN), { force: true });
        await checkBefore(attempt);
        result = await type.perform(attempt);
        work = await snapshot();
        const refusal = (await guardFrozen(attempt, work)) ?? (await type.guard?.(attempt, work)) ?? null;
        return checkAfter(attempt, { ...(await judge(attempt, result, work, refusal)), work });
      },
    );
    if (attempted.failure !== null) await blameDisk(attempted.failure);
    if (couldMendPreparation(given, attempted)) await tryPreparations(given, attempted.work);
    return attempted;
  } catch (error) {
    // The run's own deadline leaves no time for another attempt.
    given.signal.throwIfAborted();
    if (!(error instanceof StepFailure) || outsideFaultIn(error)) throw error;
    await blameDisk(error.message);
    const { output = '', flags } = result ?? {};
    const final = error instanceof FinalFailure || undefined;
    return { ...failed(error.message), final, output, flags, work: work ?? (await snapshot()) };
  }
}

/** If an outside fault keeps them from being tried, the work lands all the same, and is not paid for again. */
async function tryPreparations(
  { sandbox, log, signal }: Pick<AnyAttempt, 'sandbox' | 'log' | 'signal'>,
  work: string,
): Promise<void> {
  await sandbox.prepareNext(work, log, signal).catch((error: unknown) => {
    const fault = outsideFaultIn(error);
    if (fault === null) throw error;
    log(`${fault.message}\nThe work is kept, and the next step prepares it.\n`);
  });
}

/**
 * Whether to try the preparations on an agent's work before it lands. If the agent has broken one, its next attempt is
 * then told so. Otherwise a later step would fail, and the agent would never hear of it.
 */
function couldMendPreparation(
  { context, step, start }: Pick<AnyAttempt, 'context' | 'step' | 'start'>,
  { work, failure, stop }: JudgedAttempt,
): boolean {
  const wouldLand = work !== start && failure === null && !stop;
  if (!wouldLand || step.prepare.length === 0) return false;
  // Otherwise the next item could not be prepared, and this one would be past undoing.
  if (step.forEach && step.forEach.onItemFailure !== 'fail') return true;
  if (!step.traits.isAgent || step.attempts <= 1) return false;
  // The task may be to take away what a preparation needs, if no later step runs it.
  const { steps } = context.workflow;
  return steps.some(
    (later) =>
      step.prepare.every((name) => later.prepare.includes(name)) && ancestorsOf(later, steps).includes(step.name),
  );
}

/** Applies the guard's refusal, a question for a person, `expectChange` and the step's verification. */
async function judge(
  attempt: AnyAttempt,
  result: AttemptResult,
  work: string,
  refusal: string | null,
): Promise<AttemptResult> {
  const { context, step, start } = attempt;
  // Listing the changed files is a good part of what a step costs, and only a delivery or a question needs them.
  const isWanted =
    step.traits.isAgent ||
    context.workflow.steps.some(({ traits }) => traits.delivers) ||
    existsSync(join(attempt.sandbox.workspace, NEEDS_HUMAN));
  const touched = work === start || !isWanted ? [] : touchedPaths(await listChanges(context.repo, start, work));
  const question = await readQuestion(attempt, work, touched);
  const stop =
    question === null
      ? result.stop
      : { status: 'parked' as const, reason: clip(question || `It wrote ${NEEDS_HUMAN}.`, VARIABLE_CHARACTERS) };
  if (stop?.status === 'parked' && refusal === null) return { ...result, stop, failure: null };

  const unchanged = step.expectChange && work === start ? 'It changed no file, and `expectChange` is set.' : null;
  const failure = refusal ?? result.failure ?? (stop ? null : (unchanged ?? (await runVerification(attempt, result))));
  return { ...result, failure, touched };
}

function variablesOf({ context, step, state }: Pick<AnyAttempt, 'context' | 'step' | 'state'>): Record<string, string> {
  const told = Object.entries({ DRIVE_ANSWER: state.answers.at(-1)?.answer, DRIVE_FEEDBACK: state.feedback });
  const set = told.flatMap(([name, text]) =>
    text ? [[name, clip(text.replaceAll('\0', ''), VARIABLE_CHARACTERS)] as const] : [],
  );
  return { ...resolveVariables(step.env, context.env), ...Object.fromEntries(set) };
}

const MOST_QUESTION_BYTES = 100_000;

/** The question that an attempt has written, or null. */
async function readQuestion(attempt: AnyAttempt, work: string, touched: readonly string[]): Promise<string | null> {
  const { context, step } = attempt;
  if (!touched.includes(NEEDS_HUMAN) && !step.traits.isAgent) return null;
  const lines = await readFile(context.repo, work, NEEDS_HUMAN);
  const committed = lines === 'absent' ? null : typeof lines === 'string' ? '' : lines.join('\n').trim();
  if (touched.includes(NEEDS_HUMAN)) return committed;
  // No commit holds the question of an agent that is read-only, or whose repository ignores the file.
  return step.traits.isAgent && committed === null ? readFromWorkspace(attempt) : null;
}

async function readFromWorkspace({ sandbox }: AnyAttempt): Promise<string | null> {
  const file = await resolveInside(sandbox.workspace, NEEDS_HUMAN)
    .then((path) => open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK))
    .catch(() => null);
  if (file === null) return null;
  try {
    if (!(await file.stat()).isFile()) return '';
    const { buffer, bytesRead } = await file.read(Buffer.alloc(MOST_QUESTION_BYTES));
    return buffer.toString('utf8', 0, bytesRead).trim();
  } finally {
    await file.close();
  }
}
