import type { Environment } from '../../system/index.js';
import type { Model } from '../model.js';
import type { RequestQueue } from '../protocols/request-queue.js';

/** A row of the provider table. Its module loads an SDK only inside `open`. */
export interface Provider {
  /** What follows the colon in a spec, as messages show it. */
  argument: 'MODEL' | 'PATH';
  /** Without one, the spec must name the model. Empty leaves the choice to the provider. */
  defaultModel?: string;
  /** The variable without which the provider cannot work. */
  needs?: string;
  /** A variable that it reads a key from, though it can work without one. */
  optionalKey?: string;
  /** Whether `auto` picks it when `needs` is set. */
  automatic: boolean;
  /** False when naming it would let a repository run a program. */
  allowedInRepository: boolean;
  open(context: ProviderContext): Promise<Omit<Model, 'name'>>;
}

export interface ProviderContext {
  /** The whole spec, for messages. */
  name: string;
  model: string;
  env: Environment;
  cwd: string;
  queue: RequestQueue;
}

/** Added to the prompt of a model that cannot call the tools that the instructions mention. */
export const NO_TOOLS = 'No tools are available in this conversation. Answer from the material above alone.';

export function paragraphs(...parts: (string | undefined | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A program remembers nothing, so its next turn is sent the conversation so far. */
export function withReply(input: string, reply: string): string {
  return paragraphs(input, '## Your earlier reply', reply.trim(), '## The next message');
}
