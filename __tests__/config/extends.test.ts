import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { loadSettings } from '../../src/config/load-settings.js';
import { startGitServer } from '../support/git-server.js';
import { repositoryOf } from '../support/read-change.js';
import { createHost } from '../support/repo.js';
import { cleanEnv } from '../support/temp-dir.js';
import { sampledTest } from '../support/tiers.js';
import { CONFIG, load, refusal } from './load.js';

const pattern = (name, more = '') => `{ name: ${name}, match: x, message: m${more} }`;

describe('in this repository', () => {
  test('later files win, mappings merge, and lists add up', async () => {
    const { config } = await load({
      [CONFIG]: `extends: [./a.yaml, ./b.yaml]
ignore: own
budget: { minutes: 3 }
rules: { structure/file-size: { growth: 9 }, history/hotspot: { paths: src }, team/two: off }`,
      'a.yaml': `enforce: false
lenses: [history, security]
ignore: [a]
verify: [one, two]
budget: { tokens: 70, minutes: 1 }
rules: { structure/file-size: { severity: blocker, maxLines: 5 }, history/hotspot: off }
patterns: [${pattern('one')}, ${pattern('two')}]
prices: { model: 'openai:m', input: 1, output: 1 }`,
      'b.yaml': `enforce:
lenses: structure
verify: three
patterns: ${pattern('one', ', severity: blocker')}
prices: { model: 'openai:m', input: 2, output: 2 }`,
    });
    expect(config).toMatchObject({
      enforce: false,
      lenses: ['structure'],
      ignore: ['a', 'own'],
      verify: ['three'],
      budget: { tokens: 70, minutes: 3 },
      patterns: [{ name: 'one', severity: 'blocker' }, { name: 'two' }],
      prices: [{ input: 2 }, { input: 1 }],
    });
    expect(Object.fromEntries(config.rules)).toEqual({
      'structure/file-size': { severity: 'blocker', isSeverityNamed: true, options: { maxLines: 5, growth: 9 } },
      'history/hotspot': { severity: 'note', paths: ['src'], options: {} },
      'team/one': { severity: 'blocker', options: {} },
    });
  });

  test('reads the base, and what is reached twice applies once', async () => {
    const base = {
      [CONFIG]: 'extends: [./.review-swarm/settings.yaml, ./team/b.yaml]',
      '.review-swarm/settings.yaml': 'extends: ./team/c.yaml\neffort: low',
      '.review-swarm/lenses/api.md': 'Ours.',
      'team/b.yaml': 'extends: ./team/c.yaml',
      'team/c.yaml': 'effort: max\nignore: c',
      'team/lenses/api.md': '---\npaths: api\nmaxSeverity: concern\n---\nTheirs.',
    };
    const settings = await load(base, { head: { 'team/c.yaml': 'enforce: false' } });
    expect(settings.config).toMatchObject({ enforce: true, effort: 'low', ignore: ['c'] });
    expect(settings.lenses.get('api')).toMatchObject({
      brief: 'Theirs.\n\nOurs.',
      paths: ['api'],
      maxSeverity: 'concern',
    });
    expect(settings.extended.map(({ file, lenses }) => [file, lenses])).toEqual([
      ['./team/c.yaml', ['api']],
      ['./.review-swarm/settings.yaml', []],
      ['./team/b.yaml', []],
    ]);
    expect(settings.notices).toEqual([]);
  });

  const chain = Object.fromEntries([0, 1, 2, 3, 4, 5].map((n) => [`${n}.yaml`, `extends: ./${n + 1}.yaml`]));
  const many = Array.from({ length: 21 }, (_, n) => `./${n}.yaml`);
  test.each([
    ['./a.yaml', { 'a.yaml': '\n\nefort: low' }, 'a.yaml:3: efort: Unknown key "efort"'],
    [
      './a.yaml',
      { 'a.yaml': `\nextends: ./${CONFIG}` },
      `a.yaml:2: extends: The files extend each other in a circle: ${CONFIG} → a.yaml → ${CONFIG}`,
    ],
    ['./0.yaml', chain, '4.yaml:1: extends: The files extend each other more than 5 deep'],
    [`[${many.join()}]`, Object.fromEntries(many.map((name) => [name, ''])), 'More than 20 files'],
    ['./a.yaml', { '.review-swarm/a.yml': '' }, 'did you mean .review-swarm/a.yml?'],
    ['./a.yaml', { 'a.yaml': { link: 'README.md' } }, 'a.yaml: This is a symbolic link'],
    [
      './t/a.yaml',
      { 't/a.yaml': '', 't/lenses/x.md': '---\nmaxSeverity: low\n---\nb' },
      't/lenses/x.md:2: maxSeverity',
    ],
    ['acme/shared/a.yaml@main', {}, 'This clone has no remote'],
  ])('refuses %s: %#', async (written, files, message) => {
    expect(await refusal({ [CONFIG]: `extends: ${written}`, ...files })).toContain(message);
  });

  sampledTest.each([
    ['https://example.com/a.yaml', 'is a URL'],
    ['a.yaml', 'names no file'],
    ['acme/shared/a.yaml', 'has no @REF'],
    ['acme/shared@main', 'names no file'],
    ['acme/../a/b.yaml@main', 'names no file'],
    ['acme/shared/a.yaml@main:refs/x', 'a branch, a tag or a whole commit id'],
    ['acme/shared/a.yaml@--all', 'a branch, a tag or a whole commit id'],
    ['./../a.yaml', 'a plain path'],
    ['./a.yaml, ./b.yaml', 'several files'],
  ])('refuses the entry %s', async (written, message) => {
    expect(await refusal({ [CONFIG]: `extends: ${written}` })).toContain(message);
  });
});

