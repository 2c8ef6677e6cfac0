import { once } from 'node:events';
import { createServer } from 'node:http';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { afterEach, expect, test } from '@jest/globals';
import { clientOptions } from '../../src/models/protocols/client-options.js';
import { diagnose } from '../../src/models/protocols/diagnose.js';
import { skipWaits } from '../support/clock.js';
import { PROVIDERS, converse, open, serve } from './harness.js';

skipWaits();

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

async function listen(handler) {
  const server = createServer(handler);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as any).port}`;
}

test.each(PROVIDERS)('%s follows a redirect', async (provider) => {
  const model = await serve([{ text: 'ok' }]);
  const url = await listen(async (request, response) => {
    if (!request.url.startsWith('/moved')) return response.writeHead(308, { location: `/moved${request.url}` }).end();
    const body = Buffer.concat(await request.toArray());
    const headers = Object.entries(request.headers).filter(([name]) => /^(x-api|anthropic|auth|content-t)/.test(name));
    const reply = await fetch(model.url + request.url.slice(6), { method: 'POST', headers: headers as any, body });
    return response.writeHead(reply.status, { 'content-type': 'text/event-stream' }).end(await reply.text());
  });
  const env = { ...model.env[provider], ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: `${url}/v1` };
  const { answer, error } = await converse(await open(`${provider}:m`, env));
  expect([answer, error]).toEqual(['ok', undefined]);
});

const fetchFor = async (url) => (await clientOptions({ name: 'm', url: new URL(url) } as any, {})).fetch;

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('a reply in %s is read all the same, and never as whole if it is cut', async (encoding, pack) => {
  const chunks = [{ delta: { content: 'é' } }, { delta: {}, finish_reason: 'stop' }];
  const packed = pack(chunks.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join(''));
  const url = await listen((request, response) => {
    response.writeHead(200, { 'content-encoding': encoding, 'content-type': 'text/event-stream' });
    response.end(request.url.startsWith('/cut') ? packed.subarray(0, -20) : packed);
  });
  const ask = async (path) => converse(await open('compatible:m', { OPENAI_BASE_URL: url + path }));
  expect((await ask('/whole')).answer).toBe('é');
  expect((await ask('/cut')).error.message).toMatch(/stopped before the reply was complete|connection .* failed/);
});

test('a reply with no body is an answer, and one with an impossible status is an error', async () => {
  const url = await listen((request, response) => response.writeHead(Number(request.url.slice(1))).end());
  const send = await fetchFor(url);
  expect((await send(`${url}/204`, {})).status).toBe(204);
  await expect(send(`${url}/799`, {})).rejects.toThrow('status');
});

test('a body that breaks off, or is aborted, never reads as whole', async () => {
  const url = await listen((request, response) =>
    response.write('a', () => request.url === '/cut' && response.destroy()),
  );
  const send = await fetchFor(url);
  await expect(send(`${url}/cut`, {}).then((reply) => reply.text())).rejects.toThrow('terminated');
  const stop = new AbortController();
  const reply = await send(`${url}/hang`, { signal: stop.signal });
  stop.abort();
  await expect(reply.text()).rejects.toThrow('aborted');
});

test("an abort before the reply, or after all of it has arrived, is only that request's error", async () => {
  const url = await listen((request, response) => request.url === '/whole' && response.end('a'));
  const send = await fetchFor(url);
  await expect(send(`${url}/silent`, { signal: AbortSignal.timeout(20) })).rejects.toThrow('timeout');
  const stop = new AbortController();
  await send(`${url}/whole`, { signal: stop.signal });
  stop.abort();
  expect(await (await send(`${url}/whole`, {})).text()).toBe('a');
});

test.each([
  'self-signed certificate',
  'self-signed certificate in certificate chain',
  'unable to verify the first certificate',
  'unable to get local issuer certificate',
])('"%s" is not tried again, and has its cure', (message) => {
  const endpoint: any = { name: 'm', url: new URL('https://127.0.0.1'), urlVariable: 'URL' };
  const { kind, error } = diagnose(new Error('Connection error.', { cause: new Error(message) }), endpoint);
  expect([kind, error.message]).toEqual(['final', expect.stringContaining('NODE_EXTRA_CA_CERTS')]);
});

test('a port that fetch refuses is named, with the cure', async () => {
  const { error } = await converse(await open('compatible:m', { OPENAI_BASE_URL: 'http://127.0.0.1:6000/v1' }));
  expect(error.message).toMatch(/^Port 6000 .* on another, and set OPENAI_BASE_URL.$/);
});
