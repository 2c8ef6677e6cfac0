import type { ClientOptions } from '@anthropic-ai/sdk/client';

// The SDK's client without its resources, which are most of its code and take longer to load than all the probes.
export { BaseAnthropic } from '@anthropic-ai/sdk/client';

/** For a client of any of Anthropic's SDKs, which would otherwise read these from `process.env`. */
export const NO_AMBIENT_OPTIONS = { webhookKey: null, openTelemetry: false, streamIdleTimeout: null } as const;

/** No option stops the SDKs from adding headers from `process.env`. A test fails if they rename the field. */
export function withOnlyHeaders<Client>(client: Client, headers?: ClientOptions['defaultHeaders']): Client {
  (client as { _options: ClientOptions })._options.defaultHeaders = headers;
  return client;
}
