import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Argument, Command, CommanderError, Option } from 'commander';
import { EFFORTS, KEYED_SPEC_FORMS, MODEL_SPEC_FORMS } from '../models/index.js';
import { formats, plainText } from '../report/index.js';
import { exitCodes } from '../review/index.js';
import { Interrupted, UserError, messageOf, packagePath, packageVersion } from '../system/index.js';
import { type AggregateFlags, aggregate } from './aggregate.js';
import { type Invocation, type Runner, addNames, addOne, count, given } from './command-line.js';
import { describeError } from './describe-error.js';
import { defineDrive } from './drive/define-drive.js';
import type { InitFlags } from './init/init.js';
import type { LearnFlags } from './learn/learn.js';
import { type LensFlags, lens } from './lens.js';
import type { McpFlags } from './mcp/tool.js';
import { type ReplayFlags, replay } from './replay.js';

const INTERRUPTED = 130;

type Process = Omit<Invocation, 'cwd'>;

/** Parses the arguments, runs the command, and turns whatever happens into an exit code. */
export async function runCli(args: readonly string[], process: Process): Promise<number> {
  let code: number = exitCodes.error;
  const runner: Runner = (command) => async (flags) => {
    code = await command(flags, { ...process, cwd: resolve(process.startDir, flags.C ?? '') });
  };
  try {
    await program(process, runner).parseAsync(args, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : exitCodes.error;
    const reason: unknown = process.signal.aborted ? process.signal.reason : error;
    process.stderr.write(`review-swarm: ${await describeError(reason, process.env)}\n`);
    return reason instanceof Interrupted ? INTERRUPTED : exitCodes.error;
  }
}

/** The manual's tables of commands and flags are generated from this. */
export function program({ stdout, stderr }: Process, runner: Runner): Command {
  const root = new Command('review-swarm')
    .description('A pull-request gate whose evidence is checked by code.')
    .version(packageVersion())
    .exitOverride()
    .showHelpAfterError('Add --help to see what is accepted.')
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: (text, write) => write(`review-swarm: ${plainText(text.replace(/^error: /, ''))}`),
    });

  root
    .command('lens')
    .description('Review a pull request, a range of commits, or the work in progress.')
    .addOption(
      new Option('--pr <N|URL>', 'a pull request: open, merged or closed, from a fork or not').conflicts([
        'head',
        'staged',
      ]),
    )
    .option('--repo <OWNER/NAME>', "the pull request's repository (default: origin)")
    .option(
      '--base <REF>',
      "what to compare with (default: the remote's default branch, else the local one; with --staged, HEAD)",
      given,
    )
    .option('--head <REF>', 'the commit to review (default: this branch and its uncommitted work)', given)
    .addOption(new Option('--staged', 'review only what is staged').conflicts('head'))
    .addOption(
      new Option('--message <FILE>', 'the message of the commit about to be made, as a commit-msg hook gets it')
        .argParser(given)
        .conflicts(['pr', 'head']),
    )
    .option('-C <DIR>', 'the repository (default: here)', given)
    .option('--lens <a,b>', "the lenses to run (default: the config's); FILE.md tries a lens file", addNames)
    .option(
      '--model <[LENS=]SPEC>',
      `the model for all lenses, or for one; repeatable; one of ${MODEL_SPEC_FORMS.join(', ')}`,
      addOne,
    )
    .addOption(new Option('--effort <LEVEL>', "how hard the models think (default: the config's)").choices(EFFORTS))
    .option('--config <FILE>', "a config to use in place of the base branch's", given)
    .option('--partial', 'leave out a lens that needs a model and has none, where that would be an error')
    .option('--prove', "run the change's tests in a sandbox, and have models reproduce their blockers")
    .option('--import <FILE>', "a linter's SARIF or rdjson, to keep what lies on changed lines; repeatable", addOne)
    .option('--no-cache', 'ask the models even if a result for the same input is stored')
    .addOption(
      new Option(
        '--dry-run',
        'show the files, groups, models and estimated tokens, as text or JSON, and ask no model',
      ).conflicts(['post', 'out']),
    )
    .addOption(new Option('--format <FORMAT>', 'what to print').choices(Object.keys(formats)).default('text'))
    .option('--out <DIR>', 'also write each transcript, report.json and report.html there', given)
    .addOption(
      new Option('--fail-on <SEVERITY>', 'the mildest finding that makes the exit code 1 (default: blocker)').choices([
        'blocker',
        'concern',
      ]),
    )
    .option('--post', 'post the comments, and the status review-swarm/local, on the pull request')
    .addHelpText('after', '\nExit codes: 0 passed, 1 failed, 2 could not review, 130 interrupted.')
    .action(runner<LensFlags>(lens));

  root
    .command('aggregate')
    .description('Make one verdict from lens results that were made on other machines.')
    .argument('<DIR...>', 'folders with a report.json in them, or below them', addOne)
    .addOption(new Option('--pr <N|URL>', 'the pull request that the results must be for').conflicts('head'))
    .option('--repo <OWNER/NAME>', "the pull request's repository (default: origin)")
    .option(
      '--base <REF>',
      'the branch whose config names the lenses (default: its base with --pr, else the default branch)',
      given,
    )
    .option(
      '--head <REF>',
      'the commit that the results must be for (default: the commit that most of the reports are about)',
      given,
    )
    .option('-C <DIR>', 'the repository (default: here)', given)
    .addOption(new Option('--format <FORMAT>', 'what to print').choices(Object.keys(formats)).default('text'))
    .option('--out <DIR>', 'also write each transcript, report.json and report.html there', given)
    .addHelpText('after', '\nExit codes: 0 passed, 1 failed, 2 a result is missing or unusable, 130 interrupted.')
    .action((dirs: string[], flags: Omit<AggregateFlags, 'dirs'>) =>
      runner<AggregateFlags>(aggregate)({
        ...flags,
        dirs,
      }),
    );

  root
    .command('replay')
    .description("Show how the gate would have treated this repository's merged work.")
    .option('--last <N>', 'how many merged changes', count, 100)
    .option('--base <REF>', 'the branch that they were merged into (default: the default branch)', given)
    .option('-C <DIR>', 'the repository (default: here)', given)
    .option('--config <FILE>', "a config to use in place of that branch's", given)
    .option('--rule <a,b>', 'run only these rules, and list each of their findings', addNames)
    .option('--prove', "run each change's tests in a sandbox, as in lens")
    .option('--regrets', 'review only the changes that a later commit fixed or reverted, and show which were caught')
    .option(
      '--model <[LENS=]SPEC>',
      'with --regrets, a model to review them, as in lens (default: probes only)',
      addOne,
    )
    .option('--no-cache', 'with --model, ask even if a result for the same input is stored')
    .option('--dry-run', 'with --regrets, list them and estimate the tokens, and review nothing')
    .addOption(new Option('--format <FORMAT>', 'what to print').choices(['text', 'json']).default('text'))
    .action(runner<ReplayFlags>(replay));

  root
    .command('learn')
    .description('Print a patch for the settings that would have spared recent dismissals.')
    .option('--last <N>', 'how many pull requests to read, the last updated first', count, 50)
    .option('--repo <OWNER/NAME>', 'whose pull requests to read; repeatable (default: origin)', addOne)
    .option('--config <FILE>', "a shared config to patch, with its lenses (default: this repository's own)", given)
    .option('-C <DIR>', 'the repository (default: here)', given)
    .action(runner<LearnFlags>(async (...args) => (await import('./learn/learn.js')).learn(...args)));

  root
    .command('init')
    .description('Write the GitHub workflows and a short config. Nothing is overwritten.')
    .option(
      '--model <SPEC>',
      `one of ${KEYED_SPEC_FORMS} or none (default: the provider whose key is set, else none)`,
      given,
    )
    .option('--action <OWNER/NAME@REF>', 'where the workflows get review-swarm from', given)
    .option(
      '--extends <OWNER/REPO/PATH@REF>',
      "your team's shared config; in the repository that holds it, ./PATH",
      given,
    )
    .option('--trial', 'write `enforce: false`, so that no pull request is stopped yet')
    .option('-C <DIR>', 'the repository (default: here)', given)
    .action(runner<InitFlags>(async (...args) => (await import('./init/init.js')).init(...args)));

  root
    .command('doctor')
    .description('Check this machine and the set-up of the gate, and say how to mend what is wrong.')
    .option('-C <DIR>', 'the repository (default: here)', given)
    .addOption(new Option('--format <FORMAT>', 'what to print').choices(['text', 'json']).default('text'))
    .action(
      runner<{ format: 'text' | 'json' }>(async (...args) => (await import('./doctor/doctor.js')).doctor(...args)),
    );

  root
    .command('mcp')
    .description('Serve reviews and the history of lines to a coding agent, over standard input and output.')
    .option('-C <DIR>', 'the repository, for a call that names none (default: here)', given)
    .option('--model <[LENS=]SPEC>', 'the models, as in lens, for a call that names none; repeatable', addOne)
    .option('--allow-programs', 'let a call name a model that is a program: an agent CLI, or command:PATH')
    .option('--allow-prove', "let a call run the change's tests in a sandbox")
    .option('--allow-env <A,B>', 'let a call set these environment variables', addNames)
    .action(runner<McpFlags>(async (...args) => (await import('./mcp/mcp.js')).mcp(...args)));

  root
    .command('schema')
    .description('Print a JSON Schema, for an editor or a validator.')
    .addArgument(new Argument('<NAME>', 'what it describes').choices(['config', 'workflow', 'policy', 'report']))
    .action((name: string) => runner<SchemaFlags>(schema)({ name }));

  defineDrive(root, runner);
  return root;
}

interface SchemaFlags {
  name: string;
}

/** Prints a JSON Schema. `npm run docs` generates them, so none of that code is in the bundle. */
export async function schema({ name }: SchemaFlags, { stdout }: Invocation): Promise<number> {
  const file = packagePath('schemas', `${name}.json`);
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    throw new UserError(`Cannot read the ${name} schema at ${file}: ${messageOf(error)}. Install review-swarm again.`);
  });
  stdout.write(text);
  return 0;
}
