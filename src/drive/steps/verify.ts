import { posix } from 'node:path';
import * as z from 'zod/mini';
import { loadSettings } from '../../config/index.js';
import { text } from '../../config/parsing.js';
import { type Repository, readFile } from '../../git/index.js';
import { type Preparation, findProjects } from '../../sandbox/index.js';
import { clipStart } from '../../system/index.js';
import type { Keys } from '../schema/keys.js';
import type { CommonStep } from '../schema/workflow.js';
import { fillCommand } from '../templates/fill-templates.js';
import { type AttemptResult, type StepAttempt, type StepType, failed, succeeded } from './step-type.js';

const SHOWN_CHARACTERS = 20_000;

interface VerifyStep extends CommonStep {
  /** Null for the repository's own test commands. */
  commands: string[] | null;
}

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
  const { context, step, start, values, log } = attempt;
  const { repo, state, workflow } = context;
  const prepared = workflow.prepare.filter(({ name }) => step.prepare.includes(name));
  const own =
    step.commands?.map((text) => ({ text, ...fillCommand(text, values) })) ??
    (await findVerifyCommands(repo, state.base, prepared.some(({ usual }) => usual) ? null : prepared)).map(asWritten);
  // Otherwise a builder that may edit package.json would choose its own test.
  const replaced = own.some(({ text }) => /\b((p?npm|yarn) (run )?|bun run )test(\s|$)/.test(text))
    ? await replacedTestScript(repo, posix.join(step.cwd, 'package.json'), state.base, start)
    : [];
  const done = (state.package?.done ?? []).filter((text) => !own.some((each) => each.text === text));
  const commands = [...own, ...[...replaced, ...done].map(asWritten)];
  if (commands.length === 0) {
    return {
      ...failed('There is nothing to verify with. Give the step `commands`, or the config `verify`.'),
      final: true,
    };
  }
  if (own.length === 0) {
    log(
      'The repository has no known test command, so only the definition of done is run. Set `verify` in its config.\n',
    );
  }
  const result = await runInOrder(commands, attempt);
  return { ...result, ran: { code: result.code, command: commands.map(({ text }) => text).join('\n') } };
}

interface VerifyCommand {
  text: string;
  argv: string[];
  env: Record<string, string>;
}

/** A command that is not the workflow's own, and so has no templates. */
function asWritten(text: string): VerifyCommand {
  return { text, argv: ['bash', '--norc', '-o', 'pipefail', '-c', '--', text], env: {} };
}

/** Stops at the first that fails. */
async function runInOrder(
  commands: readonly VerifyCommand[],
  { step, sandbox, env, log, signal }: StepAttempt,
): Promise<AttemptResult> {
  const transcript: string[] = [];
  for (const { text, argv, env: filled } of commands) {
    let printed = '';
    const keep = (more: string): void => {
      log(more);
      printed = clipStart(printed + more, SHOWN_CHARACTERS);
    };
    log(`$ ${text}\n`);
    const { code } = await sandbox.exec(argv, {
      cwd: step.cwd,
      env: { ...env, ...filled },
      network: step.network,
      log: keep,
      signal,
    });
    transcript.push([`$ ${text}`, printed.trimEnd(), `[exit code ${code}]`].filter(Boolean).join('\n'));
    if (code !== 0)
      return { ...failed(`Verification failed:\n${transcript.at(-1)}`), code, output: transcript.join('\n\n') };
  }
  return succeeded(transcript.join('\n\n'));
}

/**
 * The config's `verify`, else the usual test commands. Both are read from the base, where no agent can change them.
 * `own` are the preparations that have run, or null after the usual install.
 */
export async function findVerifyCommands(
  repo: Repository,
  base: string,
  own: readonly Preparation[] | null = [],
): Promise<string[]> {
  const { config } = await loadSettings({ repo, baseTip: base, head: base });
  return config.verify.length > 0
    ? config.verify
    : (await findProjects(repo, base, own)).flatMap(({ check }) => check ?? []);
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
