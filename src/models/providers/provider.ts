import type { Environment } from '../../system/index.js';
import type { Model } from '../model.js';
import type { RequestQueue } from '../protocols/request-queue.js';

/** A row of the provider table. Its module loads an SDK only inside `open`. */
export interface Provider {
  /** What follows the colon in a spec, as messages show it. */
  argument: 'MODEL' | 'PATH';
  /** Without one, the spec must name the model. Empty leaves the choice to the provider. */
  defaultModel?: string;
  /** Shown to a user who named no model. */
  exampleModel?: string;
  /** The variable without which the provider cannot work. */
  needs?: string;
  /** A variable that it reads a key from, though it can work without one. */
  optionalKey?: string;
  /** For a provider that is reached with a cloud's own credentials. */
  cloud?: Cloud;
  /** Whether `auto` picks it when `needs` is set. */
  automatic: boolean;
  /** False when naming it would let a repository run a program. */
  allowedInRepository: boolean;
  open(context: ProviderContext): Promise<Omit<Model, 'name'>>;
}

export interface Cloud {
  /** The provider whose models it serves. */
  family: string;
  /** What it takes, in words, for the manual. */
  needs: string;
  /** The variables whose values are secret, besides the provider's key. */
  secrets: readonly string[];
  /** The variables that lead to credentials: a file, a profile or an address. */
  credentialSources: readonly string[];
  /** Says what it would sign in with, and throws a `UserError` for what it lacks. It sends no request. */
  check(name: string, env: Environment): Promise<CloudCheck>;
  /** How a GitHub workflow signs in with no stored secret. */
  oidc: {
    action: string;
    /** Each input of that action, and the repository variable that holds its value. */
    inputs: Readonly<Record<string, string>>;
    /** What the step that reviews needs in its `env`. */
    env: Readonly<Record<string, string>>;
    /** What to make in the cloud first, as a sentence. */
    setUp: string;
  };
}

export interface CloudCheck {
  summary: string;
  /** Set when nothing was found but the chance that this machine has an identity of its own. */
  doubt?: string;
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
