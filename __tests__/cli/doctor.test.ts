import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { hasOwner } from '../../src/cli/init/code-owners.js';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { callCli } from '../support/in-process.js';
import { createHost, createRepo } from '../support/repo.js';
import { tempDir } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';

/** A machine with git and bash, and nothing else. */
const PATH = tempDir();
for (const name of ['git', 'bash'])
  symlinkSync(execFileSync('which', [name], { encoding: 'utf8' }).trim(), join(PATH, name));

async function doctor(cwd, env = {}) {
  const { code, stdout } = await callCli(['doctor', '--format', 'json'], { cwd, env: { PATH, ...env } });
  return {
    code,
    ...Object.fromEntries(JSON.parse(stdout).checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`])),
  };
}

test('what only some features need is a warning with its cure', async () => {
  const repo = createRepo();
  repo.commit('More');
  expect(await doctor(repo.clone('--depth=1').dir)).toEqual({
    code: 0,
    git: expect.stringMatching(/^ok: git version/),
    history: expect.stringMatching(/^warning.*git fetch --unshallow/),
    config: 'ok: lenses: maintainability, history, structure',
    models: expect.stringMatching(/^warning.*ANTHROPIC_API_KEY/),
    github: expect.stringMatching(/^warning.*not on GitHub/),
    workflow: expect.stringMatching(/^warning.*review-swarm init/),
    owners: expect.stringMatching(/^warning.*CODEOWNERS/),
    sandbox: expect.stringMatching(/^warning.*install/is),
    prove: expect.stringMatching(/^warning: Only --prove.*prove\.test/),
    containers: expect.stringMatching(/^warning.*Install podman/),
  });
});

test.each([
  ['', 'install with `pnpm install --frozen-lockfile`, and run `pnpm test`'],
  ['verify: [make check]', 'install with `pnpm install --frozen-lockfile`, and run `make check`'],
  ['prove: { prepare: [] }', 'install nothing, and run `npm test`'],
  ['prove: { prepare: [./setup], test: ./check }', 'install with `./setup`, and run `./check`'],
])('it says what --prove would do with the config "%s"', async (config, said) => {
  const repo = createRepo({
    'package.json': '{ "scripts": { "test": "vitest" } }',
    'pnpm-lock.yaml': '',
    '.review-swarm/config.yaml': config,
  });
  expect(await doctor(repo.dir)).toMatchObject({ code: 0, prove: `ok: --prove would ${said}` });
});

test('a broken config, or no repository, is a problem', async () => {
  const broken = createRepo({ '.review-swarm/config.yaml': 'lensez: []\n' });
  expect(await doctor(broken.dir)).toMatchObject({
    code: 1,
    config: expect.stringMatching(/^problem.*config\.yaml:1.*"lenses"/s),
  });
  expect(await doctor(tempDir())).toMatchObject({
    code: 1,
    config: expect.stringContaining('not in a git repository'),
  });
});

slowTest('it names the models, and tries the token on GitHub', async () => {
  const repo = createRepo();
  const github = await startGitHub({ repo });
  repo.git('remote', 'add', 'origin', `${github.url}/acme/shop.git`);
  const env = { ...github.env, ANTHROPIC_API_KEY: 'set' };
  expect(await doctor(repo.dir, { ...env, GITHUB_TOKEN: TOKENS.user })).toMatchObject({
    models: expect.stringMatching(/^ok: anthropic:/),
    github: expect.stringMatching(/^ok: .*acme\/shop/),
  });
  expect((await doctor(repo.dir, { ...env, GITHUB_TOKEN: 'expired' })).github).toMatch(/^warning/);
  expect((await doctor(repo.dir, env)).github).toContain('There is no token');
});

test('a config is checked before it is committed, and a model that it names needs its key', async () => {
  const repo = createRepo().write({ '.review-swarm/config.yaml': 'lensez: []\n' });
  const { config } = await doctor(repo.dir);
  expect(config).toMatch(/^problem.*config\.yaml:1/s);
  expect(config).not.toContain('base');
  repo.write({ '.review-swarm/config.yaml': 'models: { history: openai }\n' });
  expect(await doctor(repo.dir)).toMatchObject({ code: 1, models: expect.stringMatching(/^problem.*OPENAI_API_KEY/s) });
});

slowTest('it follows a set-up from init to its end', async () => {
  const repo = createRepo();
  await callCli(['init', '--action', 'OWNER/review-swarm@main'], { cwd: repo.dir });
  expect((await doctor(repo.dir)).workflow).toMatch(/^warning: Replace OWNER.*follow-up.*is not committed/s);

  const path = '.github/workflows/review-swarm.yml';
  const gate = readFileSync(join(repo.dir, path), 'utf8').replace('OWNER', 'acme');
  repo.commit('Gate', {
    [path]: gate.replace(/ +statuses:.*\n/, '').replace('    types:', '    paths: [src]\n    types:'),
    '.github/workflows/review-swarm-follow-up.yml': null,
    CODEOWNERS: '/.github/ @alice\n',
  });
  expect(await doctor(repo.dir)).toMatchObject({
    workflow: expect.stringMatching(/^warning.*Add `statuses: write` to.*Remove the filter/s),
    owners: expect.stringMatching(/:\n\/\.review-swarm\/ @YOUR-ORG\/YOUR-TEAM\n\/CODEOWNERS @YOUR-ORG\/YOUR-TEAM$/),
  });

  repo.commit('Mend', { [path]: gate, CODEOWNERS: '* @alice\n' });
  expect(await doctor(repo.dir)).toMatchObject({
    workflow: expect.stringMatching(/^ok/),
    owners: expect.stringMatching(/^ok/),
  });
  expect((await doctor(repo.write({ [path]: 'on: [' }).dir)).workflow).toContain('not valid YAML');
});

test('doing as init says satisfies it, even where git ignores the files', async () => {
  const repo = createRepo({ '.gitignore': '.*\n' });
  const { stdout } = await callCli(['init', '--action', 'acme/review-swarm@v1'], { cwd: repo.dir });
  expect((await doctor(repo.dir)).workflow).toMatch(/^warning: Git ignores .*git add --force/);

  const owners = stdout.match(/\/\S+ @YOUR-.*/g).map((line) => line.replace(/@.*/, '@alice'));
  repo.write({ [/to the end of (\S+),/.exec(stdout)[1]]: owners.join('\n') });
  repo.git(.../git (add .*)/.exec(stdout)[1].split(' '));
  repo.git('commit', '--message', 'Gate');
  expect(await doctor(repo.dir)).toMatchObject({
    workflow: expect.stringMatching(/^ok/),
    owners: expect.stringMatching(/^ok/),
  });
  expect((await callCli(['init'], { cwd: repo.dir })).stdout).not.toMatch(/CODEOWNERS|git add/);
});

test('it says what a shared config brings, and where the workflows do not suit that', async () => {
  const host = createHost();
  host.create('acme/.github', {
    'base.yaml': 'enforce: false\nimports: { eslint: blocker }\npatterns: { name: no-log, match: log, message: No }',
    'lenses/api.md': 'Look at the API.',
  });
  const repo = host.create('acme/shop').clone();
  const args = ['init', '--action', 'acme/review-swarm@v1', '--extends', 'acme/.github/base.yaml@main'];
  await callCli(args, { cwd: repo.dir });
  repo.commit('Gate');
  expect(await doctor(repo.dir)).toMatchObject({
    config: expect.stringMatching(/^ok.*api\nextends acme.*\npatterns: team\/no-log\na trial/),
    workflow: expect.stringMatching(
      /^warning: The api lens needs a model.*follow-up.yml, .*review-swarm.yml, or[^\n]*$/,
    ),
  });

  const [gate, followUp] = ['', '-follow-up'].map((name) => `.github/workflows/review-swarm${name}.yml`);
  const edit = (path, from, to) => repo.write({ [path]: readFileSync(join(repo.dir, path), 'utf8').replace(from, to) });
  for (const path of [gate, followUp]) edit(path, 'model: none', 'model: none, api=openai');
  expect((await doctor(repo.dir)).workflow).toMatch(/^ok.*\nThe config names eslint, but no workflow has the input/);

  edit(gate, 'model: none, api=openai', 'model: openai');
  edit(followUp, /config-token.*/, '');
  edit(followUp, /pull_request_review_comment:\n.*/, '');
  expect((await doctor(repo.dir)).workflow.split('\n')).toEqual([
    expect.stringContaining(`${followUp} does not answer a reply`),
    expect.stringContaining(`${followUp} says \`model: none\``),
    expect.stringContaining(`${followUp} cannot read a private shared config`),
  ]);
  expect((await doctor(repo.write({ [followUp]: null }).dir)).workflow).toMatch(/^ok.*No workflow answers/s);
});

