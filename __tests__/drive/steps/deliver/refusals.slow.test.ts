// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { command } from '../../../support/drive.js';
import { TOKENS } from '../../../support/github-server.js';
import { testWith } from '../../../support/tools.js';
import { BUILD, DELIVER, VERIFY, hostedProject, loginOf, serveGit } from './hosted-project.js';

const late = command('late', 'echo late > b.txt', { dependsOn: ['verify'] });
const checked = (name) => command(name, `touch ${name}`, { verification: { type: 'file_exists', value: name } });

test.each([
  ['a change after the verification', [BUILD, VERIFY, late, { ...DELIVER, dependsOn: ['late'] }], 'step verify passed'],
  [
    'a merge that no verification saw',
    [checked('one'), checked('two'), { ...DELIVER, dependsOn: ['one', 'two'] }],
    'step one passed',
  ],
  [
    "a command's change to a denied path",
    [command('build', 'mkdir -p .github/workflows; touch a.txt .github/workflows/ci.yml'), VERIFY, DELIVER],
    'on the deny list',
  ],
])('refuses %s', async (_, steps, reason) => {
  const { run, pulls, branches } = await hostedProject(steps, { sandbox: { workspace: 'per-step' } });
  const ended = await run();
  expect(ended.steps.deliver).toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
  expect([ended.code, pulls(), branches()]).toEqual([1, [], '']);
});

test('finds what would stop the delivery before any step runs', async () => {
  const { run, repo, remote, github, word, pulls, branches } = await hostedProject();
  const stops = async (cure, env = {}) =>
    expect(await run(env)).toMatchObject({ code: 2, stderr: expect.stringContaining(cure) });

  await stops('pull-requests: write', { GITHUB_TOKEN: TOKENS.readOnly });
  github.noActionsPulls = true;
  await stops('Allow GitHub Actions to create and approve pull requests');
  repo.git('remote', 'set-url', 'origin', `${await serveGit(remote, TOKENS.user)}/acme/shop`);
  await stops('contents: write');
  repo.commit('Not pushed');
  await stops("not on the remote's branch main");
  expect([word('built'), pulls(), branches()]).toEqual([null, [], '']);
});

test('refuses a workflow that hands the write token to a step', async () => {
  const { run, word } = await hostedProject([{ ...BUILD, env: ['GITHUB_TOKEN'] }, VERIFY, DELIVER]);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('passes GITHUB_TOKEN into a sandbox') });
  expect(word('built')).toBeNull();
});

test('opens no ready pull request where there are no drafts', async () => {
  const { run, github, pulls } = await hostedProject();
  github.noDrafts = true;
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('no draft pull requests') });
  expect(pulls()).toEqual([]);
});

/** The forms of the token that show anywhere after a delivery from a checkout that left it in its settings. */
async function leaks(isolation) {
  // What a step sees goes into the work, where no masking could hide a leak.
  const look = command(
    'build',
    '{ env; git config --list; cat .git/config; cat "$SOURCE/.git/config"; } > a.txt; true',
  );
  const { run, repo, remote, pulls } = await hostedProject(
    [{ ...look, env: ['SOURCE'] }, { ...VERIFY, commands: ['test -s a.txt'] }, DELIVER],
    { sandbox: { isolation } },
  );
  const server = await serveGit(remote, TOKENS.actions);
  repo.git('remote', 'set-url', 'origin', `${server}/acme/shop`);
  repo.git('config', `http.${server}/.extraheader`, `AUTHORIZATION: basic ${loginOf(TOKENS.actions)}`);
  const { stdout, stderr, file } = await run(isolation === 'none' ? {} : { SOURCE: repo.dir });

  expect(pulls()).toHaveLength(1);
  expect(file('a.txt')).toContain(`${server}/acme/shop`);
  const stored = readdirSync(join(repo.dir, '.git/review-swarm'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  const all = [stdout, stderr, file('a.txt'), pulls()[0].body, ...stored].join('\n');
  return [TOKENS.actions, loginOf(TOKENS.actions)].filter((secret) => all.includes(secret));
}

test('the token is in no workspace, log or journal', async () => {
  expect(await leaks('none')).toEqual([]);
});

describe('under bubblewrap', () => {
  const check = testWith('bwrap');

  check("nor can an isolated step read it from the clone's settings", async () => {
    expect(await leaks('bubblewrap')).toEqual([]);
  });
});
