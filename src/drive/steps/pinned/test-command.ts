// The command of tests that pin behaviour: how a step names it, and how it is run.
import { text } from '../../../config/parsing.js';
import { StepFailure, type TestResult } from '../../../sandbox/index.js';
import { clip, clipStart } from '../../../system/index.js';
import { type Keys, optional, readerOf } from '../../schema/keys.js';
import type { Uses } from '../../schema/uses.js';
import type { CommonStep } from '../../schema/workflow.js';
import type { YamlNode } from '../../schema/yaml-node.js';
import { fillCommand, fillText } from '../../templates/fill-templates.js';
import { findTemplates } from '../../templates/find-templates.js';
import type { StepAttempt } from '../step-type.js';
import { type CommandRun, type VerifyCommand, asWritten, withReporting } from '../verify-commands.js';

const SHOWN_CHARACTERS = 4000;
const MOST_NAMED = 20;
const KNOWN_RUNNERS = 'pytest, unittest, `node --test`, Jest, Vitest, Mocha, `bun test`, `go test` or `cargo test`';

export const oneTemplate = text('one template', (value) =>
  findTemplates(value)[0]?.written === value
    ? null
    : 'Write one template and nothing else, such as {{steps.a.output}}.',
);

export const COMMAND_KEYS = {
  command: optional('The bash command that runs the tests', text('a bash command')),
  commandFrom: optional('In place of `command`: a template whose value is that command', oneTemplate),
} satisfies Keys;

export interface StepWithTests extends CommonStep {
  command: string | undefined;
  commandFrom: string | undefined;
}

export function readTestCommand(at: YamlNode, uses: Uses): Pick<StepWithTests, 'command' | 'commandFrom'> {
  const read = readerOf(at, COMMAND_KEYS);
  const [command, commandFrom] = [read('command'), read('commandFrom')];
  if (at.get('command').present === at.get('commandFrom').present)
    at.report('Give the tests\' command in one of "command" and "commandFrom".');
  if (command !== undefined) uses.commands.push({ at: at.get('command'), command, optional: false });
  uses.texts.push(at.get('commandFrom'));
  return { command, commandFrom };
}

export function testCommandOf({ step, values }: StepAttempt<StepWithTests>): VerifyCommand {
  if (step.command === undefined) return asWritten(fillText(step.commandFrom ?? '', values).trim(), step);
  const { argv, env } = fillCommand(step.command, values);
  return { text: step.command, script: argv.at(-1) ?? '', env, step };
}

export interface TestsRun extends CommandRun {
  /** Their names are masked. */
  passed: Pick<TestResult, 'name' | 'file'>[];
  ms: number;
}

/** Runs the command so that it reports test by test. An exit code alone could not show that a test was left out. */
export async function runTests(attempt: StepAttempt, command: VerifyCommand, limitMs?: number): Promise<TestsRun> {
  const step = { ...command.step, timeoutMs: limitMs ?? command.step.timeoutMs };
  const reporting = await withReporting(attempt, { ...command, step });
  if (reporting === null)
    throw new StepFailure(`\`${command.text}\` starts no test runner that reports test by test. Use ${KNOWN_RUNNERS}.`);
  const began = performance.now();
  const run = await reporting.run();
  const ms = Math.round(performance.now() - began);
  const passed: TestsRun['passed'] = [];
  for (const { name, file, status } of run.tests ?? []) {
    if (status === 'passed') passed.push({ name: await attempt.context.redactor.text(name), file });
  }
  return { ...run, transcript: clipStart(run.transcript, SHOWN_CHARACTERS), passed, ms };
}

/** A service may be the code under test, and one that is running has the files from before a change. */
export function withNewServices<Result>(
  attempt: StepAttempt,
  work: (attempt: StepAttempt) => Promise<Result>,
): Promise<Result> {
  const { sandbox, log } = attempt;
  return sandbox.withServices(log, attempt.signal, ({ signal, reach }) =>
    work({ ...attempt, sandbox: reach(sandbox), signal }),
  );
}

export function isGreen({ code, tests }: TestsRun): boolean {
  return code === 0 && !tests?.some(isRed);
}

function isRed({ status }: TestResult): boolean {
  return status === 'failed' || status === 'unloaded';
}

/** Why a run on the code as it is gives nothing to hold that code to, or null. */
export function whyUnsound(run: TestsRun): string | null {
  if (isGreen(run))
    return run.passed.length > 0 ? null : `The command reported no test that passed.\n${run.transcript}`;
  return `The tests must pass on the code as it is, and they do not.\n${describeFailures(run)}`;
}

/** What each failed test said, since the end of a long output may hold none of that. */
export function describeFailures(run: TestsRun): string {
  const red = (run.tests ?? []).filter(isRed).map(({ name, message }) => `- ${name}: ${clip(message, 500)}`);
  return red.slice(0, MOST_NAMED).join('\n') || run.transcript;
}
