import { createPrivateKey, createPublicKey, generateKeyPairSync } from 'node:crypto';
import { afterEach, expect, jest, test } from '@jest/globals';
import { readAppKey } from '../../src/github/app-key.js';
import { findAppToken } from '../../src/github/app-token.js';
import { clip, clipStart, createRedactor } from '../../src/system/index.js';
import { skipWaits } from '../support/clock.js';
import { jwt, noise } from '../support/fake-secrets.js';
import { installApp, startGitHub } from '../support/github-server.js';

skipWaits();
afterEach(() => void jest.restoreAllMocks());

async function setUp(permissions?) {
  const github = await startGitHub({ repo: { url: '' } });
  const app = installApp(github, permissions);
  const env = { ...github.env, ...app.env };
  const find = (more?) =>
    findAppToken({
      repo: { owner: 'acme', name: 'shop' },
      env: more ? { ...env, ...more } : env,
      signal: new AbortController().signal,
    });
  return { github, app, find };
}

const PEM = installApp({}).privateKey;
const PKCS8 = createPrivateKey(PEM).export({ type: 'pkcs8', format: 'pem' }).toString();

test.each(
  Object.entries({
    'as downloaded': PEM,
    'as PKCS#8': PKCS8,
    'with a BOM and CRLF': `\uFEFF${PEM.replaceAll('\n', '\r\n')}`,
    'as a JSON string': JSON.stringify(PEM.replaceAll('\n', '\r\n')),
    'escaped twice': PEM.replaceAll('\n', '\\\\n'),
    'on one line, in curly quotes': `“${PEM.replaceAll('\n', ' ')}”`,
    'in base64': Buffer.from(PEM).toString('base64'),
    'in base64 of UTF-16': Buffer.from(`\uFEFF${PEM}`, 'utf16le').toString('base64'),
    'without its first and last lines': PEM.replace(/-----.*/g, ''),
  }),
)('a key is read %s', (_, pasted) => expect(readAppKey(pasted, 'KEY')).toBe(PKCS8));

test.each([
  ['cut short', PEM.split('\n')[0]],
  ['cut short', PEM.slice(0, 900)],
  ['public key', createPublicKey(PEM).export({ type: 'spki', format: 'pem' })],
  ['encrypted', createPrivateKey(PEM).export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'a' })],
  ['another kind', generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })],
  ['name of a file', '~/driver.private-key.pem'],
  ['client secret', 'ab12'.repeat(10)],
])('what is no key is named: %s', (cause, pasted) => expect(() => readAppKey(String(pasted), 'KEY')).toThrow(cause));

test('a token is for this repository and what drive needs, and is renewed before it expires', async () => {
  const all = { contents: 'write', pull_requests: 'write', workflows: 'write', administration: 'write' };
  const { github, app, find } = await setUp(all);
  const first = await find();
  expect(await find()).toBe(first);
  const narrowed = { permissions: { contents: 'write', pull_requests: 'write' }, repositories: ['shop'] };
  expect(app.tokens).toEqual([{ token: first, ...narrowed }]);

  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3 * 3_600_000);
  expect([github.accountOf(first), github.accountOf(await find())?.login]).toEqual([undefined, 'driver[bot]']);
});

test('a token that GitHub does not know yet is waited for, and the numeric app id works', async () => {
  const { github, app, find } = await setUp();
  const accountOf = jest.spyOn(github, 'accountOf').mockReturnValueOnce(undefined);
  expect(await find({ REVIEW_SWARM_APP_CLIENT_ID: '4242' })).toBe(app.tokens[0].token);
  expect(accountOf).toHaveBeenCalledTimes(2);
});

test('says what is wrong with the App', async () => {
  const { app, find } = await setUp({ contents: 'write', pull_requests: 'read' });
  await expect(find()).rejects.toThrow('may not write pull requests in acme/shop');
  await expect(find({ REVIEW_SWARM_APP_CLIENT_ID: 'Iv23liOther' })).rejects.toThrow('are of one App');
  await expect(find({ REVIEW_SWARM_APP_PRIVATE_KEY: '' })).rejects.toThrow('REVIEW_SWARM_APP_PRIVATE_KEY is empty');
  app.installed = false;
  await expect(find()).rejects.toThrow('install the App on acme/shop');
});

test('no part of an installation token outlives masking, wherever the text is cut', async () => {
  const token = `ghs_123456_${jwt({ scope: noise(300) })}`;
  const text = `url=x-access-token%3A${token} and more`;
  const cuts = [40, 80, 300, text.length - 20].flatMap((at) => [
    clip(text, at),
    clipStart(text, at),
    text.slice(0, at),
  ]);
  for (const cut of [text, ...cuts]) expect(await createRedactor({}).text(cut)).not.toMatch(/[A-Za-z0-9]{12}/);
});
