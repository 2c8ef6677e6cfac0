import { StepFailure } from '../../sandbox/step-failure.js';
import { UserError } from '../../system/errors.js';
import type { AgentAttempt, AgentOutcome } from './agent-run.js';
import { agentSpec } from './agent-spec.js';
import { runBuiltInAgent } from './built-in-agent.js';
import { AGENT_CLIS } from './clis/agent-clis.js';
import { runCliAgent } from './clis/run-cli-agent.js';
import { runCommandAgent } from './command-agent.js';

/** One attempt. A program's failure is its `code`; a model's error, or a missing key, is a `StepFailure`. */
export async function runAgent(run: AgentAttempt): Promise<AgentOutcome> {
  try {
    const spec = agentSpec(run.agent, run.env);
    if (spec.provider === 'command') return await runCommandAgent(spec.model, run);
    const cli = AGENT_CLIS.get(spec.provider);
    if (cli) return await runCliAgent(cli, spec, run);
    return await runBuiltInAgent(spec, run);
  } catch (error) {
    run.signal.throwIfAborted();
    if (error instanceof StepFailure || !(error instanceof UserError)) throw error;
    throw new StepFailure(error.message, { cause: error });
  }
}
