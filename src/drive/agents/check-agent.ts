import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import type { WorkflowAgent } from '../workflow/workflow.js';
import { agentSpec } from './agent-spec.js';
import { AGENT_CLIS } from './clis/agent-clis.js';
import { openCli } from './clis/open-cli.js';
import { findCommand } from './command-agent.js';

/** What the agent lacks on this machine, such as a key or a program. Nothing is run, and no request is sent. */
export async function checkAgent(
  agent: WorkflowAgent,
  { env, startDir }: { env: Environment; startDir: string },
): Promise<string[]> {
  try {
    const spec = agentSpec(agent, env);
    if (spec.provider === 'command') findCommand(spec.model, startDir);
    const cli = AGENT_CLIS.get(spec.provider);
    if (cli) await openCli(cli, spec, env);
    return [];
  } catch (error) {
    if (error instanceof UserError) return [error.message];
    throw error;
  }
}
