import { type ModelSpec, PROVIDERS, modelName, parseModelSpec } from '../../models/index.js';
import { StepFailure } from '../../sandbox/index.js';
import { type Environment, OutsideFault, UserError, setting } from '../../system/index.js';
import type { AgentAttempt, AgentOutcome, WorkflowAgent } from './agent-kind.js';
import { agentKindOf } from './all-agents.js';

/**
 * One attempt. A program's failure is its `code`. A model that cannot be had is an `OutsideFault`, and any other error
 * of a model is a `StepFailure`.
 */
export async function runAgent(run: AgentAttempt): Promise<AgentOutcome> {
  try {
    const spec = agentSpec(run.agent, run.env);
    return await agentKindOf(spec).run(spec, run);
  } catch (error) {
    if (error instanceof OutsideFault) throw error;
    run.signal.throwIfAborted();
    if (error instanceof StepFailure || !(error instanceof UserError)) throw error;
    throw new StepFailure(error.message, { cause: error });
  }
}

/** What the agent lacks on this machine, such as a key or a program. Nothing is run, and no request is sent. */
export async function checkAgent(
  agent: WorkflowAgent,
  { env, startDir }: { env: Environment; startDir: string },
): Promise<string[]> {
  try {
    const spec = agentSpec(agent, env);
    await agentKindOf(spec).check?.(spec, { env, startDir });
    return [];
  } catch (error) {
    if (error instanceof UserError) return [error.message];
    throw error;
  }
}

/** The model that an agent runs on, with `auto` resolved. Throws a `UserError` if its key is not set. */
export function agentSpec(agent: WorkflowAgent, env: Environment): ModelSpec {
  const spec = parseModelSpec(agent.model);
  const another = `name another model with --model ${agent.name}=SPEC`;
  if (spec.provider === 'none') throw new UserError(`"none" cannot do an agent's work: ${another}.`);
  if (spec.provider === 'auto') {
    const automatic = [...PROVIDERS].flatMap(([name, row]) =>
      row.automatic && row.needs ? [{ name, key: row.needs }] : [],
    );
    const available = automatic.filter(({ key }) => setting(env, key));
    const avoided =
      agent.avoids === 'auto' ? available[0]?.name : agent.avoids && familyOf(parseModelSpec(agent.avoids));
    const chosen = available.find(({ name }) => name !== avoided) ?? available[0];
    if (chosen) return parseModelSpec(chosen.name);
    throw new UserError(`No API key is set. Set ${automatic.map(({ key }) => key).join(' or ')}, or ${another}.`);
  }
  const needs = PROVIDERS.get(spec.provider)?.needs;
  if (needs === undefined || setting(env, needs)) return spec;
  throw new UserError(`${modelName(spec)} needs ${needs}, which is not set. Set it, or ${another}.`);
}

export function familyOf(spec: ModelSpec): string | null {
  return agentKindOf(spec).family(spec);
}
