import { posix } from 'node:path';
import { clipStart } from '../../system/words.js';
import { fillCommand } from '../workflow/templates.js';
import type { VerifyStep } from '../workflow/workflow.js';
import { findVerifyCommands } from './find-verify-commands.js';
import { replacedTestScript } from './replaced-test-script.js';
import { type StepKind, failed, succeeded } from './step-kind.js';

const SHOWN_CHARACTERS = 20_000;

/** Runs the repository's verify commands, and the work package's definition of done. Its output is theirs, verbatim. */
export const kind: StepKind<VerifyStep> = {
  changesNothing: true,

  async preflight({ workflow, project }, { name }) {
    if (workflow.sandbox.workspace !== 'shared' || !workflow.steps.some(({ type }) => type === 'agent')) return;
    const text = `The step ${name} shares its workspace with agents, so it also sees the ignored files that they leave, which are not delivered. Set \`sandbox.workspace: per-step\`.`;
    project.onProgress({ kind: 'notice', text });
  },

  async perform({ run, step, sandbox, start, values, env, log, signal }) {
    const { base, package: workPackage } = run.journal.state;
    const literal = (text: string): ReturnType<typeof fillCommand> & { text: string } => ({
      text,
      argv: ['bash', '--norc', '-o', 'pipefail', '-c', '--', text],
      env: {},
    });
    const own =
      step.commands?.map((text) => ({ text, ...fillCommand(text, values) })) ??
      (await findVerifyCommands(run.project.repo, base)).map(literal);
    // Otherwise a builder that may edit package.json would choose its own test.
    const replaced = own.some(({ text }) => /\b((p?npm|yarn) (run )?|bun run )test(\s|$)/.test(text))
      ? await replacedTestScript(run.project.repo, posix.join(step.cwd, 'package.json'), base, start)
      : [];
    const commands = [
      ...own,
      ...replaced.map(literal),
      ...(workPackage?.done ?? []).filter((text) => !own.some((each) => each.text === text)).map(literal),
    ];
    if (commands.length === 0) {
      return {
        ...failed('There is nothing to verify with. Give the step `commands`, or the config `verify`.'),
        final: true,
      };
    }
    if (own.length === 0)
      log(
        'The repository has no known test command, so only the definition of done is run. Set `verify` in its config.\n',
      );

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
  },
};
