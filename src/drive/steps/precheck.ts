import { clipStart } from '../../system/index.js';
import type { Baseline, RedCommand } from '../journal/baseline.js';
import type { WorkPackage } from '../journal/entries.js';
import { measureBaseline } from './baseline.js';
import { describeRed, freshAnswer, says } from './red-base.js';
import { type AttemptResult, type StepAttempt, type StepType, failed, succeeded } from './step-type.js';
import { asWritten, laterVerifySteps, runPlainly } from './verify-commands.js';

const SHOWN_CHARACTERS = 4000;

/** Decides, before the work is paid for, whether `verify` could tell the finished work from the base. */
export const precheckStep: StepType = {
  description: 'Fails unless a `done` command fails before the work. Parks on a red base that the work does not mend',
  keys: {},
  read: (_, common) => common,

  traits: () => ({ changes: 'none' }),

  async perform(attempt) {
    const { context, step } = attempt;
    const { package: workPackage } = context.state;
    if (workPackage === null) return refused('There is no work package. Make this step depend on a `gate` step.');
    const given = freshAnswer(attempt.state);
    if (given && step.onFailure && !says(given.answer, 'go on') && !says(given.answer, 'again')) {
      const asked = `The base is red, and the work package does not mend it. ${given.by} answered:\n${given.answer}`;
      return { ...refused(asked), byPerson: true };
    }
    const done = await tryDone(attempt, workPackage);
    if (done.failure !== null || context.state.baseline === null) return done;

    // The base, or something that its tests need, may have been mended while the run waited.
    const hasMoved = context.state.baseline.commit !== context.state.base;
    const isStale = given !== undefined || hasMoved;
    const baseline = isStale ? (await measureBaseline(attempt)).baseline : context.state.baseline;
    if (baseline.red.length === 0 || workPackage.mendsBase) return { ...done, baseline };

    const demanded = baseline.red.find(({ command }) => workPackage.done.includes(command));
    if (demanded) {
      const why = `\`${demanded.command}\` is in "done", and fails at the base whatever this work does. Take it out, or mend the base too and write "mendsBase: true".`;
      return { ...refused(why), ran: done.ran };
    }
    const wasShown = baseline.red.every((red) => isShownIn(given?.question ?? '', red, hasMoved));
    const acceptedBy = given && wasShown && says(given.answer, 'go on') ? given.by : baseline.acceptedBy;
    if (acceptedBy !== null) return { ...done, baseline: { ...baseline, acceptedBy } };
    return { ...done, stop: { status: 'parked', reason: question(baseline, workPackage, step.onFailure?.backTo) } };
  },
};

/** A base that has moved may fail in further tests, which the person who said "go on" has not seen. */
function isShownIn(asked: string, red: RedCommand, hasMoved: boolean): boolean {
  if (!asked.includes(`\`${red.command}\``)) return false;
  if (!hasMoved || red.tests === null) return true;
  // Of many failures, a question names only the first.
  return (
    asked.includes(describeRed({ ...red, transcript: '' })) || red.tests.failed.every((name) => asked.includes(name))
  );
}

function refused(why: string): AttemptResult {
  return { ...failed(why), final: true };
}

/** Runs the `done` commands as `verify` will, until one fails. */
async function tryDone(attempt: StepAttempt, { done }: WorkPackage): Promise<AttemptResult> {
  const [place = attempt.step] = laterVerifySteps(attempt);
  const passed: string[] = [];
  for (const [i, text] of done.entries()) {
    const { code, transcript } = await runPlainly(attempt, asWritten(text, place));
    const shown = clipStart(transcript, SHOWN_CHARACTERS);
    if (code !== 0) {
      const ran = { code, command: done.slice(0, i + 1).join('\n') };
      return { ...succeeded(`This "done" command fails before the work, as one must:\n${shown}`), ran };
    }
    passed.push(shown);
  }
  const refusal = refused(
    [
      'Every "done" command passes before any work, so none would show that the work was done. ' +
        'Write the package again with one that fails now. If the work is done already, choose other work or none.',
      ...passed,
    ].join('\n\n'),
  );
  return { ...refusal, ran: { code: 0, command: done.join('\n') } };
}

function question({ red }: Baseline, { title }: WorkPackage, planner: string | undefined): string {
  const later = red.every(({ tests }) => tests)
    ? 'The tests that fail now are then not held against the work.'
    : 'These failures cannot be compared test by test, so you will be asked again about the finished work.';
  const choices = [
    'Mend the base, and answer "again" to have it tested again.',
    `Answer "go on" to build on it as it is. ${later}`,
    ...(planner ? [`Any other answer, such as "Mend the tests first", goes to the step ${planner}.`] : []),
  ];
  return [
    `The base is red, and the work package "${title}" does not mend it.`,
    ...red.map(describeRed),
    choices.map((choice) => `- ${choice}`).join('\n'),
  ].join('\n\n');
}
