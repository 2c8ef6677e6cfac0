import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { listChanges } from '../../git/list-changes.js';
import { duration } from '../../report/phrases.js';
import { resolveInside } from '../../sandbox/paths.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { resolveVariables } from '../../sandbox/variables.js';
import { withDeadline } from '../../system/with-deadline.js';
import { clip } from '../../system/words.js';
import { touchedPaths } from '../guard/judge-diff.js';
import { NEEDS_HUMAN } from '../guard/scope.js';
import type { ActiveRun } from '../run/run.js';
import { ancestorsOf } from '../workflow/dependencies.js';
import type { TemplateValues } from '../workflow/workflow.js';
import { readQuestion } from './read-question.js';
import { type AttemptResult, type StepAttempt, failed } from './step-kind.js';
import { kindOf } from './step-kinds.js';
import { runVerification } from './verify.js';

/** `work` is the commit of what the attempt left, from before its verification ran. */
export type JudgedAttempt = AttemptResult & { work: string };

/** The most that fits in a variable, with room to spare. */
const VARIABLE_CHARACTERS = 30_000;

/** Does a step's work once, within its deadline, and judges it. */
export async function attemptStep(given: Omit<StepAttempt, 'values' | 'env'>): Promise<JudgedAttempt> {
  const { run, step, state, sandbox, start } = given;
  const kind = await kindOf(step);
  const keepsWork = !kind.changesNothing && !(step.type === 'agent' && step.readOnly);
  const snapshot = async (): Promise<string> => (keepsWork ? sandbox.snapshot(step.name) : start);
  const tooSlow = (): Error => new StepFailure(`It timed out after ${duration(step.timeoutMs ?? 0)} (\`timeoutMs\`).`);
  let performed: AttemptResult | undefined;
  let work: string | undefined;
  try {
    const attempted = await withDeadline(
      given.signal,
      step.timeoutMs,
      tooSlow,
      async (signal): Promise<JudgedAttempt> => {
        const attempt = { ...given, values: valuesOf(run), env: variablesOf(given), signal };
        if (state.answered && !kind.changesNothing)
          await rm(await resolveInside(sandbox.workspace, NEEDS_HUMAN), { force: true });
        performed = await kind.perform(attempt);
        work = await snapshot();
        return { ...(await judge(attempt, performed, work, (await kind.guard?.(attempt, work)) ?? null)), work };
      },
    );
    if (couldMendPreparation(given, attempted)) await sandbox.prepareNext(attempted.work, given.log, given.signal);
    return attempted;
  } catch (error) {
    // The run's own deadline leaves no time for another attempt.
    given.signal.throwIfAborted();
    if (!(error instanceof StepFailure)) throw error;
    const { output = '', flags } = performed ?? {};
    return { ...failed(error.message), output, flags, work: work ?? (await snapshot()) };
  }
}

/** A preparation that an agent has broken would otherwise fail a later step, and the agent would never hear of it. */
function couldMendPreparation(
  { run, step, start }: Pick<StepAttempt, 'run' | 'step' | 'start'>,
  { work, failure, stop }: JudgedAttempt,
): boolean {
  const wouldLand = work !== start && failure === null && !stop;
  if (!wouldLand || step.type !== 'agent' || step.attempts <= 1 || step.prepare.length === 0) return false;
  // The task may be to take away what a preparation needs, if no later step runs it.
  const { steps } = run.workflow;
  return steps.some(
    (later) =>
      step.prepare.every((name) => later.prepare.includes(name)) && ancestorsOf(later, steps).includes(step.name),
  );
}

async function judge(
  attempt: StepAttempt,
  performed: AttemptResult,
  work: string,
  refusal: string | null,
): Promise<AttemptResult> {
  const { run, step, start } = attempt;
  // Listing them is a good part of what a step costs, and only a delivery or a question needs them.
  const isWanted =
    step.type === 'agent' ||
    run.workflow.steps.some(({ type }) => type === 'deliver') ||
    existsSync(join(attempt.sandbox.workspace, NEEDS_HUMAN));
  const touched = work === start || !isWanted ? [] : touchedPaths(await listChanges(run.project.repo, start, work));
  const question = await readQuestion(attempt, work, touched);
  const stop =
    question === null
      ? performed.stop
      : { status: 'parked' as const, reason: clip(question || `It wrote ${NEEDS_HUMAN}.`, VARIABLE_CHARACTERS) };
  if (stop?.status === 'parked' && refusal === null) return { ...performed, stop, failure: null };

  const unchanged = step.expectChange && work === start ? 'It changed no file, and `expectChange` is set.' : null;
  const failure =
    refusal ?? performed.failure ?? (stop ? null : (unchanged ?? (await runVerification(attempt, performed))));
  return { ...performed, failure, touched };
}

function variablesOf({ run, step, state }: Pick<StepAttempt, 'run' | 'step' | 'state'>): Record<string, string> {
  const told = Object.entries({ DRIVE_ANSWER: state.answers.at(-1)?.answer, DRIVE_FEEDBACK: state.feedback });
  const set = told.flatMap(([name, text]) =>
    text ? [[name, clip(text.replaceAll('\0', ''), VARIABLE_CHARACTERS)] as const] : [],
  );
  return { ...resolveVariables(step.env, run.project.env), ...Object.fromEntries(set) };
}

function valuesOf({ workflow, journal }: ActiveRun): TemplateValues {
  const outputs = [...journal.state.steps.values()].map(
    ({ name, output }) => [`steps.${name}.output`, output] as const,
  );
  return new Map([...Object.entries(workflow.vars), ...outputs]);
}
