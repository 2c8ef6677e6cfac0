import { createHash } from 'node:crypto';
import type { Prompt, ToolDefinition } from './model.js';

/** The same for all conversations that can read one entry of a provider's prompt cache. */
export function prefixKey({ system, shared }: Prompt, tools: readonly ToolDefinition[]): string {
  return createHash('sha256')
    .update(JSON.stringify([tools, system, shared]))
    .digest('hex')
    .slice(0, 32);
}
