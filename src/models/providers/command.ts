import { createHash } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  type Environment,
  type ProcessResult,
  UserError,
  clipStart,
  codeOf,
  messageOf,
  runProcess,
} from '../../system/index.js';
import { estimateUsage } from '../budget.js';
import { type Conversation, ModelError, type Prompt, type ToolDefinition } from '../model.js';
import { MAX_REPLY_BYTES } from '../protocols/reply-limits.js';
import { NO_TOOLS, type Provider, paragraphs, withReply } from './provider.js';

/** The program reads text that a change's author wrote, so it gets nothing that can post to the repository. */
const WITHHELD =
  /^(INPUT_|ACTIONS_|(GITHUB|GH|REVIEW_SWARM)_(\w+_)?(TOKEN|PAT|PRIVATE_KEY)$|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)/i;
const STDERR_SHOWN = 600;

export const command: Provider = {
  argument: 'PATH',
  automatic: false,
  allowedInRepository: false,

  async open({ name, model, env, cwd, queue }) {
    const program = resolve(cwd, model);
    await requireProgram(name, program);

    function converse(prompt: Prompt, tools: readonly ToolDefinition[]): Conversation {
      const settings = { cwd, env: environmentFor(prompt, env), maxBytes: MAX_REPLY_BYTES };
      let transcript = paragraphs(prompt.system, prompt.shared, prompt.task, tools.length > 0 && NO_TOOLS);
      let noticeDue = tools.length > 0;
      return {
        async send(turn, options) {
          if (noticeDue) options.onNotice(`${name} has no tools, so it worked from the prompt alone.`);
          noticeDue = false;
          const input = paragraphs(transcript, turn.text);
          const result = await queue
            .run(options.signal, (signal) => runProcess(program, [], { ...settings, input: `${input}\n`, signal }))
            .catch((error: unknown) => {
              options.signal.throwIfAborted();
              throw new ModelError(`${name} could not start (${messageOf(error)}). Check the program's #! line.`);
            });
          const text = result.stdout.toString('utf8');
          const usage = estimateUsage(input, text);
          const problem = problemWith(result, text);
          if (problem) {
            options.onFailedRequest?.(usage);
            throw new ModelError(`${name} ${problem}`);
          }
          transcript = withReply(input, text);
          return { text, calls: [], usage };
        },
      };
    }

    return { family: name, origin: await hashOf(program), ignoresTools: true, converse };
  },
};

/** A program can be executable and not readable. */
async function hashOf(program: string): Promise<string> {
  const hash = createHash('sha256').update(program);
  await pipeline(createReadStream(program), hash, { end: false }).catch(() => undefined);
  return hash.digest('hex');
}

async function requireProgram(name: string, program: string): Promise<void> {
  try {
    await access(program, constants.X_OK);
  } catch (error) {
    throw new UserError(
      codeOf(error) === 'EACCES'
        ? `${name} cannot run: ${program} is not executable. Run chmod +x on it.`
        : `${name} cannot run: ${program} does not exist. Give the path of a program, with no arguments.`,
    );
  }
  if (!(await stat(program)).isFile()) {
    throw new UserError(`${name} cannot run: ${program} is not a file. Give the path of a program.`);
  }
}

function environmentFor({ lens, role }: Prompt, env: Environment): Environment {
  const kept = Object.entries(env).filter(([variable]) => !WITHHELD.test(variable));
  return { ...Object.fromEntries(kept), REVIEW_SWARM_LENS: lens, REVIEW_SWARM_ROLE: role };
}

function problemWith({ code, stderr, truncated }: ProcessResult, text: string): string | undefined {
  if (truncated) return `wrote more than ${MAX_REPLY_BYTES / 1024 / 1024} MB. It must print only its answer.`;
  const said = stderr.trim() ? ` Its standard error ends: ${clipStart(stderr.trim(), STDERR_SHOWN)}` : '';
  if (code !== 0) return `${code === null ? 'was ended by a signal' : `exited with code ${code}`}.${said}`;
  return text.trim() ? undefined : `gave an empty reply. It must print its answer on standard output.${said}`;
}
