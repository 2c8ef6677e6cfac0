import { posix } from 'node:path';
import * as z from 'zod/mini';
import { text } from '../../config/parsing.js';
import { type Repository, readFile } from '../../git/index.js';
import { clipStart } from '../../system/index.js';
import type { Keys } from '../schema/keys.js';
import { frozenBefore, runFrozen } from './pinned/hold-frozen.js';
import { type Comparison, commandId, compareFailures, freshAnswer, says, tally } from './red-base.js';
import { type AttemptResult, type StepAttempt, type StepType, failed, succeeded } from './step-type.js';
import {
  type CommandRun,
  type VerifyCommand,
  type VerifyStep,
  asWritten,
  chooseCommands,
  runPlainly,
  withReporting,
} from './verify-commands.js';

const ASKED_CHARACTERS = 4000;
const RUNS_TEST_SCRIPT = /\b((p?npm|yarn) (run )?|bun run )test(\s|$)/;

const KEYS = {
  commands: {
    description: 'Bash commands that must all pass',
    holds: text('a bash command'),
    list: true,
    unset: "the config's `verify`, else the usual test command",
  },
} satisfies Keys;

/** Runs the repository's verify commands, and the work package's definition of done. Its output is theirs, verbatim. */
export const verifyStep: StepType<VerifyStep> = {
  description: "Runs the repository's tests. With nothing to run it fails",
  keys: KEYS,

  read(at, common, { uses }) {
    const commands = at
      .get('commands')
      .items()
      .flatMap((item) => {
        const command = item.required(KEYS.commands.holds);
        if (command !== undefined) uses.commands.push({ at: item, command, optional: false });
        return command ?? [];
      });
    return { ...common, commands: at.get('commands').present ? commands : null };
  },

  traits: () => ({ changes: 'none', judges: 'tests' }),

  async preflight({ name }, { workflow, notify }) {
    if (workflow.sandbox.workspace !== 'shared' || !workflow.steps.some(({ traits }) => traits.isAgent)) return;
    notify(
      `The step ${name} shares its workspace with agents, so it also sees the ignored files that they leave, which are not delivered. Set \`sandbox.workspace: per-step\`.`,
    );
  },

  perform,
};

async function perform(attempt: StepAttempt<VerifyStep>): Promise<AttemptResult> {
  const { context, step, start, log } = attempt;
  const { repo, state } = context;
  const { commands: own, note } = await chooseCommands(attempt, step);
  // Otherwise a builder that may edit package.json would choose its own test.
  const replaced = own.some(({ text }) => RUNS_TEST_SCRIPT.test(text))
    ? await replacedTestScript(repo, posix.join(step.cwd, 'package.json'), state.base, start)
    : [];
  const done = (state.package?.done ?? []).filter((text) => !own.some((each) => each.text === text));
  const commands = [...own, ...[...replaced, ...done].map((text) => asWritten(text, step))];
  const frozen = frozenBefore(attempt).map(({ command }) => command);
  if (commands.length + frozen.length === 0) {
    return {
      ...failed('There is nothing to verify with. Give the step `commands`, or the config `verify`.'),
      final: true,
    };
  }
  if (note !== null) log(`${note}\n`);

  const shown = note === null ? [] : [note];
  const excused: Excused[] = [];
  const ran = (code: number | null): AttemptResult['ran'] => ({
    code,
    command: [...frozen, ...commands].map(({ text }) => text).join('\n'),
  });
  const held = await runFrozen(attempt, start);
  if (held.problem !== null) return { ...failed(`Verification failed: ${held.problem}`), ran: ran(1) };
  shown.push(...held.shown);
  for (const command of commands) {
    // The base's test script is what `npm test` ran at the base.
    const atBase = replaced.includes(command.text) ? own.find(({ text }) => RUNS_TEST_SCRIPT.test(text)) : command;
    const { code, transcript, comparison } = await runAgainstBase(attempt, command, commandId(atBase ?? command));
    shown.push(transcript);
    if (code === 0) continue;
    if (comparison === null || comparison.kind === 'new') {
      const failure = ['Verification failed:', comparison?.why, transcript].filter(Boolean).join('\n');
      return { ...failed(failure), code, output: shown.join('\n\n'), ran: ran(code) };
    }
    excused.push({ ...comparison, command: await context.redactor.text(command.text), code, transcript });
  }
  return { ...conclude(attempt, shown, excused), ran: ran(excused.at(-1)?.code ?? 0) };
}

