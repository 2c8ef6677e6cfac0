import { describe, expect, test } from '@jest/globals';
import { checkHost, parsePullArgument, parseRepoName, repoOfRemote } from '../../src/github/address.js';
import { apiUrl, loginHost, webUrl } from '../../src/system/github-hosts.js';
import { UserError } from '../../src/system/errors.js';

const shop = { owner: 'acme', name: 'shop' };
const enterprise = { GITHUB_API_URL: 'https://git.acme.test/api/v3/' };

describe('a pull request argument', () => {
  test.each(['68', '#68', ' 68 '])('%j is a number', (text) => {
    expect(parsePullArgument(text)).toEqual({ number: 68, repo: null, host: null });
  });

  test.each(['', '/', '/files', '/files#diff-1', '#issuecomment-9', '?w=1', '.diff'])('a URL may end in %j', (end) => {
    const address = parsePullArgument(`https://GitHub.com/acme/shop/pull/68${end}`);
    expect(address).toEqual({ number: 68, repo: shop, host: 'github.com' });
  });

  test.each([
    '',
    '0',
    '-1',
    '6.8',
    '68x',
    '99999999999999999999',
    'https://github.com/acme/shop/issues/68',
    'https://github.com/acme/shop/pull/68x',
    'ftp://github.com/acme/shop/pull/68',
  ])('%j is refused', (text) => {
    expect(() => parsePullArgument(text)).toThrow(UserError);
  });

  test('the refusal does not repeat a password', () => {
    expect(() => parsePullArgument('https://me:hunter2@github.com/acme')).toThrow('"https://github.com/acme" is not');
  });
});

test('a repository name is OWNER/NAME', () => {
  expect(parseRepoName('acme/shop.js')).toEqual({ owner: 'acme', name: 'shop.js' });
  for (const text of ['shop', 'a/b/c', 'acme/..', '../shop', 'acme/sh op']) {
    expect(() => parseRepoName(text)).toThrow('OWNER/NAME');
  }
});

describe('a remote', () => {
  test.each([
    'https://github.com/acme/shop',
    'https://me:secret@github.com/acme/shop.git/',
    'ssh://git@ssh.github.com:443/acme/shop.git',
    'git@github.com:acme/shop.git',
    'github.com:acme/shop',
    'ssh://git@git.acme.test:2222/acme/shop.git',
  ])('%s is on GitHub', (url) => {
    expect(repoOfRemote(url, enterprise)).toEqual(shop);
  });

  test.each([
    '/srv/acme/shop.git',
    'acme/shop',
    'file://github.com/acme/shop',
    'https://github.com.example.test/acme/shop',
    'https://github.com@example.test/acme/shop',
    'git@git.acme.test:acme/shop.git',
  ])('%s is not', (url) => {
    expect(repoOfRemote(url, {})).toBeNull();
  });
});

describe('hosts', () => {
  test('one that only a URL names is refused, with the way to allow it', () => {
    expect(() => checkHost('git.acme.test', {})).toThrow('GITHUB_API_URL=https://git.acme.test/api/v3');
    expect(() => checkHost('git.acme.test', enterprise)).not.toThrow();
    expect(() => checkHost(null, {})).not.toThrow();
  });

  test.each([
    [{}, 'https://api.github.com', 'github.com'],
    [enterprise, 'https://git.acme.test/api/v3', 'git.acme.test'],
    [{ GITHUB_SERVER_URL: 'https://git.acme.test' }, 'https://git.acme.test/api/v3', 'git.acme.test'],
    [{ GITHUB_SERVER_URL: 'https://acme.ghe.com' }, 'https://api.acme.ghe.com', 'acme.ghe.com'],
  ])('%j names the API and the site', (env, api, host) => {
    expect([apiUrl(env), loginHost(env), webUrl(env)]).toEqual([api, host, `https://${host}`]);
  });

  test('a malformed API address is refused by name', () => {
    expect(() => apiUrl({ GITHUB_API_URL: 'git.acme.test' })).toThrow('GITHUB_API_URL must be');
  });
});
