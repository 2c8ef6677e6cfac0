import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterEach, expect, test } from '@jest/globals';
import { skipWaits } from '../../support/clock.js';
import { driveProject } from '../../support/drive.js';
import { problemsLike } from './harness.js';
import { call, openStep } from './outside-project.js';

skipWaits();

const SECRET = 'plain/words+only';
const JSON_TYPE = { 'content-type': 'application/json' };
const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** `answer` gives `[status, headers, body]`, or nothing for a connection that breaks. */
async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push({ method: request.method, url: request.url, headers: request.headers, body });
      const [status, headers, sent] = answer(requests.at(-1), requests.length) ?? [];
      if (status) response.writeHead(status, headers).end(sent);
      else response.destroy();
    });
  });
  servers.push(server);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const host = `127.0.0.1:${(server.address() as any).port}`;
  return { host, url: `http://${host}`, requests };
}

/** The secret TRACKER is bound to the first host. */
async function open(hosts, secret = {}, env = { TRACKER: SECRET }) {
  const secrets = [{ env: 'TRACKER', domains: hosts[0], ...secret }];
  const policy = {
    type: 'http.request',
    allowed_domains: hosts,
    allowed_methods: ['GET', 'post'],
    allow_http: true,
    secrets,
  };
  const step = await openStep([policy], env);
  return { ...step, send: (params) => step.run('http.request', params) };
}

test.each([
  [{ secret: 'TRACKER' }, null],
  [{ url: 'https://other.example.com/', secret: 'TRACKER' }, 'Sending TRACKER to other.example.com is refused'],
  [{ url: 'http://api.example.com/', secret: 'TRACKER' }, 'Plain http would expose TRACKER'],
  [{ url: 'https://example.org/' }, 'allowed_domains'],
  [{ secret: 'HOME' }, "policy's secrets has TRACKER"],
  [{ method: 'delete' }, 'allowed_methods'],
  [{ body: 'x' }, 'A GET has no body'],
  [{ method: 'POST', body: 'x', json: { a: 'b' } }, 'Keep one'],
  [{ headers: { Host: 'other.example.com' } }, 'cannot set the header Host'],
  [{ headers: { 'X-A': 'one\ntwo' } }, 'line break'],
  [{ headers: { authorization: 'x' }, secret: 'TRACKER' }, 'carries the secret'],
])('the check of %j, which sends nothing, says %s', async (params, why) => {
  const { check } = await open(['api.example.com', 'other.example.com']);
  expect(await check('http.request', { url: 'https://api.example.com/', ...params })).toEqual(problemsLike(why));
});

test.each([
  ['', 'TRACKER is not set'],
  ['short', 'too few'],
  ['two\nlong lines', 'line break'],
])('the secret %j is reported', async (TRACKER, why) => {
  const { check } = await open(['api.example.com'], {}, { TRACKER });
  expect(await check('http.request', { url: 'https://api.example.com/', secret: 'TRACKER' })).toEqual(
    problemsLike(why),
  );
});

test('values stay values, and the answer is JSON', async () => {
  const { host, url, requests } = await serve(() => [201, { ...JSON_TYPE, 'set-cookie': 'a=b' }, '{"id": 4}']);
  const { send } = await open([host], { header: 'X-Key', format: 'Token {secret}' });
  const values = { query: { q: 'a&b=c' }, json: { text: '", "admin": "yes' } };
  const { json, output } = await send({ url: `${url}/?v=1`, method: 'POST', secret: 'TRACKER', ...values });
  expect(json).toMatchObject({ status: 201, body: { id: 4 }, headers: JSON_TYPE });
  expect(output).not.toContain('cookie');
  const headers = { ...JSON_TYPE, 'x-key': `Token ${SECRET}` };
  expect(requests).toMatchObject([{ url: '/?v=1&q=a%26b%3Dc', body: JSON.stringify(values.json), headers }]);
});

