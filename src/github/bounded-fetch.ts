/**
 * A fetch that ends with `signal`, or after `timeoutMs`, and that reads the whole body first:
 * Octokit takes a body that breaks off for an empty success.
 */
export function boundedFetch(send: typeof fetch, signal: AbortSignal, timeoutMs: number): typeof fetch {
  return async (url, init) => {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error(`timed out after ${timeoutMs / 1000} s`)), timeoutMs);
    try {
      const response = await send(url, { ...init, signal: AbortSignal.any([signal, deadline.signal]) });
      const body = await response.arrayBuffer();
      const headers = Object.fromEntries(response.headers);
      return new Response(body.byteLength > 0 ? body : null, { status: response.status, headers });
    } finally {
      clearTimeout(timer);
    }
  };
}