test('the repository that holds a shared config checks it before it is pushed', async () => {
  const repo = createRepo().write({ 'team/base.yaml': 'enforc: false\n' });
  const { stdout } = await callCli(['init', '--extends', './team/base.yaml'], { cwd: repo.dir });
  expect(stdout).not.toContain('CONFIG_TOKEN');
  expect((await doctor(repo.dir)).config).toMatch(/^problem.*team\/base.yaml:1.*"enforce"/s);

  repo.write({ 'team/base.yaml': 'enforce: false\n' });
  for (const said of [stdout, (await doctor(repo.dir)).owners])
    expect(said).toMatch(/\/team\/base.yaml @YOUR.*\n *\/team\/lenses\/ @YOUR/);
});

test.each([
  ['* @a', true],
  ['*.yml @a # all', true],
  ['workflows/ a@example.invalid', true],
  ['.github/workflows/ @acme/ops', true],
  ['/.github/** @a', true],
  ['/.github/* @a', false],
  ['/* @a', false],
  ['/workflows/ @a', false],
  ['# * @a', false],
  ['* @a\n/.github/workflows/', false],
  ['/.github/ @YOUR-ORG/YOUR-TEAM', false],
])('CODEOWNERS %j guards the workflow: %s', (text, wanted) => {
  expect(hasOwner(text.split('\n'), '.github/workflows/gate.yml')).toBe(wanted);
});

test.each([
  ['repo, workflow', true, 200, /^ok/],
  ['gist, repo:status', true, 200, /^warning.*scope `repo`/],
  ['repo', false, 200, /^warning.*cannot write/],
  ['', true, 403, /^warning.*`pull-requests: read`/],
])('a token with scopes "%s", push %s and %i for pull requests', async (scopes, push, status, wanted) => {
  const server = createServer(({ url }, response) => {
    const [code, body] = url.includes('/pulls') ? [status, []] : [200, { permissions: { pull: true, push } }];
    response.writeHead(code, { 'content-type': 'application/json', 'x-oauth-scopes': scopes });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  const repo = createRepo();
  repo.git('remote', 'add', 'origin', `${url}/acme/shop.git`);
  const found = await doctor(repo.dir, { GITHUB_API_URL: url, GITHUB_TOKEN: 'test-token' }).finally(() =>
    server.close(),
  );
  expect(found.github).toMatch(wanted);
});
