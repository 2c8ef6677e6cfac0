// Amazon Bedrock's InvokeModelWithResponseStream. The signature and the framing are written here without AWS's packages.
import { createHash, createHmac } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { messages } from './messages.js';
import { refuseIf } from './rules.js';

export const AWS = {
  region: 'eu-west-1',
  apiKey: 'loopback-bedrock-key',
  user: { id: 'LOOPBACKUSER', secret: 'loopback-user-secret', token: undefined },
  session: { id: 'LOOPBACKSESSION', secret: 'loopback-session-secret', token: 'loopback-session-token' },
  expired: { id: 'LOOPBACKEXPIRED', secret: 'loopback-expired-secret', token: 'loopback-expired-token' },
};
const ROUTE = /^\/model\/([^/]+)\/invoke-with-response-stream$/;
const FIELDS = 'anthropic_version anthropic_beta max_tokens messages system tools tool_choice thinking output_config';
const TYPES = {
  400: 'ValidationException',
  403: 'AccessDeniedException',
  404: 'ResourceNotFoundException',
  429: 'ThrottlingException',
  503: 'ServiceUnavailableException',
};

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const escape = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Signature Version 4. */
function checkSignature({ method, url, headers }, body) {
  const signed = /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/;
  const [, id, scope, names, signature] = signed.exec(headers.authorization ?? '') ?? [];
  refuseIf(!id, 'Missing Authentication Token', 403, 'MissingAuthenticationTokenException');
  const key = [AWS.user, AWS.session, AWS.expired].find((each) => each.id === id);
  const token = 'The security token included in the request is';
  refuseIf(
    !key || key.token !== headers['x-amz-security-token'],
    `${token} invalid.`,
    403,
    'UnrecognizedClientException',
  );
  refuseIf(key === AWS.expired, `${token} expired`, 403, 'ExpiredTokenException');
  const isScoped = scope === `${headers['x-amz-date'].slice(0, 8)}/${AWS.region}/bedrock/aws4_request`;
  refuseIf(!isScoped, 'Credential should be scoped to a valid region.', 403, 'InvalidSignatureException');

  const { pathname, searchParams } = new URL(url, 'http://loopback');
  const canonical = [
    method,
    pathname.split('/').map(escape).join('/'),
    [...searchParams]
      .map((pair) => pair.map(escape).join('='))
      .sort()
      .join('&'),
    ...names.split(';').map((name) => `${name}:${headers[name]}`),
    '',
    names,
    sha256(body),
  ].join('\n');
  const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha256(canonical)].join('\n');
  const hmac = (secret, text) => createHmac('sha256', secret).update(text).digest();
  const expected = [...scope.split('/'), toSign].reduce(hmac, `AWS4${key.secret}`).toString('hex');
  const mismatch = `The request signature we calculated does not match. x-amz-security-token:${key.token}`;
  refuseIf(signature !== expected || !names.includes('host'), mismatch, 403, 'InvalidSignatureException');
}

function admit(request, body) {
  const [, model] = ROUTE.exec(request.url.split('?')[0]) ?? [];
  refuseIf(!model, 'Unknown operation', 404, 'UnknownOperationException');
  const [, key] = /^Bearer (.*)/.exec(request.headers.authorization ?? '') ?? [];
  if (key === undefined) checkSignature(request, body);
  else refuseIf(key !== AWS.apiKey, 'Authentication failed: Please make sure your API Key is valid.', 403);
  const raw = JSON.parse(body);
  refuseIf(!/^(bedrock-)?\d{4}-\d\d-\d\d$/.test(raw.anthropic_version), 'anthropic_version: Field required');
  for (const name of Object.keys(raw))
    refuseIf(!FIELDS.split(' ').includes(name), `${name}: Extra inputs are not permitted`);
  refuseIf(
    model.startsWith('anthropic.'),
    `Invocation of model ID ${model} with on-demand throughput isn’t supported. Use an inference profile.`,
  );
  return { ...raw, model: decodeURIComponent(model), stream: true };
}

function uint(value, bytes) {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

/** Node 20.12 has no `crc32`, but gzip's trailer holds one. */
const withChecksum = (bytes) => Buffer.concat([bytes, Buffer.from(gzipSync(bytes).subarray(-8, -4)).reverse()]);

/** One message of `application/vnd.amazon.eventstream`. */
function frame(event) {
  const kind = event.exception
    ? { ':message-type': 'exception', ':exception-type': event.exception }
    : { ':message-type': 'event', ':event-type': 'chunk' };
  const headers = Buffer.concat(
    Object.entries({ ...kind, ':content-type': 'application/json' }).flatMap(([name, value]) => [
      uint(name.length, 1),
      Buffer.from(name),
      uint(7, 1),
      uint(value.length, 2),
      Buffer.from(value),
    ]),
  );
  const bytes = Buffer.from(JSON.stringify(event)).toString('base64');
  const payload = Buffer.from(JSON.stringify(event.exception ? { message: event.message } : { bytes }));
  const prelude = withChecksum(Buffer.concat([uint(headers.length + payload.length + 16, 4), uint(headers.length, 4)]));
  return withChecksum(Buffer.concat([prelude, headers, payload]));
}

export const bedrock = {
  ...messages,
  route: /^\/model\//,
  admit,
  contentType: 'application/vnd.amazon.eventstream',
  frame,
  error: (_status, message) => ({ message }),
  errorHeaders: (status, code) => ({
    'x-amzn-errortype': `${code ?? TYPES[status] ?? 'InternalServerException'}:http://internal.example/`,
  }),
  overflow: { message: 'Input is too long for requested model.' },
  streamErrors: {
    error: { exception: 'modelStreamErrorException', message: 'The system encountered an unexpected error.' },
    overloaded: { exception: 'throttlingException', message: 'Too many tokens, please wait before trying again.' },
  },
};
