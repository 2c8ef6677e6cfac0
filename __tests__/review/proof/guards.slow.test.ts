// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterEach, expect, jest, test } from '@jest/globals';
import { COMMAND_LIMITS } from '../../../src/sandbox/isolation/limits.js';
import { callCli, lens } from '../../support/in-process.js';
import { createRepo } from '../../support/repo.js';
import { runCli } from '../../support/run-bundle.js';
import { tempDir } from '../../support/temp-dir.js';
import { testWith } from '../../support/tools.js';

const check = testWith('bwrap');
const PROVE = ['--prove', '--model', 'none', '--lens', 'maintainability', '--base', 'main'];
afterEach(() => void jest.restoreAllMocks());

/** A change that turns a passing suite into `script`. */
function changeTo(script, settings = {}) {
  const prove = { test: 'bash suite.sh', prepare: [], ...settings };
  const repo = createRepo({ '.review-swarm/config.yaml': JSON.stringify({ prove }), 'suite.sh': 'true\n' });
  repo.branch('change').commit('Change the suite', { 'suite.sh': `${script}\n` });
  return repo;
}

/** The runner's own folders. `left` lists the files in them. */
function ownFolders() {
  const env = { HOME: tempDir(), TMPDIR: tempDir() };
  const left = () => execFileSync('find', [...Object.values(env), '!', '-type', 'd'], { encoding: 'utf8' });
  return { env, left };
}

async function prove(repo, env = {}) {
  const { code, report } = await lens(repo, PROVE, env);
  return { code, ...report.lenses[0] };
}

check('a test that hangs is an error that names the limit and shows how far it got', async () => {
  const { env, left } = ownFolders();
  const result = await prove(changeTo('echo "connecting"; sleep 100', { minutes: 0.15 }), env);
  expect(result).toMatchObject({ code: 2, verdict: 'error' });
  expect(result.error).toMatch(/`prove.minutes` ran out while `bash suite.sh` was running.*connecting/s);
  expect(left()).toBe('');
});

check('endless output is an error that names the limit', async () => {
  const result = await prove(changeTo('yes "still waiting" | head -c 200M'));
  expect(result).toMatchObject({ code: 2, verdict: 'error' });
  expect(result.error).toMatch(/printed more than the limit of 128 MiB.*still waiting/s);
});

check('an install is limited too', async () => {
  jest.replaceProperty(COMMAND_LIMITS, 'processes', 30);
  const result = await prove(changeTo(':', { prepare: ['for i in {1..40}; do sleep 60 & done; wait'] }));
  expect(result.error).toMatch(/Preparation "1" failed. It had \d+ processes at once, and the limit is 30/);
});

check('neither an install nor a test sees a secret or writes outside, and nothing is left behind', async () => {
  const { env, left } = ownFolders();
  const outside = tempDir();
  const secrets = {
    ANTHROPIC_API_KEY: 'planted-key',
    GITHUB_TOKEN: 'planted-token',
    NPM_TOKEN: 'planted-npm',
    AWS_SESSION_TOKEN: 'planted-aws',
    CLOUDSDK_AUTH_ACCESS_TOKEN: 'planted-google',
  };
  const repo = changeTo('bash look.sh; cat installing.log; exit 1', { prepare: ['bash look.sh >installing.log || :'] });
  repo.git('config', 'http.extraheader', 'planted-header');
  writeFileSync(join(env.HOME, '.netrc'), 'planted-login');
  writeFileSync(join(repo.dir, '.git', 'notes'), 'planted-note');
  const files = [`${env.HOME}/.netrc`, `${repo.dir}/.git/config`, `${repo.dir}/.git/notes`, '.git/config'];
  const folders = [outside, env.HOME, env.TMPDIR, repo.dir, `${repo.dir}/.git/objects`];
  repo.commit('Look around', {
    'look.sh': `
      echo "seen: $({ env; git config --list; cat /proc/*/environ /proc/*/cmdline ${files.join(' ')}; } 2>&1 | grep -ac 'plante[d]-')"
      for folder in ${folders.join(' ')}; do touch "$folder/escaped" 2>/dev/null; done`,
  });

  const { findings } = await prove(repo, { ...env, ...secrets });
  expect(findings.find(({ rule }) => rule.endsWith('failing-test')).proof.output).toBe('seen: 0\nseen: 0');
  expect(folders.filter((folder) => readdirSync(folder).includes('escaped'))).toEqual([]);
  expect([left(), repo.git('status', '--porcelain', '--ignored')]).toEqual([`${env.HOME}/.netrc\n`, '']);
});

check('an install has the network, and a test does not', async () => {
  const asked = [];
  const server = createServer((request, response) => void response.end(String(asked.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const get = (path) =>
    `exec 3<>/dev/tcp/127.0.0.1/${(server.address() as any).port} && printf 'GET ${path} HTTP/1.0\\r\\n\\r\\n' >&3 && cat <&3`;
  const { findings } = await prove(changeTo(get('/test'), { prepare: [get('/install')] })).finally(() =>
    server.close(),
  );
  expect(findings.find(({ rule }) => rule.endsWith('failing-test')).proof.output).toContain('Connection refused');
  expect([...new Set(asked)]).toEqual(['/install']);
});

testWith('bwrap', 'pgrep')('Ctrl-C leaves no process and no file', async () => {
  const { env, left } = ownFolders();
  const name = `suite-${process.pid}-${Date.now()}`;
  const isRunning = () => spawnSync('pgrep', ['-f', `^${name}`]).status === 0;
  const repo = changeTo(`touch made ~/made; setsid bash -c 'exec -a ${name} sleep 100' & wait`);
  const running = runCli(['lens', ...PROVE], { cwd: repo.dir, env });
  while (!isRunning() && running.child.exitCode === null) await delay(100);
  running.child.kill('SIGINT');
  expect((await running).code).toBe(130);
  expect([isRunning(), left()]).toEqual([false, '']);
});

test('with no bubblewrap, it exits 2 with the cure and runs nothing', async () => {
  const [PATH, outside] = [tempDir(), tempDir()];
  for (const name of ['git', 'bash'])
    symlinkSync(execFileSync('which', [name], { encoding: 'utf8' }).trim(), join(PATH, name));
  const { code, stderr } = await callCli(['lens', ...PROVE], { cwd: changeTo(`: >${outside}/ran`).dir, env: { PATH } });
  expect([code, readdirSync(outside)]).toEqual([2, []]);
  expect(stderr).toMatch(/needs a sandbox.*(apt-get install bubblewrap|only on Linux)/s);
});
