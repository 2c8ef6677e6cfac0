import type { ClientRequest, IncomingMessage } from 'node:http';
import { type Readable, pipeline } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { withUsualHeap } from '../../system/small-heap.js';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

const CONNECT_MS = 10_000;
/** An idle connection is dropped before most servers would drop it, so that no request is sent into a closing one. */
const IDLE_MS = 4000;
const NO_BODY = new Set([204, 205, 304]);

/**
 * As much of `fetch` as the SDKs use, for one origin. It has no limit on silence and follows no redirect. Loading undici
 * for this would be a tenth of a short review's time.
 */
export async function directFetch({ protocol }: URL): Promise<Fetch> {
  const http = await withUsualHeap(async () => {
    // Node loads its fetch and stream classes when they are first used.
    await new Response('').text();
    return protocol === 'https:' ? import('node:https') : import('node:http');
  });
  const agent = new http.Agent({ keepAlive: true, timeout: IDLE_MS });
  return async (url, { method, headers, body, signal }) => {
    const fields = { ...Object.fromEntries(new Headers(headers)), 'accept-encoding': 'identity' };
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      signal?.throwIfAborted();
      const request = http.request(url, { method, headers: fields, agent }, resolve);
      limitConnecting(request, protocol === 'https:' ? 'secureConnect' : 'connect');
      if (signal) endOnAbort(request, signal);
      request.on('error', reject).end(body);
    });
    return responseOf(reply);
  };
}

/** Node's own `signal` option throws an uncaught error if the whole reply has arrived and is not yet read. */
function endOnAbort(request: ClientRequest, signal: AbortSignal): void {
  let open: ClientRequest | IncomingMessage = request;
  const end = (): unknown => open.destroy(signal.reason);
  signal.addEventListener('abort', end);
  request.once('response', (reply) => (open = reply)).once('close', () => signal.removeEventListener('abort', end));
}

function limitConnecting(request: ClientRequest, connected: string): void {
  request.once('socket', (socket) => {
    if (request.reusedSocket) return;
    const timer = setTimeout(() => request.destroy(new Error(`no connection in ${CONNECT_MS / 1000}s`)), CONNECT_MS);
    for (const event of [connected, 'close']) socket.once(event, () => clearTimeout(timer));
  });
}

async function responseOf(reply: IncomingMessage): Promise<Response> {
  const { statusCode: status = 0, headersDistinct } = reply;
  const headers = Object.entries(headersDistinct).map(([name, all = []]): [string, string] => [name, all.join(', ')]);
  try {
    if (NO_BODY.has(status)) reply.resume();
    const body = NO_BODY.has(status) ? null : ReadableStream.from(await decoded(reply));
    return new Response(body as BodyInit | null, { status, headers });
  } catch (error) {
    reply.destroy();
    throw error;
  }
}

/** Some gateways compress a reply although they were asked not to. */
async function decoded(reply: IncomingMessage): Promise<Readable> {
  const encoding = reply.headers['content-encoding']?.toLowerCase() ?? '';
  if (!/^(?:(?:x-)?gzip|deflate|br)$/.test(encoding)) return reply;
  const zlib = await import('node:zlib');
  // The reader gets a failure from the stream that is returned.
  return pipeline(reply, encoding === 'br' ? zlib.createBrotliDecompress() : zlib.createUnzip(), () => undefined);
}
