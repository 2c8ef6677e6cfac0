import { type ModelSpec, modelName, parseModelSpec } from '../../models/model-spec.js';
import { setting } from '../../models/providers/provider.js';
import { PROVIDERS } from '../../models/providers/providers.js';
import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import type { WorkflowAgent } from '../workflow/workflow.js';

/** What an agent runs on: never `auto` or `none`. What it lacks is a `UserError`. */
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

/** An agent CLI belongs to the family of its maker. */
export function familyOf({ provider }: ModelSpec): string {
  return { claude: 'anthropic', codex: 'openai' }[provider] ?? provider;
}
