import { digestOf } from '../system/digest-of.js';
import type { Prompt, ToolDefinition } from './model.js';

/** The same for all conversations that can read one entry of a provider's prompt cache. */
export function prefixKey({ system, shared }: Prompt, tools: readonly ToolDefinition[]): string {
  return digestOf([tools, system, shared]).slice(0, 32);
}
