import { proxyFor } from '../../../models/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { type Environment, UserError, codeOf, messageOf } from '../../../system/index.js';

interface WebRequest {
  url: URL;
  /** By default GET, or POST if there is a body. */
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** The policy's max_bytes. It counts bytes after decompression. */
  maxBytes: number;
  /** Whether to read the body of an error too. */
  readsErrors?: boolean;
}

export interface WebAnswer {
  status: number;
  location: string | null;
  contentType: string;
  headers: Record<string, string>;
  /** Empty for an error, unless the request `readsErrors`. */
  body: Buffer;
}

/** The connection could not be made, or broke off. `code` is the system's. */
export class NoAnswer extends StepFailure {
  constructor(
    readonly what: string,
    readonly code: string,
  ) {
    super(`${what} Check the address and the network.`);
  }
}

export const MAX_REDIRECTS = 10;

export function isRedirect(status: number): boolean {
  return [301, 302, 303, 307, 308].includes(status);
}

/** One request. It follows no redirect, since only the caller knows where it may go. */
export async function sendRequest(request: WebRequest, env: Environment, signal: AbortSignal): Promise<WebAnswer> {
  const { url, headers, body, maxBytes } = request;
  const { default: undici } = await import('undici');
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const uri = proxyFor(url, env);
  const dispatcher = uri ? new undici.ProxyAgent({ ...patient, uri }) : new undici.Agent(patient);
  try {
    const response = await undici.fetch(url, {
      method: request.method ?? (body === undefined ? 'GET' : 'POST'),
      headers: { 'user-agent': 'review-swarm', ...headers },
      body,
      redirect: 'manual',
      dispatcher,
      signal,
    });
    const isRead = response.ok || (request.readsErrors && !isRedirect(response.status));
    if (!isRead) await response.body?.cancel();
    return {
      status: response.status,
      location: response.headers.get('location'),
      contentType: response.headers.get('content-type') ?? '',
      headers: Object.fromEntries(response.headers),
      body: isRead && response.body ? await readAtMost(response.body, maxBytes) : Buffer.alloc(0),
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = (error as { cause?: unknown }).cause ?? error;
    throw new NoAnswer(`The request to ${url.host} failed: ${messageOf(cause)}.`, codeOf(cause) ?? '');
  } finally {
    await dispatcher.destroy();
  }
}

async function readAtMost(stream: AsyncIterable<Uint8Array>, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new StepFailure(`The answer is refused: it is over the policy's max_bytes, ${maxBytes}. Raise that.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function decodeBody({ body, contentType }: WebAnswer): string {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1]).decode(body);
  } catch {
    return body.toString();
  }
}
