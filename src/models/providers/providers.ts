import { anthropic } from './anthropic.js';
import { command } from './command.js';
import { compatible } from './compatible.js';
import { openai } from './openai.js';
import type { Provider } from './provider.js';

export const PROVIDERS: ReadonlyMap<string, Provider> = new Map([
  ['anthropic', anthropic],
  ['openai', openai],
  ['compatible', compatible],
  ['command', command],
]);
