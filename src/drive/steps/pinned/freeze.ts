import { SUBMODULE, SYMLINK, readTree } from '../../../git/index.js';
import { UserError, plural, withCommas } from '../../../system/index.js';
import { fillPaths, isUnder } from '../../guard/scope.js';
import type { Frozen } from '../../journal/frozen.js';
import { ancestorsOf } from '../../schema/dependencies.js';
import { type Keys, several } from '../../schema/keys.js';
import { readPaths, variablePath } from '../../schema/path-keys.js';
import { type StepAttempt, type StepType, failed, succeeded } from '../step-type.js';
import {
  COMMAND_KEYS,
  type StepWithTests,
  readTestCommand,
  runTests,
  testCommandOf,
  whyUnsound,
} from './test-command.js';

export const MOST_FROZEN_TESTS = 10_000;

interface FreezeStep extends StepWithTests {
  paths: string[];
}

const KEYS = {
  paths: { ...several('The files and folders of the tests', variablePath), required: true },
  ...COMMAND_KEYS,
} satisfies Keys;

/** Puts the tests, their command and the names of those that pass into the journal, where no step can change them. */
export const freezeStep: StepType<FreezeStep> = {
  description: 'Fixes a set of tests and their command. Every later change must leave them alone, and pass them',
  keys: KEYS,

  read(at, common, { uses }) {
    if (common.forEach) at.get('forEach').report('A `freeze` step fixes one command. Write a step for each.');
    return { ...common, ...readTestCommand(at, uses), paths: readPaths(at.get('paths'), uses) };
  },

  traits: () => ({ changes: 'none', freezes: true }),

  async preflight(step, { workflow: { steps, vars } }) {
    const paths = fillPaths(step.paths, vars);
    for (const later of steps.filter((each) => ancestorsOf(each, steps).includes(step.name))) {
      const scope = fillPaths(later.traits.scope ?? [], vars);
      if (scope.length === 0 || !scope.every((path) => isUnder(path, paths))) continue;
      throw new UserError(
        `The step ${later.name} may change only ${scope.join(', ')}, which the step ${step.name} freezes. Keep the tests in a folder of their own.`,
      );
    }
  },

  async perform(attempt) {
    // A later round cannot freeze them anew.
    const earlier = attempt.context.state.frozen.find(({ step }) => step === attempt.step.name);
    const frozen = earlier ?? (await freeze(attempt));
    if (typeof frozen === 'string') return { ...failed(frozen), final: true };
    const { passed, paths, command } = frozen;
    const said = `Frozen: ${paths.join(', ')}, and ${plural(passed.length, 'test')} of \`${command.text}\`.`;
    attempt.log(`${said}\n`);
    return { ...succeeded(said), ...(!earlier && { frozen }) };
  },
};

/** What to hold later steps to, or why that cannot be done. */
async function freeze(attempt: StepAttempt<FreezeStep>): Promise<Frozen | string> {
  const { context, step, start } = attempt;
  const paths = fillPaths(step.paths, context.workflow.vars);
  const entries = [...(await readTree(context.repo, start))].filter(([path]) => isUnder(path, paths));
  const empty = paths.find((each) => !entries.some(([path]) => isUnder(path, [each])));
  if (empty !== undefined) return `${empty} holds no file to freeze. Files that git ignores do not count.`;
  const [link] = entries.find(([, { mode }]) => mode === SYMLINK || mode === SUBMODULE) ?? [];
  if (link !== undefined) return `${link} is a link or a submodule, so what it holds cannot be frozen. Make it a file.`;

  const command = testCommandOf(attempt);
  const { text, script, env } = command;
  const stored = [text, ...Object.values(env)].join('\n');
  if ((await context.redactor.text(stored)) !== stored)
    return "The tests' command holds a secret, and would be stored. Pass the secret in `env`.";
  const run = await runTests(attempt, command);
  const { passed } = run;
  const unsound = whyUnsound(run);
  if (unsound !== null) return unsound;
  if (passed.length > MOST_FROZEN_TESTS)
    return `The command runs ${plural(passed.length, 'test')}, and at most ${withCommas(MOST_FROZEN_TESTS)} can be frozen. Have it run fewer.`;
  // Go names a test's folder, and not its file.
  const isFrozen = (file: string): boolean => isUnder(file, paths) || paths.some((path) => isUnder(path, [file]));
  if (!passed.some(({ file }) => !file || isFrozen(file))) return `\`${text}\` runs no test in ${paths.join(', ')}.`;

  const files = Object.fromEntries(entries.map(([path, { oid }]) => [path, oid]));
  const limitMs = step.timeoutMs ?? 10 * run.ms + 60_000;
  return { step: step.name, base: context.state.base, paths, files, command: { text, script, env }, limitMs, passed };
}
