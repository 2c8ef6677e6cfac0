// Which commands a `verify` step runs, and how one of them is run. `baseline` and `precheck` run them the same way.
import { loadSettings } from '../../config/index.js';
import type { Repository } from '../../git/index.js';
import { duration } from '../../report/index.js';
import {
  type Log,
  type Shell,
  type TestResult,
  bashCommand,
  findProjects,
  openTestSuite,
  resolveVariables,
} from '../../sandbox/index.js';
import { clipStart, withDeadline } from '../../system/index.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { CommonStep } from '../schema/workflow.js';
import { fillCommand } from '../templates/fill-templates.js';
import { findTemplates } from '../templates/find-templates.js';
import type { StepAttempt } from './step-type.js';

/** For each command of a step that has no `timeoutMs`. */
export const COMMAND_TIMEOUT_MS = 30 * 60_000;
const SHOWN_CHARACTERS = 20_000;

export interface VerifyStep extends CommonStep {
  /** Null for the repository's own test commands. */
  commands: string[] | null;
}

export interface VerifyCommand {
  text: string;
  script: string;
  /** Carries the values of its templates. */
  env: Record<string, string>;
  /** The step whose folder, variables, network and time limit it has. */
  step: CommonStep;
}

export interface CommandRun {
  /** Null if it was ended, as at its time limit. */
  code: number | null;
  isTimedOut: boolean;
  /** The command, the end of what it printed, and how it ended. */
  transcript: string;
  /** Null unless it was asked to report test by test, and did. */
  tests: TestResult[] | null;
}

/** A command that is not the workflow's own, and so has no templates. */
export function asWritten(text: string, step: CommonStep): VerifyCommand {
  return { text, script: text, env: {}, step };
}

/**
 * The step's `commands`, else the config's `verify`, else the usual test command, with a `note` that says which that is.
 * The last two are read from the base, where no agent can change them.
 */
export async function chooseCommands(
  { context: { repo, state, workflow }, values }: StepAttempt,
  step: VerifyStep,
): Promise<{ commands: VerifyCommand[]; note: string | null }> {
  if (step.commands !== null) {
    const commands = step.commands.map((text) => {
      const { argv, env } = fillCommand(text, values);
      return { text, script: argv.at(-1) ?? '', env, step };
    });
    return { commands, note: null };
  }
  const configured = await configuredCommands(repo, state.base);
  if (configured.length > 0) {
    // Without this, `npm test | tee log` would pass whatever the tests do.
    const commands = configured.map((text) => ({ ...asWritten(text, step), script: `set -o pipefail; ${text}` }));
    return { commands, note: null };
  }

  const prepared = workflow.prepare.filter(({ name }) => step.prepare.includes(name));
  const projects = await findProjects(repo, state.base, prepared.some(({ usual }) => usual) ? null : prepared);
  const [chosen, ...others] = projects.flatMap(({ check }) => check ?? []);
  if (chosen === undefined)
    return { commands: [], note: 'The repository has no known test command. Set `verify` in its config.' };
  const left = others.map((command) => `\`${command}\``).join(' or ');
  const why = left && `, and not ${left}, because its project has the most test files`;
  return {
    commands: [asWritten(chosen, step)],
    note: `The test command is \`${chosen}\`${why}. \`verify\` in the config sets others.`,
  };
}

/** For `init` to write down: the config's `verify`, else the test command of every project. */
export async function findVerifyCommands(repo: Repository, base: string): Promise<string[]> {
  const configured = await configuredCommands(repo, base);
  return configured.length > 0 ? configured : (await findProjects(repo, base, [])).flatMap(({ check }) => check ?? []);
}

async function configuredCommands(repo: Repository, base: string): Promise<string[]> {
  return (await loadSettings({ repo, baseTip: base, head: base })).config.verify;
}

/** The `verify` steps that depend on the attempt's step, less their commands that need what a step has yet to print. */
export function laterVerifySteps({ context: { workflow }, step }: StepAttempt): VerifyStep[] {
  const isKnown = (text: string): boolean =>
    findTemplates(text).every(({ name }) => name === 'run.id' || Object.hasOwn(workflow.vars, name));
  return workflow.steps
    .filter((other) => other.traits.judges === 'tests' && ancestorsOf(other, workflow.steps).includes(step.name))
    .map((other: CommonStep & Partial<VerifyStep>) => ({
      ...other,
      commands: other.commands?.filter(isKnown) ?? null,
    }));
}

/** Runs a command just as a `deterministic` step would. */
export function runPlainly(attempt: StepAttempt, command: VerifyCommand): Promise<CommandRun> {
  return withinLimit(attempt, command, async (shell, options) => {
    const { code } = await shell.exec(bashCommand(command.script), { ...options, cwd: command.step.cwd });
    return { code, tests: null };
  });
}

export interface ReportingCommand {
  /** Whether a failing test keeps nothing else in the command from running. */
  hidesNothing: boolean;
  run(): Promise<CommandRun>;
}

/** A way to run a command so that it reports test by test. Null if it starts no test runner that is known. */
export async function withReporting(attempt: StepAttempt, command: VerifyCommand): Promise<ReportingCommand | null> {
  const { cwd } = command.step;
  // The runners are looked for from the repository's root.
  const test = cwd === '.' ? command.script : `cd './${cwd.replaceAll("'", `'\\''`)}' || exit\n${command.script}`;
  const suite = await openTestSuite(attempt.context.repo, attempt.start, { test, only: null });
  if (suite.runners === 0) return null;
  return {
    hidesNothing: suite.runners === 1 && suite.endsWithRunner,
    run: () => withinLimit(attempt, command, (shell, options) => suite.run(shell, test, { ...options, again: true })),
  };
}

async function withinLimit(
  attempt: StepAttempt,
  { text, env: filled, step }: VerifyCommand,
  run: (shell: Shell, options: { log: Log; signal: AbortSignal }) => Promise<Pick<CommandRun, 'code' | 'tests'>>,
): Promise<CommandRun> {
  const { context, sandbox } = attempt;
  const env = { ...attempt.env, ...resolveVariables(step.env, context.env), ...filled };
  const network = step.network && attempt.step.network;
  const shell: Shell = { ...sandbox, exec: (argv, options) => sandbox.exec(argv, { ...options, env, network }) };
  let printed = '';
  const log = (more: string): void => {
    attempt.log(more);
    printed = clipStart(printed + more, SHOWN_CHARACTERS);
  };
  const limit = step.timeoutMs ?? COMMAND_TIMEOUT_MS;
  const late = new Error(
    `It was ended at its time limit, ${duration(limit)}. To allow more, set \`timeoutMs\` on the step ${step.name}.`,
  );
  attempt.log(`$ ${text}\n`);
  const ended = await withDeadline(
    attempt.signal,
    limit,
    () => late,
    (signal) => run(shell, { log, signal }),
  ).catch((error: unknown) => (error === late ? null : Promise.reject(error)));
  const ending = ended ? `[exit code ${ended.code}]` : `[${late.message}]`;
  return {
    code: ended?.code ?? null,
    tests: ended?.tests ?? null,
    isTimedOut: ended === null,
    transcript: [`$ ${text}`, printed.trimEnd(), ending].filter(Boolean).join('\n'),
  };
}
