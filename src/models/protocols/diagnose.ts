import { clip, codeOf, messageOf } from '../../system/index.js';
import { ContextOverflow, ModelError } from '../model.js';
import type { Endpoint } from './endpoint.js';
import { ReplyTooLarge } from './reply-limits.js';

export interface RequestFault {
  error: ModelError;
  /** Whether the same request might succeed later. */
  kind: 'final' | 'transient' | 'rate-limit';
  /** How long the server asked us to wait. */
  waitMs?: number;
}

/** The server will not take the request as it is. A provider may try again without the part that `detail` names. */
export class RequestRejected extends ModelError {
  constructor(
    message: string,
    readonly detail: string,
  ) {
    super(message);
  }
}

export const OVERFLOW =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|request[ _]too[ _]large|maximum (number of tokens|model length)/i;
const QUOTA = /insufficient_quota|billing_|exceeded your current quota|credit balance|(spend|spending|usage)[ _]limit/i;
/** llama.cpp gives status 500 for a feature that it lacks. */
const UNSUPPORTED = /not support|unsupported|requires --/i;
const UNTRUSTED = /self.signed certificate|unable to (verify the first|get (local )?issuer) certificate/i;
/** An error inside a stream has a type in place of a status. */
const STREAM_STATUS: [RegExp, number][] = [
  [/rate_limit/, 429],
  [/invalid_(request|prompt)/, 400],
];

/** What an error from either SDK, or from the connection under it, means for the user and for a retry. */
export function diagnose(thrown: unknown, endpoint: Endpoint): RequestFault {
  if (thrown instanceof ReplyTooLarge) return { kind: 'final', error: thrown };
  const { name, model, url, keyVariable, urlVariable } = endpoint;
  const { status, detail, codes, headers, answered } = readError(thrown, endpoint.key);
  const said = `(${status ? `${status}: ` : ''}${detail})`;
  const waitMs = retryAfter(headers);
  const final = (message: string): RequestFault => ({ kind: 'final', error: new ModelError(message) });
  const rejected = (message: string): RequestFault => ({ kind: 'final', error: new RequestRejected(message, detail) });
  const transient = (message: string): RequestFault => ({ kind: 'transient', error: new ModelError(message), waitMs });

  if (!answered && UNTRUSTED.test(detail)) {
    const cure = `Check ${urlVariable}, or set NODE_EXTRA_CA_CERTS to a file with its authority's certificate.`;
    return final(`The certificate of ${name} at ${url.origin} is not trusted ${said}. ${cure}`);
  }
  if (!answered && detail === 'bad port') {
    return final(
      `Port ${url.port} is one that \`fetch\` refuses to use. Serve ${name} on another, and set ${urlVariable}.`,
    );
  }
  if (!answered) {
    return transient(
      `The connection to ${name} at ${url.origin} failed ${said}. Check ${urlVariable} and the network.`,
    );
  }
  if (status === 401) return final(`${name} did not accept the key ${said}. Set ${keyVariable} to a valid key.`);
  if (status === 402 || (QUOTA.test(`${codes} ${detail}`) && waitMs === undefined)) {
    return final(`The account behind ${keyVariable} is out of quota ${said}. Add credit or raise its limit.`);
  }
  if (status === 403) return final(`${name} denied access ${said}. Check what ${keyVariable} is allowed to use.`);
  if (status === 413 || OVERFLOW.test(`${codes} ${detail}`)) return { kind: 'final', error: overflow(name, said) };
  if (status === 404) {
    return rejected(`${url.origin} has no model "${model}" ${said}. Check the model's name and ${urlVariable}.`);
  }
  if (status === 429 || status === 529) {
    const message = `${name} is busy or over its rate limit ${said}. Run again later, or raise the account's limit.`;
    return { kind: 'rate-limit', error: new ModelError(message), waitMs };
  }
  if (status === undefined || status === 408 || status === 409 || (status >= 500 && !UNSUPPORTED.test(detail))) {
    return transient(`${name} failed ${said}. Run again later, or choose another model.`);
  }
  return rejected(`${name} rejected the request ${said}. Check ${urlVariable}, or choose another model.`);
}

export function overflow(name: string, said: string): ContextOverflow {
  return new ContextOverflow(
    `The conversation does not fit the context of ${name} ${said}. Use a larger context, or a smaller change.`,
  );
}

/** Text from a server, made fit for a message. Some servers repeat the key that they were sent. */
export function quoteServer(text: string, key: string | undefined): string {
  // Local servers are given words such as "ollama" for a key.
  const masked = key && key.length >= 8 ? text.replaceAll(key, '[key]') : text;
  return clip(masked.replace(/\s+/g, ' ').trim(), 400);
}

interface ErrorFacts {
  /** False when the connection failed or was cut. */
  answered: boolean;
  status: number | undefined;
  detail: string;
  codes: string;
  headers: Pick<Headers, 'get'> | undefined;
}

/** By shape, since telling the SDKs' classes apart would load both. */
function readError(thrown: unknown, key: string | undefined): ErrorFacts {
  const { status, error, headers } = Object(thrown) as { status?: number; error?: unknown; headers?: Headers };
  const body = fields(fields(error).error ?? error);
  const codes = [body.type, body.code, fields(body.details).error_code].filter((c) => typeof c === 'string').join(' ');
  const answered = status !== undefined || error !== undefined;
  const own = typeof body.message === 'string' ? body.message : messageOf(thrown).replace(/^\d{3} /, '');
  return {
    answered,
    status: status ?? STREAM_STATUS.find(([type]) => type.test(codes))?.[1],
    detail: quoteServer(answered ? own : rootCause(thrown), key),
    codes,
    headers,
  };
}

function fields(value: unknown): Record<string, unknown> {
  return Object(value) as Record<string, unknown>;
}

function rootCause(error: unknown, depth = 0): string {
  const { cause } = fields(error);
  return cause && depth < 8 ? rootCause(cause, depth + 1) : messageOf(error) || (codeOf(error) ?? 'no reason given');
}

function retryAfter(headers: ErrorFacts['headers']): number | undefined {
  const after = headers?.get('retry-after') || 'absent';
  const waits = [Number(headers?.get('retry-after-ms') || NaN), Number(after) * 1000, Date.parse(after) - Date.now()];
  const wait = waits.find((ms) => Number.isFinite(ms));
  return wait === undefined ? undefined : Math.max(0, wait);
}
