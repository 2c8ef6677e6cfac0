import type { Environment } from '../../system/environment.js';
import { limitStream } from '../reply-limits.js';
import { type Fetch, directFetch } from './direct-fetch.js';
import type { Endpoint } from './endpoint.js';
import { proxyFor } from './proxy-for.js';

/** The SDKs cannot turn their timer off, and Node fires a longer one at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

interface ClientOptions {
  baseURL: string;
  fetch: typeof fetch;
  timeout: number;
  maxRetries: 0;
  logLevel: 'off';
}

/**
 * What both SDKs are told. Node's own `fetch` gives up after five silent minutes, which a reasoning or local model
 * can take, so requests go by ways with no such limit and only the caller's signal ends them.
 */
export async function clientOptions({ name, url }: Endpoint, env: Environment): Promise<ClientOptions> {
  const proxy = proxyFor(url, env);
  const direct = proxy ? null : await directFetch(url);
  let full: Promise<Fetch> | undefined;
  const exchange: Fetch = async (input, init) => {
    const response = full ? null : await direct?.(input, init);
    if (response && !REDIRECTS.has(response.status)) return response;
    await response?.body?.cancel();
    return (await (full ??= fullFetch(proxy)))(input, init);
  };
  const send: Fetch = async (input, init) => {
    const response = await exchange(input, init);
    const { body, status, headers } = response;
    return body ? new Response(body.pipeThrough(limitStream(name)), { status, headers: [...headers] }) : response;
  };
  return { baseURL: url.href, fetch: send as typeof fetch, timeout: LONGEST_TIMER_MS, maxRetries: 0, logLevel: 'off' };
}

/** For a proxy, and for a server that redirects. */
async function fullFetch(uri: string | undefined): Promise<Fetch> {
  const { default: undici } = await import('undici');
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = uri ? new undici.ProxyAgent({ ...patient, uri }) : new undici.Agent(patient);
  // An agent works only with the `fetch` of its own undici version, whose types differ from Node's in name only.
  return (input, init) =>
    undici.fetch(input, { ...(init as object), dispatcher }) as Promise<unknown> as Promise<Response>;
}
