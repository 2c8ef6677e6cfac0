import { claude } from '../agents/claude.js';
import { codex } from '../agents/codex.js';
import { opencode } from '../agents/opencode.js';
import { agentProvider } from './agent-provider.js';
import { anthropic } from './anthropic.js';
import { bedrock } from './bedrock.js';
import { command } from './command.js';
import { compatible } from './compatible.js';
import { openai } from './openai.js';
import type { Provider } from './provider.js';
import { vertex } from './vertex.js';

export const PROVIDERS: ReadonlyMap<string, Provider> = new Map([
  ['anthropic', anthropic],
  ['openai', openai],
  ['compatible', compatible],
  ['bedrock', bedrock],
  ['vertex', vertex],
  ['claude', agentProvider(claude)],
  ['codex', agentProvider(codex)],
  ['opencode', agentProvider(opencode)],
  ['command', command],
]);

/** Every API key, under the name of the first provider that reads it. Each is an input of the Action. */
export const API_KEYS = [...PROVIDERS]
  .flatMap(([name, { automatic, needs, optionalKey }]) => {
    const variable = automatic ? needs : optionalKey;
    return variable ? { name, variable, actionInput: `${name}-api-key`, automatic } : [];
  })
  .filter(({ variable }, i, all) => all.findIndex((key) => key.variable === variable) === i);

export const CLOUDS = [...PROVIDERS].flatMap(([name, { cloud }]) => (cloud ? { name, ...cloud } : []));

/** The variables of which any one gives a provider credentials. */
export function credentialVariables(provider: string): string[] {
  const { automatic, needs, optionalKey, cloud } = PROVIDERS.get(provider) ?? {};
  return [(automatic ? needs : optionalKey) ?? [], cloud?.secrets ?? [], cloud?.credentialSources ?? []].flat();
}

/** The providers that `auto` chooses among, each with the variable that holds its key. */
export const KEYED_PROVIDERS = API_KEYS.filter(({ automatic }) => automatic);

/** For messages: `ANTHROPIC_API_KEY or OPENAI_API_KEY`. */
export const API_KEY_NAMES = KEYED_PROVIDERS.map(({ variable }) => variable).join(' or ');