test('a secret that comes back is masked: in the body, the headers, an error and a file', async () => {
  const { host, url } = await serve(({ url: path, headers: { authorization: sent } }) => {
    const forms = [sent, encodeURIComponent(sent), Buffer.from(sent).toString('base64')];
    const body = JSON.stringify(forms).replace('/', path === '/' ? '\\u002f' : '/');
    return [path === '/bad' ? 400 : 200, { ...JSON_TYPE, 'x-echo': sent }, body];
  });
  const { send, dir } = await open([host]);
  const { output } = await send({ url, secret: 'TRACKER' });
  const { message } = await send({ url: `${url}/bad`, secret: 'TRACKER' }).catch((error) => error);
  await send({ url: `${url}/file`, secret: 'TRACKER', save_to: 'out.json' });
  const said = [output, message, readFileSync(`${dir}/out.json`, 'utf8')];
  expect(said.map((each) => each.match(/\[redacted\]/g).length)).toEqual([4, 3, 3]);
  expect(said.join()).not.toContain('words');
});

test("a redirect takes the secret only to the secret's own domains", async () => {
  const stranger = await serve(() => [200]);
  const files = await serve(() => [302, { location: `${api.url}/back` }]);
  const places = { '/': '/next', '/next': files.url, '/away': stranger.url };
  const api = await serve(({ url }) => (places[url] ? [302, { location: places[url] }] : [200, {}, 'Done']));
  const { send } = await open([api.host, files.host]);
  const { json } = await send({ url: api.url, secret: 'TRACKER', headers: { 'X-Own': 'yes' } });
  expect(json).toMatchObject({ body: 'Done' });
  const bearer = `Bearer ${SECRET}`;
  expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([bearer, bearer, undefined]);
  expect(JSON.stringify(files.requests)).not.toMatch(/words|x-own/);
  await expect(send({ url: `${api.url}/away`, secret: 'TRACKER' })).rejects.toThrow('redirects elsewhere');
  expect(stranger.requests).toEqual([]);
});

test.each([
  [{}, [503], 2],
  [{}, null, 2],
  [{ method: 'POST' }, [429], 2],
  [{ method: 'POST', repeatable: true }, null, 2],
  [{ method: 'POST' }, [503], 1],
  [{ method: 'POST' }, null, 1],
])('%j that first meets %j is sent %d times', async (params, fault, times) => {
  const { host, url, requests } = await serve((_, nth) => (nth === 1 ? fault : [200]));
  const said = await (await open([host])).send({ url, ...params }).then(({ output }) => output, String);
  expect(said).toMatch(times === 1 ? /^FinalFailure.*not sent again/ : /"status":200/);
  expect(requests).toHaveLength(times);
});

test('an attempt that is taken up again repeats a POST only if it was refused', async () => {
  const { host, url, requests } = await serve((_, nth) => [[401], [202], [200]][nth - 1]);
  const { send } = await open([host]);
  const post = { url, method: 'POST', secret: 'TRACKER', pending_status: 202 };
  await expect(send(post)).rejects.toMatchObject({ name: 'OutsideFault', message: expect.stringContaining('TRACKER') });
  expect((await send(post)).pending).toBe(true);
  expect((await send(post)).pending).toBeUndefined();
  await expect(send(post)).rejects.toThrow('was interrupted');
  expect(requests).toHaveLength(3);
});

test('other statuses, and answers that are too long, fail', async () => {
  const { host, url } = await serve(({ url: path }) =>
    path === '/' ? [404, {}, 'No such'] : [200, {}, 'a'.repeat(90_000)],
  );
  const { send } = await open([host]);
  await expect(send({ url })).rejects.toThrow(/answered 404.*\nNo such/);
  expect((await send({ url, ok_status: [200, 404] })).json).toMatchObject({ status: 404, body: 'No such' });
  await expect(send({ url: `${url}/long` })).rejects.toThrow('Set save_to');
});

test("a POST that may have arrived is not sent again by the step's own retries", async () => {
  const { host, url, requests } = await serve(() => [503]);
  const policy = {
    actions: [{ type: 'http.request', allowed_domains: host, allowed_methods: 'POST', allow_http: true }],
  };
  const { steps } = await driveProject([call('post', 'http.request', { url, method: 'POST' }, { retries: 2 })], {
    policy,
  }).drive();
  expect([steps.post.reason, requests.length]).toEqual([expect.stringContaining('not sent again'), 1]);
});
