import type { APIError, ClientOptions, OpenAI } from 'openai';
import { type Environment, setting } from '../../system/index.js';
import type { ToolResult } from '../model.js';
import { clientOptions } from './client-options.js';
import type { KeyedEndpoint } from './endpoint.js';

/** Every option that the SDK would otherwise read from `process.env` is given. */
export async function openaiClient(endpoint: KeyedEndpoint, env: Environment): Promise<OpenAI> {
  const { OpenAI: Sdk } = await import('openai');
  class Client extends Sdk {
    constructor(options: ClientOptions) {
      super(options);
      // No option stops the SDK from filling these from `process.env`. A null removes the stand-in key below.
      this._options.defaultHeaders = endpoint.key ? undefined : { Authorization: null };
    }

    /** The SDK keeps only a body's `error` field, which many servers do not have. */
    protected override makeStatusError(
      status: number,
      body: object,
      text: string | undefined,
      headers: Headers,
    ): APIError {
      return super.makeStatusError(status, { error: body }, text, headers);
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
