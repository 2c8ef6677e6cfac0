import { clip, objectOf } from '../../system/index.js';
import { ContextOverflow, ModelError, ModelRefusal, ModelUnavailable } from '../model.js';
import type { Endpoint } from './endpoint.js';
import { readError, rootCause } from './read-error.js';
import { ReplyTooLarge } from './reply-limits.js';

export interface RequestFault {
  error: ModelError;
  /** Whether the same request might succeed later. */
  kind: 'final' | 'transient' | 'unavailable' | 'rate-limit';
  /** How long the server asked us to wait. */
  waitMs?: number;
}

/** The server will not take the request as it is. A provider may try again without the part that `detail` names. */
export class RequestRejected extends ModelError {
  constructor(
    message: string,
    readonly detail: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** A cloud gave no token. Its SDK has already tried again where that could help. */
export class SignInFailed extends ModelUnavailable {
  constructor({ name, secrets }: Endpoint, cloud: string, error: unknown, cure: string) {
    super(`${name} could not sign in to ${cloud} (${quoteServer(rootCause(error), secrets)}). ${cure}`, false);
  }
}

export const OVERFLOW =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|request[ _]too[ _]large|maximum (number of tokens|model length)/i;
export const QUOTA =
  /insufficient_quota|billing_|exceeded your current quota|credit balance|(spend|spending|usage)[ _]limit/i;
/** llama.cpp gives status 500 for a feature that it lacks. */
const UNSUPPORTED = /not support|unsupported|requires --/i;
const UNTRUSTED = /self.signed certificate|unable to (verify the first|get (local )?issuer) certificate/i;
const WRONG_KEY = /API.key.(not.valid|invalid)/i;
export const BUSY =
  /overload|capacity|\bbusy\b|high (demand|traffic|load)|slow.?down|too.?many.?requests|pending requests|queue.{0,4}full|rate.?limit|throttl|resource.exhausted|loading model|model is (currently )?loading/i;
/** These statuses are about the server's load, whatever else the words mention. */
const TURNED_AWAY = new Set<number | undefined>([429, 503, 529]);
const FILTERED = /content.?(filter|policy|management)|(cyber|usage|safety).polic|moderation|was flagged/i;

/** What an error from either SDK, or from the connection under it, means for the user and for a retry. */
export function diagnose(thrown: unknown, endpoint: Endpoint): RequestFault {
  if (thrown instanceof ReplyTooLarge) return { kind: 'final', error: thrown };
  const { cause } = objectOf(thrown);
  if (cause instanceof SignInFailed) return { kind: 'final', error: cause };
  const { name, model, url, keyVariable, urlVariable } = endpoint;
  const { status, words, codes, waitMs, answered } = readError(thrown);
  const detail = quoteServer(words, endpoint.secrets);
  const all = `${codes} ${words}`;
  const said = `(${status ? `${status}: ` : ''}${detail})`;
  const final = (message: string): RequestFault => ({ kind: 'final', error: new ModelUnavailable(message, false) });
  const rejected = (message: string): RequestFault => ({
    kind: 'final',
    error: new RequestRejected(message, detail, status ?? 400),
  });
  const isModelsSlip = codes.includes('tool_use_failed');
  const transient = (message: string): RequestFault => ({
    kind: 'transient',
    error: isModelsSlip ? new ModelError(message) : new ModelUnavailable(message, true),
    waitMs,
  });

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
  const known = endpoint.knownFaults?.find((fault) => fault.said.test(`${status} ${all}`));
  if (known) return final(`${name} ${known.what} ${said}. ${known.cure}`);
  if (status === 401 || WRONG_KEY.test(all))
    return final(`${name} did not accept the key ${said}. Set ${keyVariable} to a valid key.`);
  if (status === 402 || isOutOfQuota(all, waitMs)) {
    return final(`The account behind ${keyVariable} is out of quota ${said}. Add credit or raise its limit.`);
  }
  if (!TURNED_AWAY.has(status) && FILTERED.test(all)) return { kind: 'final', error: refusal(name, said) };
  if (status === 403) return final(`${name} denied access ${said}. Check what ${keyVariable} is allowed to use.`);
  if (isTooLarge(status, all)) return { kind: 'final', error: overflow(name, said) };
  if (status === 404) {
    return rejected(`${url.origin} has no model "${model}" ${said}. Check the model's name and ${urlVariable}.`);
  }
  // In the words of a 400, "capacity" or "busy" can be about anything.
  if (status === 429 || status === 529 || BUSY.test(status === 400 || status === 422 ? codes : all)) {
    return { ...busy(endpoint, said), waitMs };
  }
  // Groq answers 400 when the model wrote a tool call that it cannot parse, and Bedrock 424 when the model failed.
  const mayPass = status === undefined || status === 408 || status === 409 || status === 424 || isModelsSlip;
  if (mayPass || (status >= 500 && !UNSUPPORTED.test(detail))) {
    const fault = transient(`${name} failed ${said}. Run again later, or choose another model.`);
    return status === 503 ? { ...fault, kind: 'unavailable' } : fault;
  }
  return rejected(`${name} rejected the request ${said}. Check ${urlVariable}, or choose another model.`);
}

/** A rate limit may advise a shorter prompt. It is final only if one request alone is over it, so that no wait helps. */
function isTooLarge(status: number | undefined, said: string): boolean {
  return status === 413 || (OVERFLOW.test(said) && !(status === 429 && /try again|retry/i.test(said)));
}

/** Gemini words a limit for a minute as it does one for a day, and names a short wait for both. */
function isOutOfQuota(said: string, waitMs: number | undefined): boolean {
  if (!QUOTA.test(said)) return false;
  return /PerDay/.test(said) || (waitMs === undefined && !/per.?minute/i.test(said));
}

export function busy({ name, quotaCure }: Endpoint, said: string): RequestFault {
  const cure = quotaCure ?? "Run again later, or raise the account's limit.";
  const message = `${name} is busy or over its rate limit ${said}. ${cure}`;
  return { kind: 'rate-limit', error: new ModelUnavailable(message, true) };
}

export function refusal(name: string, said: string): ModelRefusal {
  return new ModelRefusal(`${name} refused to answer ${said}. Choose another model.`);
}

export function overflow(name: string, said: string): ContextOverflow {
  return new ContextOverflow(
    `The conversation does not fit the context of ${name} ${said}. Use a larger context, or a smaller change.`,
  );
}

/** Text from a server, made fit for a message. Some servers repeat the key that they were sent. */
export function quoteServer(text: string, secrets: Iterable<string> = []): string {
  // Local servers are given words such as "ollama" for a key.
  const masked = [...secrets].reduce((rest, key) => (key.length >= 8 ? rest.replaceAll(key, '[key]') : rest), text);
  return clip(masked.replace(/\s+/g, ' ').trim(), 400);
}