describe('in another repository', () => {
  function team(written = 'acme/.github/swarm/base.yaml@main') {
    const host = createHost();
    const shared = host.create('acme/.github', {
      'swarm/base.yaml': 'extends: ./more.yaml\neffort: low',
      'more.yaml': 'ignore: vendor',
      'swarm/lenses/api.md': 'Look at the API.',
    });
    const shop = host.create('acme/shop', { [CONFIG]: `\nextends: ${written.replace('ID', shared.idOf('HEAD'))}` });
    const read = async (remote: any = { url: shop.url }, env = {}) => {
      const repo = await repositoryOf(shop, remote, cleanEnv(env));
      return loadSettings({ repo, baseTip: shop.idOf('HEAD'), head: shop.idOf('HEAD') });
    };
    return { host, shared, shop, read };
  }

  test('reads the config, what it extends and its lenses at one commit, and follows the ref', async () => {
    const { shared, read } = team();
    const { config, extended } = await read();
    expect(config).toMatchObject({ effort: 'low', ignore: ['vendor'], lenses: expect.arrayContaining(['api']) });
    expect(extended).toEqual([
      { file: 'acme/.github/more.yaml@main', commit: shared.idOf('HEAD'), lenses: [] },
      { file: 'acme/.github/swarm/base.yaml@main', commit: shared.idOf('HEAD'), lenses: ['api'] },
    ]);
    shared.commit('Break it', { 'more.yaml': '\n\nignor: a' });
    await expect(read()).rejects.toThrow(/more\.yaml@main:3: ignor: Unknown key[^\n]*$/);
  });

  test('a commit id is fetched once', async () => {
    const { shared, read } = team('acme/.github/swarm/base.yaml@ID');
    await read();
    shared.write({ '.git': null });
    expect((await read()).config.effort).toBe('low');
  });

  test('says that a ref is not there', async () => {
    await expect(team('acme/.github/swarm/base.yaml@v9').read()).rejects.toThrow(
      `${CONFIG}:2: extends: Cannot read acme/.github@v9. It has no "v9"`,
    );
  });

  test("a private one takes the config token, which the workflow's own cannot stand in for", async () => {
    const { host, read } = team();
    const server = await startGitServer(host, 'wide');
    const remote = { url: `${server.url}/acme/shop.git`, token: 'own' };
    const env = { GITHUB_SERVER_URL: server.url };
    await expect(read(remote, env)).rejects.toThrow(/own token cannot read another private repository.*`config-token`/);
    await expect(read(remote, { ...env, REVIEW_SWARM_CONFIG_TOKEN: 'old' })).rejects.toThrow('has not expired');
    expect((await read(remote, { ...env, REVIEW_SWARM_CONFIG_TOKEN: 'wide' })).config.effort).toBe('low');
    expect((await read({ url: remote.url }, { ...env, GITHUB_TOKEN: 'wide' })).config.effort).toBe('low');
  });

  test('no token goes to a host that is not the GitHub in use, nor follows a redirect', async () => {
    const { host, read } = team();
    const other = await startGitServer(host, 'wide');
    const moved = await startGitServer(host, 'wide', other.url);
    const env = { GITHUB_SERVER_URL: moved.url, REVIEW_SWARM_CONFIG_TOKEN: 'wide', GITHUB_TOKEN: 'wide' };
    for (const { url } of [other, moved]) {
      await expect(read({ url: `${url}/acme/shop.git` }, env)).rejects.toThrow('Cannot read acme/.github@main');
    }
    expect([moved.tokens, new Set(other.tokens)]).toEqual([['wide'], new Set([null])]);
  });

  test('a --config file may extend it, and the base', async () => {
    const { shop } = team();
    shop.write({ 'try.yaml': `extends: ./${CONFIG}\nignore: more` });
    const repo = await repositoryOf(shop, { url: shop.url });
    const [baseTip, configFile] = [shop.idOf('HEAD'), join(shop.dir, 'try.yaml')];
    expect((await loadSettings({ repo, baseTip, head: baseTip, configFile })).config.ignore).toEqual([
      'vendor',
      'more',
    ]);
  });
});
