import { claude } from '../agents/claude.js';
import { codex } from '../agents/codex.js';
import { opencode } from '../agents/opencode.js';
import { agentProvider } from './agent-provider.js';
import { anthropic } from './anthropic.js';
import { command } from './command.js';
import { compatible } from './compatible.js';
import { openai } from './openai.js';
import type { Provider } from './provider.js';

export const PROVIDERS: ReadonlyMap<string, Provider> = new Map([
  ['anthropic', anthropic],
  ['openai', openai],
  ['compatible', compatible],
  ['claude', agentProvider(claude)],
  ['codex', agentProvider(codex)],
  ['opencode', agentProvider(opencode)],
  ['command', command],
]);

/** The providers that `auto` chooses among, each with the variable that holds its key. */
export const KEYED_PROVIDERS = [...PROVIDERS].flatMap(([name, { automatic, needs }]) =>
  automatic && needs ? { name, variable: needs, actionInput: `${name}-api-key` } : [],
);

/** For messages: `ANTHROPIC_API_KEY or OPENAI_API_KEY`. */
export const API_KEY_NAMES = KEYED_PROVIDERS.map(({ variable }) => variable).join(' or ');
