import { type Command, InvalidArgumentError, Option } from 'commander';
import { unknownName } from '../../system/index.js';
import { type Invocation, type Runner, addOne, count, given } from '../command-line.js';

type Handler<Flags> = (flags: Flags, invocation: Invocation) => Promise<number>;

/** The commands that can show a run as a page. */
const SHOWS_RUN = /^(?:run|resume|answer|cancel|retry|status) /;

const NO_DELIVER = 'keep the work on a local ref: push nothing, and open no pull request';

const MEMORY_ORDERS = [
  ['accept', "Accept an agent's draft, so that later planners are given it."],
  ['reject', 'Drop a draft, and do not take the same one again.'],
  ['forget', "Remove a note, a claim or a run's record. A claim can also be named by its key."],
] as const;

/** Adds `drive` and its commands. None of their code is loaded until one runs. */
export function defineDrive(root: Command, runner: Runner): void {
  const drive = root
    .command('drive')
    .description('Run a workflow of commands and agents, each in a prepared sandbox.')
    .addHelpText(
      'after',
      '\nFILE is a path, or shipped:drive or shipped:cuda-image.\nExit codes: 0 completed, 1 failed, 2 invalid or cannot start, 75 parked, 130 interrupted.',
    );

  /** A command's arguments join its flags, under their names in lower case. */
  function define<Flags>(
    usage: string,
    description: string,
    load: () => Promise<Handler<Flags>>,
    parent = drive,
  ): Command {
    const formats = ['text', 'json', ...(SHOWS_RUN.test(usage) ? ['html'] : [])];
    const command = parent
      .command(usage, { isDefault: usage === 'list' })
      .description(description)
      .option('-C <DIR>', 'the repository (default: here)', given)
      .addOption(new Option('--format <FORMAT>', 'what to print').choices(formats).default('text'));
    return command.action(async () => {
      const named = command.registeredArguments.map((each, i) => [each.name().toLowerCase(), command.args[i]]);
      const empty = named.find(([, value]) => value?.trim() === '');
      if (empty) command.error(`error: ${empty[0]?.toUpperCase()} is empty.`);
      await runner(await load())({ ...command.opts(), ...Object.fromEntries(named) });
    });
  }
  const withChoices = (command: Command): Command =>
    withValues(command.option('--workflow <NAME>', "which of the file's workflows (default: the first)", given));
  const withValues = (command: Command): Command =>
    command
      .option('--var <K=V>', 'a value for {{K}}; repeatable', addVariable)
      .option('--model <[AGENT=]SPEC>', 'the model for all agents, or for one; repeatable', addOne);

  withChoices(
    define(
      'check <FILE>',
      'Report all that would keep a workflow from running.',
      async () => (await import('./check.js')).check,
    ),
  );
  withChoices(define('run <FILE>', 'Start a run from HEAD.', async () => (await import('./run.js')).run))
    .option('--id <ID>', "the run's id; the same id again returns that run, and starts no other", given)
    .option('--dry-run', 'check the file and list its steps')
    .option('--no-deliver', NO_DELIVER);
  withChoices(define('prepare <FILE>', 'Run only the preparations.', async () => (await import('./run.js')).prepare));
  define(
    'resume <RUN>',
    'Go on with an interrupted run. RUN is an id, or "latest".',
    async () => (await import('./run.js')).resume,
  );
  define(
    'answer <RUN> <TEXT>',
    'Answer a parked run, and go on with it.',
    async () => (await import('./run.js')).resume,
  ).option('--question <N>', 'refuse the answer unless the open question has this number', questionNumber);
  define(
    'cancel <RUN> [REASON]',
    'End a run as failed, even one that is running.',
    async () => (await import('./run.js')).cancel,
  );
  define(
    'retry <RUN>',
    'Go on with a failed run. Its finished steps stand.',
    async () => (await import('./run.js')).retry,
  ).option('--from <STEP>', 'also redo this step and those that depend on it', given);
  define(
    'status [RUN]',
    "Show a run's steps, times and logs, or list the runs.",
    async () => (await import('./status.js')).status,
  );
  withValues(
    define(
      'serve',
      'Take tasks over HTTP on loopback, and run them. It needs REVIEW_SWARM_API_TOKEN.',
      async () => (await import('./serve.js')).serve,
    ),
  )
    .option('--port <N>', 'the port; 0 takes any that is free', portNumber, 7433)
    .option(
      '--allow <FILE>',
      'a workflow that tasks may run; repeatable, and the first is the usual one (default: shipped:team)',
      addOne,
    )
    .option('--concurrency <N>', 'how many runs work at once', count, 1)
    .option('--no-deliver', NO_DELIVER);
  const memory = drive.command('memory').description('Show and change what runs remember.');
  define(
    'list',
    'List the runs, claims, notes and drafts. This is the default.',
    async () => (await import('./memory.js')).list,
    memory,
  )
    // A mistyped command would otherwise be reported as an argument of this one.
    .allowExcessArguments()
    .hook('preAction', (list) => {
      const known = memory.commands.map((each) => each.name());
      if (list.args[0] !== undefined) list.error(`error: ${unknownName('command', list.args[0], known)}`);
    });
  for (const [order, description] of MEMORY_ORDERS)
    define(`${order} <ID>`, description, async () => (await import('./memory.js')).change(order), memory);
  withChoices(
    define(
      'export <FILE>',
      'Compile a workflow for GitHub Actions, with one job for each step.',
      async () => (await import('./export.js')).exportFile,
    ),
  )
    .option('--out <FILE>', 'where to write it, or - to print it (default: .github/workflows/NAME.yml)', given)
    .option('--app', 'deliver as a GitHub App')
    .option('--enterprise-server', 'write it for GitHub Enterprise Server')
    .option('--check', 'write nothing, and exit with 1 if the file is missing or differs');
  withChoices(
    define(
      'job <FILE> [STEP]',
      'Run one job of an exported workflow. With no STEP, merge the work of all.',
      async () => (await import('./run.js')).job,
    ),
  )
    .requiredOption('--in <DIR>', "the earlier steps' artifacts, each in a folder of its step's name", given)
    .requiredOption('--out <DIR>', "where to leave this job's artifact", given);
  for (const command of drive.commands.filter((each) => /^(run|resume|answer|retry|serve)$/.test(each.name())))
    command.option('--announce', 'if it parks, open a GitHub issue, and post to SLACK_WEBHOOK_URL if that is set');
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text.trim()) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

function questionNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text.trim()))
    throw new InvalidArgumentError('Give the number that came with the question, such as 1.');
  return Number(text);
}

function addVariable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([A-Za-z_][\w-]*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}
