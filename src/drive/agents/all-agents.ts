import type { ModelSpec } from '../../models/index.js';
import type { AgentKind } from './agent-kind.js';
import { builtInAgent } from './built-in/built-in-agent.js';
import { claudeAgent } from './clis/claude.js';
import { codexAgent } from './clis/codex.js';
import { opencodeAgent } from './clis/opencode.js';
import { commandAgent } from './command-agent.js';

/** By the provider in a model spec. Any other provider is an API model, which the built-in agent calls. */
const AGENT_KINDS: ReadonlyMap<string, AgentKind> = new Map([
  ['command', commandAgent],
  ['claude', claudeAgent],
  ['codex', codexAgent],
  ['opencode', opencodeAgent],
]);

export const AGENT_CLI_NAMES = [...AGENT_KINDS].flatMap(([name, { runs }]) => (runs === 'cli' ? [name] : []));

export function agentKindOf({ provider }: ModelSpec): AgentKind {
  return AGENT_KINDS.get(provider) ?? builtInAgent;
}
