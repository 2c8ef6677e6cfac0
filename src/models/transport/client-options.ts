import type { Environment } from '../../system/environment.js';
import { limitStream } from '../reply-limits.js';
import type { Endpoint } from './endpoint.js';
import { proxyFor } from './proxy-for.js';

/** The SDKs cannot turn their timer off, and Node fires a longer one at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface ClientOptions {
  baseURL: string;
  fetch: typeof fetch;
  timeout: number;
  maxRetries: 0;
  logLevel: 'off';
}

/**
 * The options for both SDKs. Node's own `fetch` gives up after five silent minutes, which a reasoning or local model
 * can take. So requests go through undici with no such limit, and only the caller's signal ends them.
 */
export async function clientOptions({ name, url }: Endpoint, env: Environment): Promise<ClientOptions> {
  const proxy = proxyFor(url, env);
  const { default: undici } = await import('undici');
  const noLimit = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = proxy ? new undici.ProxyAgent({ ...noLimit, uri: proxy }) : new undici.Agent(noLimit);
  const send = async (input: string, init: object): Promise<Response> => {
    // An agent works only with the `fetch` of its own undici version.
    const { body, status, headers } = await undici.fetch(input, { ...init, dispatcher });
    const limited = (body as ReadableStream<Uint8Array> | null)?.pipeThrough(limitStream(name));
    return new Response(limited, { status, headers: [...headers] });
  };
  return { baseURL: url.href, fetch: send as typeof fetch, timeout: LONGEST_TIMER_MS, maxRetries: 0, logLevel: 'off' };
}
