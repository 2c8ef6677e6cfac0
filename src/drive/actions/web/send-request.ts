import { proxyFor } from '../../../models/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { type Environment, UserError, messageOf } from '../../../system/index.js';

interface WebRequest {
  url: URL;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  /** The policy's max_bytes. It counts bytes after decompression. */
  maxBytes: number;
}

export interface WebAnswer {
  status: number;
  location: string | null;
  contentType: string;
  /** Empty unless the request succeeded. */
  body: Buffer;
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
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'user-agent': 'review-swarm', ...headers },
      body,
      redirect: 'manual',
      dispatcher,
      signal,
    });
    if (!response.ok) await response.body?.cancel();
    return {
      status: response.status,
      location: response.headers.get('location'),
      contentType: response.headers.get('content-type') ?? '',
      body: response.ok && response.body ? await readAtMost(response.body, maxBytes) : Buffer.alloc(0),
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = messageOf((error as { cause?: unknown }).cause ?? error);
    throw new StepFailure(`The request to ${url.host} failed: ${cause}. Check the address and the network.`);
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
