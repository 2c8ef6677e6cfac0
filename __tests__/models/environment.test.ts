import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { afterEach, expect, jest, test } from '@jest/globals';
import { proxyFor } from '../../src/models/protocols/client-options.js';
import { PROVIDERS, converse, open, play, serve } from './harness.js';

afterEach(() => jest.restoreAllMocks());

test.each(PROVIDERS)('%s takes nothing from process.env', async (provider) => {
  const other = await serve([{ text: 'wrong server' }]);
  const secrets = [
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'ANTHROPIC_PROFILE',
    'OPENAI_API_KEY',
    'OPENAI_ADMIN_KEY',
  ];
  jest.replaceProperty(process, 'env', {
    ...Object.fromEntries([...secrets, 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID'].map((name) => [name, 'ambient'])),
    ANTHROPIC_CUSTOM_HEADERS: 'x-extra: ambient',
    OPENAI_CUSTOM_HEADERS: 'x-extra: ambient',
    ANTHROPIC_BASE_URL: other.url,
    OPENAI_BASE_URL: `${other.url}/v1`,
  });
  const { answer, requests } = await play(provider, [{ text: 'ok' }]);
  expect(answer).toBe('ok');
  expect(JSON.stringify(requests[0].headers)).not.toContain('ambient');
});

test.each(PROVIDERS)('%s goes through the proxy that the environment names', async (provider) => {
  const server = await serve([{ text: 'ok' }]);
  const port = Number(new URL(server.url).port);
  const tunnels = [];
  const proxy = createServer().on('connect', (request, socket) => {
    const upstream = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.pipe(upstream).pipe(socket);
    tunnels.push({ target: request.url, ends: [socket, upstream] });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  try {
    const { answer } = await converse(
      await open(`${provider}:m`, {
        ...server.env[provider],
        ANTHROPIC_BASE_URL: `http://model.localhost:${port}`,
        OPENAI_BASE_URL: `http://model.localhost:${port}/v1`,
        HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as any).port}`,
      }),
    );
    expect([answer, tunnels[0].target]).toEqual(['ok', `model.localhost:${port}`]);
  } finally {
    for (const socket of tunnels.flatMap(({ ends }) => ends)) socket.destroy();
    proxy.close();
  }
});

const PROXY = 'http://proxy.test:3128';

test.each([
  ['https://api.example.test', { HTTPS_PROXY: PROXY }, PROXY],
  ['https://api.example.test', { https_proxy: 'proxy.test:3128' }, PROXY],
  ['https://api.example.test', { HTTP_PROXY: PROXY }, undefined],
  ['https://api.example.test', { HTTPS_PROXY: PROXY, NO_PROXY: 'a.test, example.test' }, undefined],
  ['https://api.example.test', { HTTPS_PROXY: PROXY, no_proxy: '.example.test:443' }, undefined],
  ['https://api.example.test', { HTTPS_PROXY: PROXY, NO_PROXY: '*' }, undefined],
  ['https://api.example.test', { HTTPS_PROXY: PROXY, NO_PROXY: 'ample.test,example.test:80' }, PROXY],
  ['http://localhost:11434', { HTTP_PROXY: PROXY }, undefined],
])('the proxy for %s with %j is %s', (url, env, proxy) => {
  expect(proxyFor(new URL(url), env)).toBe(proxy);
});

test('a proxy that cannot be used is an error, not a direct connection', () => {
  expect(() => proxyFor(new URL('https://example.test'), { HTTPS_PROXY: 'socks5://proxy.test' })).toThrow(
    'HTTPS_PROXY',
  );
});
