import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, test } from '@jest/globals';
import { admit } from '../../../src/drive/actions/web/web-search.js';
import { slowTest } from '../../support/tiers.js';
import { openActions, problemsLike } from './harness.js';

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Each route is `[status, headers, body]`. Any other path is never answered. */
async function serve(routes) {
  const requests = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push({ method: request.method, headers: request.headers, body });
      const [status, headers, answer] = routes[request.url] ?? [];
      if (status) response.writeHead(status, headers).end(answer);
    });
  });
  servers.push(server);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const host = `127.0.0.1:${(server.address() as any).port}`;
  return { host, url: `http://${host}`, requests };
}

test.each([
  ['https://example.com/a', null],
  ['https://EXAMPLE.com:443/', null],
  ['https://a.b.example.org/', null],
  ['https://example.org/', 'allowed_domains'],
  ['https://badexample.org/', 'allowed_domains'],
  ['https://www.example.com/', 'allowed_domains'],
  ['https://example.com.test/', 'allowed_domains'],
  ['https://example.com:8443/', 'allowed_domains'],
  ['https://example.com@other.test/', 'user name'],
  ['http://example.com/', 'allow_http'],
  ['ftp://example.com/', 'Expected a URL'],
])('the check of %s, which sends nothing, says %s', async (url, why) => {
  const { check } = await openActions([{ type: 'web.fetch', allowed_domains: ['example.com', '*.example.org'] }]);
  expect(await check('web.fetch', { url })).toEqual(problemsLike(why));
});

test('web.fetch follows redirects only within the allowlist', async () => {
  const other = await serve({ '/': [200, {}, 'other'] });
  const { host, url } = await serve({
    '/start': [302, { location: 'page' }],
    '/page': [200, { 'content-type': 'text/plain; charset=latin1' }, Buffer.from([0xe9])],
    '/away': [301, { location: other.url }],
    '/loop': [307, { location: '/loop' }],
    '/gone': [404],
  });
  const { run } = await openActions([{ type: 'web.fetch', allowed_domains: host }]);
  expect((await run('web.fetch', { url: `${url}/start` })).output).toBe('é');
  await expect(run('web.fetch', { url: `${url}/away` })).rejects.toThrow(/redirects elsewhere.*allowed_domains/);
  await expect(run('web.fetch', { url: other.url })).rejects.toThrow('allowed_domains');
  expect(other.requests).toEqual([]);
  await expect(run('web.fetch', { url: `${url}/loop` })).rejects.toThrow('more than 10 times');
  await expect(run('web.fetch', { url: `${url}/gone` })).rejects.toThrow('answered 404');
  await expect(run('web.fetch', { url: `${url}/page` }, { network: false })).rejects.toThrow('network: false');
});

test('web.fetch limits the size after decompression, and saves bytes', async () => {
  const { host, url } = await serve({
    '/fits': [200, {}, Buffer.alloc(100)],
    '/packed': [200, { 'content-encoding': 'gzip' }, gzipSync('a'.repeat(101))],
  });
  const { run, dir } = await openActions([{ type: 'web.fetch', allowed_domains: host, max_bytes: 100 }]);
  await run('web.fetch', { url: `${url}/fits`, save_to: 'got/file' });
  expect(readFileSync(`${dir}/got/file`)).toEqual(Buffer.alloc(100));
  await expect(run('web.fetch', { url: `${url}/fits` })).rejects.toThrow('not text');
  await expect(run('web.fetch', { url: `${url}/packed` })).rejects.toThrow("the policy's max_bytes, 100");
});

slowTest('web.fetch gives up on a server that never answers', async () => {
  const { host, url } = await serve({});
  const { run } = await openActions([{ type: 'web.fetch', allowed_domains: host, max_time_sec: 1 }]);
  await expect(run('web.fetch', { url })).rejects.toThrow("the policy's max_time_sec");
});

test('web.search posts the query with its key, within the limits', async () => {
  const results = ['a', 'b'].map((title) => ({ title, url: `https://example.com/${title}`, content: 'About it' }));
  const { url, requests } = await serve({ '/': [200, {}, JSON.stringify({ results })] });
  const policy = [{ type: 'web.search', endpoint: url, api_key_env: 'KEY', max_requests_per_minute: 1 }];
  const { run, check } = await openActions(policy, {}, { KEY: 'word\n' });
  const { output } = await run('web.search', { query: 'cuda', max_results: 1 });
  expect(output).toBe('a\nhttps://example.com/a\nAbout it');
  await expect(run('web.search', { query: 'again' })).rejects.toThrow('max_requests_per_minute is 1');
  const body = '{"query":"cuda","max_results":1}';
  expect(requests).toMatchObject([{ method: 'POST', headers: { authorization: 'Bearer word' }, body }]);
  expect(await check('web.search', { query: 'q', max_results: 11 })).toEqual([expect.stringContaining('is 10')]);
  const keyless = await openActions(policy);
  expect(await keyless.check('web.search', { query: 'q' })).toEqual([expect.stringContaining('KEY is not set')]);
});

test('web.search follows no redirect, and refuses an answer of another form', async () => {
  const { url, requests } = await serve({ '/moved': [307, { location: '/odd' }], '/odd': [200, {}, '{"items":[]}'] });
  const search = async (path) =>
    (await openActions([{ type: 'web.search', endpoint: url + path }])).run('web.search', { query: 'q' });
  await expect(search('/moved')).rejects.toThrow('answered 307');
  expect(requests).toHaveLength(1);
  await expect(search('/odd')).rejects.toThrow('not JSON of the form');
});

test('the rate limit counts the last minute', () => {
  expect(() => admit([0, 10_000], 45_000, 2)).toThrow('Wait 15 s');
  expect(admit([0, 10_000], 60_000, 2)).toEqual([10_000, 60_000]);
});