/** A command that fails, as it did at the base, and shows no new failure. */
interface Excused extends Comparison {
  command: string;
  code: number | null;
  transcript: string;
}

/** `comparison` is null unless the command fails, and a person or the workflow has accepted that it fails at the base. */
async function runAgainstBase(
  attempt: StepAttempt,
  command: VerifyCommand,
  id: string,
): Promise<CommandRun & { comparison: Comparison | null }> {
  const { state, redactor } = attempt.context;
  const { baseline, package: workPackage } = state;
  const mustPass = !baseline?.acceptedBy || workPackage?.mendsBase || workPackage?.done.includes(command.text);
  const red = mustPass ? undefined : baseline.red.find((each) => each.id === id);
  const reporting = red?.tests ? await withReporting(attempt, command) : null;
  let run = await (reporting?.run() ?? runPlainly(attempt, command));
  if (run.code !== 0 && !run.isTimedOut && baseline?.flaky.includes(id)) {
    attempt.log('That failed. It was flaky at the base, so it gets one more run.\n');
    run = await runPlainly(attempt, command);
  }
  if (run.code === 0 || !red) return { ...run, comparison: null };
  const limits = { hidesNothing: reporting?.hidesNothing ?? false, hasBaseMoved: baseline?.commit !== state.base };
  return { ...run, comparison: compareFailures(reporting && red.tests, await tally(run, redactor), limits) };
}

/** A failure that may or may not be the work's is for a person to judge: it neither passes nor costs a round. */
function conclude({ context, step, state, log }: StepAttempt, shown: string[], excused: Excused[]): AttemptResult {
  const unsure = excused.filter(({ kind }) => kind === 'unsure');
  const doubt = ({ command, why }: Excused): string =>
    `\`${command}\` fails, as it did at the base, and a new failure cannot be ruled out. ${why}`;
  const fresh = freshAnswer(state);
  const given = unsure.every((each) => fresh?.question.includes(doubt(each))) ? fresh : undefined;
  const output = shown.join('\n\n');

  if (unsure.length > 0 && !(given && says(given.answer, 'go on'))) {
    const evidence = unsure.map((each) => `${doubt(each)}\n${clipStart(each.transcript, ASKED_CHARACTERS)}`);
    if (given && !says(given.answer, 'again')) {
      const request = [...evidence, `${given.by} answered:\n${given.answer}`].join('\n\n');
      return { ...failed(request), output, final: true, byPerson: true };
    }
    const otherwise = step.onFailure ? `goes to the step ${step.onFailure.backTo}` : 'fails the step';
    const how = `Nothing else fails. Answer "go on" to accept the work, which the pull request will say, or "again" to run the commands again. Any other answer ${otherwise}.`;
    return { ...succeeded(output), stop: { status: 'parked', reason: [...evidence, how].join('\n\n') } };
  }
  // These come last, because a pull request that is too long keeps the end of the output.
  const caveats = excused.map((each) =>
    each.kind === 'known'
      ? `\`${each.command}\` fails. ${each.why} ${context.state.baseline?.acceptedBy} chose to build on that base.`
      : `NOT VERIFIED: ${doubt(each)} ${given?.by} accepted the work all the same.`,
  );
  for (const caveat of caveats) log(`${caveat}\n`);
  return succeeded([...shown, ...caveats].join('\n\n'));
}

const manifest = z.object({ scripts: z.object({ test: z.string() }) });

/** If the work changes what `npm test` runs, the command that runs what it ran at the base. */
async function replacedTestScript(repo: Repository, path: string, base: string, work: string): Promise<string[]> {
  const [before, after] = await Promise.all([testScript(repo, base, path), testScript(repo, work, path)]);
  // npm's own placeholder always fails.
  if (before === null || before === after || before.startsWith('echo "Error')) return [];
  return [`export PATH="$PWD/node_modules/.bin:$PATH"; ${before}`];
}

async function testScript(repo: Repository, commit: string, path: string): Promise<string | null> {
  const lines = await readFile(repo, commit, path);
  try {
    return typeof lines === 'string' ? null : manifest.parse(JSON.parse(lines.join('\n'))).scripts.test;
  } catch {
    return null;
  }
}
