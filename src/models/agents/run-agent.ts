import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ProcessResult, clipStart, messageOf, networkFaultIn, runProcess } from '../../system/index.js';
import { estimateUsage } from '../budget.js';
import { ModelError, ModelUnavailable, type Usage } from '../model.js';
import { BUSY, OVERFLOW, QUOTA, overflow, quoteServer } from '../protocols/diagnose.js';
import type { Access, Agent, AgentOutput } from './agent-cli.js';
import { parseEvents } from './events.js';

/** The output holds all that the agent's tools answered. */
export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

interface AgentRun {
  folder: string;
  access: Access;
  input: string;
  signal: AbortSignal;
}

/** Runs the agent on one prompt, and ends its process tree. */
export async function runAgent(agent: Agent, { folder, access, input, signal }: AgentRun): Promise<ProcessResult> {
  const { cli, name, model, path } = agent;
  refuseInherited(agent, folder);
  const env = { ...agent.env, ...access.env, PWD: folder, GIT_CEILING_DIRECTORIES: dirname(folder) };
  const options = { cwd: folder, env, input, signal, maxBytes: MAX_OUTPUT_BYTES };
  return runProcess(path, [...cli.args(model), ...access.args], options).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new ModelError(`${name} could not start (${messageOf(error)}). Install ${cli.npmPackage} again.`);
  });
}

function refuseInherited(agent: Agent, folder: string): void {
  const parent = dirname(folder);
  if (parent === folder) return;
  const found = agent.cli.inherits.map((name) => join(parent, name)).find((path) => existsSync(path));
  if (found === undefined) return refuseInherited(agent, parent);
  throw new ModelError(
    `${agent.name} was not started, because it would load ${found} from above its own folder. ` +
      'Remove that, or set TMPDIR to a folder elsewhere.',
  );
}

const LOGIN = /\b401\b|not logged in|\/login\b|unauthori[sz]ed|authenticat|AuthError|api.key|(log|sign) ?in again/i;
const PLAN_LIMIT = /hit your (\w+ )?limit/i;
const OLD_VERSION = /unknown (option|argument)|unexpected argument/i;

interface AgentResult {
  text: string;
  usage: Usage;
  /** With one, `text` is not to be used. */
  error: ModelError | null;
}

/** What an agent's process, wherever it ran, answered to `input`. */
export function readAgent(agent: Agent, input: string, result: ProcessResult): AgentResult {
  const output = agent.cli.read(parseEvents(result.stdout.toString('utf8')));
  const error = errorIn(agent, output, result);
  const reported = output.usage && (error || output.usage.inputTokens > 0) ? output.usage : null;
  return { text: output.text, usage: reported ?? estimateUsage(input, output.text), error };
}

function errorIn(agent: Agent, output: AgentOutput, { code, stderr, truncated }: ProcessResult): ModelError | null {
  const { name, cli } = agent;
  const failed = (message: string): ModelError => new ModelError(`${name} ${message}`);
  if (truncated) return failed('printed more than can be read. Run again, or choose another model.');
  if (output.error === null && code === 0) {
    if (!output.finished) return failed('stopped before its reply was complete. Run again, or choose another model.');
    return output.text.trim() ? null : failed('gave an empty reply. Run again, or choose another model.');
  }
  const detail = withoutKeys(output.error || stderr.trim(), agent);
  const exit = code === null ? 'ended by a signal' : `exit code ${code}`;
  // Warnings come first on standard error, and the cause last.
  const words = quoteServer(output.error ? detail : clipStart(detail, 390));
  const said = `(${[code !== 0 && exit, words].filter(Boolean).join(': ')})`;
  if (OVERFLOW.test(words)) return overflow(name, said);
  if (OLD_VERSION.test(words))
    return failed(`does not take an argument that it was given ${said}. Update ${cli.npmPackage}.`);
  if (LOGIN.test(words)) return new ModelUnavailable(`${name} could not log in ${said}. ${cli.login}`, false);
  const error = failed(`failed ${said}. Check that \`${cli.program}\` works alone, or choose another model.`);
  if (QUOTA.test(words) || PLAN_LIMIT.test(words)) return new ModelUnavailable(error.message, false);
  return BUSY.test(words) || networkFaultIn(words) ? new ModelUnavailable(error.message, true) : error;
}

function withoutKeys(text: string, { env }: Agent): string {
  const keys = Object.entries(env).flatMap(([name, value = '']) =>
    /_(KEY|TOKEN)$/.test(name) && value.length >= 8 ? value : [],
  );
  return keys.reduce((masked, key) => masked.replaceAll(key, '[key]'), text);
}
