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
 * What both SDKs are told. Node's own `fetch` gives up after five silent minutes, which a reasoning or local model
 * can take, so requests go through an agent with no such limits and only the caller's signal ends them.
 */
export async function clientOptions({ name, url }: Endpoint, env: Environment): Promise<ClientOptions> {
  const { default: undici } = await import('undici');
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const uri = proxyFor(url, env);
  const dispatcher = uri ? new undici.ProxyAgent({ ...patient, uri }) : new undici.Agent(patient);
  // An agent works only with the `fetch` of its own undici version, whose types differ from Node's in name only.
  const send = async (input: string, init?: object): Promise<unknown> => {
    const response = await undici.fetch(input, { ...init, dispatcher });
    return response.body ? new undici.Response(response.body.pipeThrough(limitStream(name)), response) : response;
  };
  return { baseURL: url.href, fetch: send as typeof fetch, timeout: LONGEST_TIMER_MS, maxRetries: 0, logLevel: 'off' };
}
