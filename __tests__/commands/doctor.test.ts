import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { createRepo } from '../support/repo.js';
import { runCli } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';

/** A machine with git and bash, and nothing else. */
const PATH = tempDir();
for (const name of ['git', 'bash'])
  symlinkSync(execFileSync('which', [name], { encoding: 'utf8' }).trim(), join(PATH, name));

async function doctor(cwd, env = {}) {
  const { code, stdout } = await runCli(['doctor', '--format', 'json'], { cwd, env: { PATH, ...env } });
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
    sandbox: expect.stringMatching(/^warning.*install/is),
    containers: expect.stringMatching(/^warning.*Install podman/),
  });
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

test('it names the models, and tries the token on GitHub', async () => {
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
