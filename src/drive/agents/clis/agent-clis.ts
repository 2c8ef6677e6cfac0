import { workingClaude } from './claude.js';
import { workingCodex } from './codex.js';
import { workingOpencode } from './opencode.js';
import type { SandboxedCli } from './working-cli.js';

/** By their names in the provider table. */
export const AGENT_CLIS: ReadonlyMap<string, SandboxedCli> = new Map([
  ['claude', workingClaude],
  ['codex', workingCodex],
  ['opencode', workingOpencode],
]);
