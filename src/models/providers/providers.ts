import { claude } from '../agents/claude.js';
import { codex } from '../agents/codex.js';
import { opencode } from '../agents/opencode.js';
import { readOnlyClaude, readOnlyCodex, readOnlyOpencode } from '../agents/read-only.js';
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
  ['claude', agentProvider(claude, readOnlyClaude)],
  ['codex', agentProvider(codex, readOnlyCodex)],
  ['opencode', agentProvider(opencode, readOnlyOpencode)],
  ['command', command],
]);
