import type { ClientOptions, OpenAI } from 'openai';
import { type Environment, setting } from '../../system/index.js';
import type { ToolResult } from '../model.js';
import { clientOptions } from './client-options.js';
import { RequestRejected } from './diagnose.js';
import type { Endpoint } from './endpoint.js';

/** Every option that the SDK would otherwise read from `process.env` is given. */
export async function openaiClient(endpoint: Endpoint, env: Environment): Promise<OpenAI> {
  const { OpenAI: Sdk } = await import('openai');
  class Client extends Sdk {
    constructor(options: ClientOptions) {
      super(options);
      // No option stops the SDK from filling these from `process.env`. A null removes the stand-in key below.
      this._options.defaultHeaders = endpoint.key ? undefined : { Authorization: null };
    }
  }
  return new Client({
    ...(await clientOptions(endpoint, env)),
    apiKey: endpoint.key ?? 'the SDK insists on a key',
    adminAPIKey: null,
    webhookSecret: null,
    organization: setting(env, 'OPENAI_ORG_ID') ?? null,
    project: setting(env, 'OPENAI_PROJECT_ID') ?? null,
  });
}

/** OpenAI's protocols have no flag for a failed call. */
export function resultText({ output, isError }: ToolResult): string {
  return isError ? `Error: ${output}` : output;
}

/** Parts of a request that some servers reject. Each is sent until a rejection matches its pattern. */
export class OptionalParts<Part extends string> {
  readonly #kept: Map<Part, RegExp>;

  constructor(patterns: readonly (readonly [Part, RegExp])[]) {
    this.#kept = new Map(patterns);
  }

  has(part: Part): boolean {
    return this.#kept.has(part);
  }

  /** Runs `request`, and again without each part that the server rejects. */
  async negotiate<T>(request: () => Promise<T>, onDrop?: (part: Part, detail: string) => void): Promise<T> {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof RequestRejected)) throw error;
      const part = [...this.#kept].find(([, pattern]) => pattern.test(error.detail))?.[0];
      if (part === undefined) throw error;
      this.#kept.delete(part);
      onDrop?.(part, error.detail);
      return this.negotiate(request, onDrop);
    }
  }
}
