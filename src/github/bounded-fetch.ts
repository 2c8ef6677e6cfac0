import { parseJson } from '../system/parse-json.js';

/**
 * A fetch that ends with `signal`, or after `timeoutMs`, and that succeeds only with a whole body:
 * Octokit takes one that breaks off for an empty list, and a list of no comments forgets every blocker.
 */
export function boundedFetch(send: typeof fetch, signal: AbortSignal, timeoutMs: number): typeof fetch {
  return async (url, init) => {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error(`timed out after ${timeoutMs / 1000} s`)), timeoutMs);
    try {
      const response = await send(url, { ...init, signal: AbortSignal.any([signal, deadline.signal]) });
      const { ok, status } = response;
      const body = await response.text();
      // A body that comes with no length ends when its connection does, so only its content shows a cut.
      if (ok && status !== 204 && parseJson(body) === undefined) throw new Error('the reply is cut short or not JSON');
      return new Response(body || null, { status, headers: Object.fromEntries(response.headers) });
    } finally {
      clearTimeout(timer);
    }
  };
}
