const refusal = (status, message, headers = {}) => ({ status, body: { message }, headers });
const limitEndingIn = (seconds) =>
  refusal(403, 'API rate limit exceeded for 127.0.0.1.', {
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': String(Math.floor(Date.now() / 1000) + seconds),
  });

/** The ways in which one request can go wrong. `perform` does the request's work and gives its reply. */
export const FAULTS = {
  reset: ({ response }) => response.destroy(),
  hang: () => undefined,
  'lost-reply': ({ perform, response }) => {
    perform();
    response.destroy();
  },
  'cut-body': ({ perform, response }) => {
    const json = JSON.stringify(perform().body ?? {});
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(json) });
    response.write(json.slice(0, 1), () => response.destroy());
  },
  // With no length and no chunks, as from an old proxy, only the JSON itself shows that it was cut.
  'cut-unframed': ({ perform, response }) => {
    perform();
    response.socket.end('HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n');
  },
  '429': ({ send }) => send(refusal(429, 'Too Many Requests', { 'retry-after': '1' })),
  '5xx': ({ send }) => send(refusal(502, 'Server Error')),
  '5xx-after-work': ({ perform, send }) => {
    perform();
    send(refusal(502, 'Server Error'));
  },
  'secondary-limit': ({ send }) =>
    send(refusal(403, 'You have exceeded a secondary rate limit.', { 'retry-after': '1' })),
  'short-limit': ({ send }) => send(limitEndingIn(0)),
  'hour-limit': ({ send }) => send(limitEndingIn(3000)),
  locked: ({ send }) => send(refusal(403, 'Unable to create comment because issue is locked.')),
};
