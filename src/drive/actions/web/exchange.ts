import { StepFailure } from '../../../sandbox/index.js';
import type { Environment } from '../../../system/index.js';
import { redirectTarget } from './addresses.js';
import { type BoundSecret, headerOf, refuseSecretFor } from './bound-secret.js';
import { MAX_REDIRECTS, NoAnswer, type WebAnswer, isRedirect, sendRequest } from './send-request.js';

export interface HttpCall {
  method: string;
  url: URL;
  /** Their names are in lower case. */
  headers: Record<string, string>;
  body: string | undefined;
  secret: BoundSecret | null;
}

interface ExchangeLimits {
  allowed_domains: string[];
  allow_http: boolean;
  max_bytes: number;
}

/** `isFirst` is false after a redirect, when the first request may have done its work. */
export type Exchanged = { answer: WebAnswer | NoAnswer; isFirst: boolean };

/** Sends a request and follows its redirects, each within the policy. */
export async function exchange(
  first: HttpCall,
  limits: ExchangeLimits,
  env: Environment,
  signal: AbortSignal,
): Promise<Exchanged> {
  let call = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const headers = { ...call.headers, ...(call.secret && headerOf(call.secret, env)) };
    const request = { ...call, headers, maxBytes: limits.max_bytes, readsErrors: true };
    const answer = await sendRequest(request, env, signal).catch((error: unknown) => {
      if (error instanceof NoAnswer && !signal.aborted) return error;
      throw error;
    });
    if (answer instanceof NoAnswer || !isRedirect(answer.status) || answer.location === null)
      return { answer, isFirst: redirects === 0 };
    call = redirected(call, answer.status, redirectTarget(call.url, answer.location, limits));
  }
  throw new StepFailure(`${first.url.host} redirects more than ${MAX_REDIRECTS} times. Give the final address.`);
}

/** A secret that has been left behind stays so, or another host could choose what is asked with it. */
function redirected(call: HttpCall, status: number, url: URL): HttpCall {
  const becomesGet = status === 303 ? call.method !== 'HEAD' : status < 303 && call.method === 'POST';
  const isKept = (name: string): boolean =>
    name === 'content-type' ? !becomesGet : name === 'accept' || url.origin === call.url.origin;
  return {
    url,
    method: becomesGet ? 'GET' : call.method,
    body: becomesGet ? undefined : call.body,
    headers: Object.fromEntries(Object.entries(call.headers).filter(([name]) => isKept(name))),
    secret: call.secret && refuseSecretFor(url, call.secret) === null ? call.secret : null,
  };
}
