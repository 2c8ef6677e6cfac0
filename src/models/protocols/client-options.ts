import { type Environment, LONGEST_TIMER_MS, UserError, setting } from '../../system/index.js';
import type { Endpoint } from './endpoint.js';
import { limitStream } from './reply-limits.js';

interface ClientOptions {
  baseURL: string;
  fetch: typeof fetch;
  timeout: number;
  maxRetries: 0;
  logLevel: 'off';
}

/**
 * The options for every SDK. Node's own `fetch` gives up after five silent minutes, which a reasoning or local model
 * can take. So requests go through undici with no such limit, and only the caller's signal ends them.
 */
export async function clientOptions({ name, url }: Endpoint, env: Environment): Promise<ClientOptions> {
  const proxy = proxyFor(url, env);
  const { default: undici } = await import('undici');
  const noLimit = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = proxy ? new undici.ProxyAgent({ ...noLimit, uri: proxy }) : new undici.Agent(noLimit);
  const send = async (input: string, init: object): Promise<Response> => {
    // An agent works only with the `fetch` of its own undici version.
    const { body, status, headers } = await undici.fetch(input + url.search, { ...init, dispatcher });
    const limited = (body as ReadableStream<Uint8Array> | null)?.pipeThrough(
      limitStream(name, headers.get('content-type')),
    );
    return new Response(limited, { status, headers: [...headers] });
  };
  // The SDKs append their route to the whole address, so `send` adds the query. Some portals show the route too.
  const baseURL = url.origin + url.pathname.replace(/\/(chat\/completions|responses|v1\/messages)\/?$/, '');
  // The SDKs cannot turn their timer off.
  return { baseURL, fetch: send as typeof fetch, timeout: LONGEST_TIMER_MS, maxRetries: 0, logLevel: 'off' };
}

const SIGN_IN_TIMEOUT_MS = 30_000;

/** A `fetch` for a cloud's token hosts, which goes through the proxy that `env` names for each. */
export function signInFetch(env: Environment): typeof fetch {
  const send = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const request = new Request(input, init);
    const proxy = proxyFor(new URL(request.url), env);
    const { default: undici } = await import('undici');
    const limits = { headersTimeout: SIGN_IN_TIMEOUT_MS, bodyTimeout: SIGN_IN_TIMEOUT_MS };
    const dispatcher = proxy ? new undici.ProxyAgent({ ...limits, uri: proxy }) : new undici.Agent(limits);
    try {
      const body = request.body && (await request.arrayBuffer());
      const sent = { method: request.method, headers: [...request.headers], body, dispatcher };
      const reply = await undici.fetch(request.url, sent);
      return new Response(await reply.arrayBuffer(), { status: reply.status, headers: [...reply.headers] });
    } finally {
      await dispatcher.destroy();
    }
  };
  return send;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The proxy that the usual variables choose for a URL. undici's own reader takes them from `process.env`. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const read = (name: string): string | undefined => setting(env, name.toLowerCase()) ?? setting(env, name);
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = read(variable);
  const exempt = (read('NO_PROXY') ?? '').toLowerCase().split(/[\s,]+/);
  if (!proxy || LOOPBACK.test(url.hostname) || exempt.some((entry) => covers(entry, url))) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  throw new UserError(`${variable} is not an http:// or https:// URL. Correct it, or add ${url.hostname} to NO_PROXY.`);
}

function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const domain = entry.replace(/^\*?\./, '');
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return domain !== '' && [url.hostname, `${url.hostname}:${port}`].some((host) => `.${host}`.endsWith(`.${domain}`));
}
