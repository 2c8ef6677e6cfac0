import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../system/errors.js';
import { type ProcessResult, runProcess } from '../../system/run-process.js';
import { ModelError } from '../model-error.js';
import type { Access } from './agent-cli.js';
import type { Agent } from './open-agent.js';

/** The output holds all that the agent's tools answered. */
export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

export interface AgentRun {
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
