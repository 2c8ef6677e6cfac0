import { flag } from '../../config/parsing.js';
import { treeId } from '../../git/index.js';
import { clipStart, shortSha } from '../../system/index.js';
import type { Baseline, RedCommand } from '../journal/baseline.js';
import { type Keys, defaulted } from '../schema/keys.js';
import type { CommonStep } from '../schema/workflow.js';
import { commandId, describeRed, tally } from './red-base.js';
import { type AttemptResult, type StepAttempt, type StepType, failed, succeeded } from './step-type.js';
import { type VerifyCommand, chooseCommands, laterVerifySteps, runPlainly, withReporting } from './verify-commands.js';

const KEPT_CHARACTERS = 4000;

interface BaselineStep extends CommonStep {
  acceptRed: boolean;
}

const KEYS = {
  acceptRed: defaulted('With `true`, tests that fail at the base are not held against the work', flag, false),
} satisfies Keys;

/** It completes on a red base too, so that a planner can be told. `precheck` decides whether the run goes on. */
export const baselineStep: StepType<BaselineStep> = {
  description: 'Runs the commands of the later `verify` steps at the base. Its output says which fail',
  keys: KEYS,
  read: (at, common) => ({ ...common, acceptRed: KEYS.acceptRed.read(at.get('acceptRed')) }),

  traits: () => ({ changes: 'none' }),

  async perform(attempt) {
    const { repo, state } = attempt.context;
    if ((await treeId(repo, attempt.start)) !== (await treeId(repo, state.base))) {
      const why = 'An earlier step has changed files, so this is not the base. Put the baseline before that step.';
      return { ...failed(why), final: true };
    }
    const { baseline, summary, ran } = await measureBaseline(attempt);
    const acceptedBy = attempt.step.acceptRed ? 'The workflow' : null;
    return { ...succeeded(summary), baseline: { ...baseline, acceptedBy }, ran };
  },
};

interface Measured extends Pick<AttemptResult, 'ran'> {
  baseline: Baseline;
  summary: string;
}

/** Runs the commands in the attempt's sandbox, and logs the summary's first line. */
export async function measureBaseline(attempt: StepAttempt): Promise<Measured> {
  const { context, step, log } = attempt;
  const later = laterVerifySteps(attempt);
  const chosen = await Promise.all(
    (later.length > 0 ? later : [{ ...step, commands: null }]).map((each) => chooseCommands(attempt, each)),
  );
  const notes = [...new Set(chosen.flatMap(({ note }) => note ?? []))];
  for (const note of notes) context.notify(note);

  const commands = new Map(chosen.flatMap((each) => each.commands).map((command) => [commandId(command), command]));
  const baseline: Baseline = { commit: context.state.base, red: [], flaky: [], acceptedBy: null };
  const said: string[] = [];
  let code: number | null = 0;
  for (const [id, command] of commands) {
    const outcome = await measure(attempt, command);
    if (outcome === 'passes') said.push(`\`${command.text}\` passes.`);
    else if (outcome === 'flaky') {
      baseline.flaky.push(id);
      said.push(`\`${command.text}\` is flaky: it failed, and passed when it was run again.`);
    } else {
      baseline.red.push(outcome.red);
      said.push(describeRed(outcome.red));
      if (code === 0) code = outcome.code;
    }
  }
  const colour = baseline.red.length > 0 ? 'is red' : commands.size > 0 ? 'is green' : 'was not tested';
  const verdict = `The base, ${shortSha(baseline.commit)}, ${colour}.`;
  log(`${verdict}\n`);
  const command = [...commands.values()].map(({ text }) => text).join('\n');
  return { baseline, summary: [verdict, ...notes, ...said].join('\n\n'), ran: command ? { code, command } : undefined };
}

/** A command that fails gets one more run, which also finds out which of its tests fail. */
async function measure(
  attempt: StepAttempt,
  command: VerifyCommand,
): Promise<'passes' | 'flaky' | { red: RedCommand; code: number | null }> {
  const { redactor } = attempt.context;
  let run = await runPlainly(attempt, command);
  if (run.code === 0) return 'passes';
  if (!run.isTimedOut) {
    attempt.log('That failed. It gets one more run, in case it is flaky.\n');
    const reported = await (await withReporting(attempt, command))?.run();
    // Reporting sets CI, which some tests go by. Only a plain run shows that `verify` can pass.
    run = reported && reported.code !== 0 ? reported : await runPlainly(attempt, command);
    if (run.code === 0) return 'flaky';
  }
  const red = {
    id: commandId(command),
    command: await redactor.text(command.text),
    transcript: clipStart(await redactor.text(run.transcript), KEPT_CHARACTERS),
    tests: await tally(run, redactor),
  };
  return { red, code: run.code };
}
