import { expect, test } from '@jest/globals';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { lens } from '../support/in-process.js';
import { createHost } from '../support/repo.js';
import { tempDir } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';
import { TWICE, pay } from './scripted-pull.js';
import { teamPull } from './team-pull.js';
import { runAction } from './workflow-run.js';

const PATTERN = "patterns: { name: no-console, match: 'console[.]log', message: Use the logger, severity: blocker }";
const TOKEN = 'a-token-for-the-shared-config';

async function openPull(sharedFiles) {
  const host = createHost();
  const shared = host.create('acme/.github', sharedFiles);
  const repo = host.create('acme/shop', { '.review-swarm/config.yaml': 'extends: acme/.github/base.yaml@main' });
  repo.pull(7, 'Add a cart', { 'cart.js': `console.log('${TOKEN}');\n` });
  const github = await startGitHub({ repo });
  github.addPull(7, { title: 'Add a cart', fork: false });
  const payload = { action: 'opened', number: 7, pull_request: github.pullJson(7), repository: github.repoJson() };
  return { shared, github, action: (inputs = {}) => runAction(github, { payload, inputs }) };
}

test('a shared pattern gates the pull request, and the comments name the file and mask the token', async () => {
  const { shared, github, action } = await openPull({ 'base.yaml': PATTERN });
  await action({ 'config-token': TOKEN });
  expect(github.statuses.at(-1)).toMatchObject({ context: 'review-swarm', state: 'failure' });
  const said = JSON.stringify(github.writes.map(({ body }) => body));
  expect(said).toContain(`\`acme/.github/base.yaml@main\` at \`${shared.idOf('HEAD').slice(0, 8)}\``);
  expect(said).not.toContain(TOKEN);
  expect(github.writes.find(({ path }) => path.endsWith('/reviews')).body.comments).toMatchObject([
    { path: 'cart.js', line: 1, body: expect.stringContaining('Use the logger') },
  ]);
});

test('an extended file that cannot be read is an error', async () => {
  const { github, action } = await openPull({ 'other.yaml': '' });
  await action();
  expect(github.statuses.at(-1)).toMatchObject({ context: 'review-swarm', state: 'error' });
  expect(github.comments.at(-1).body).toContain('has no file base.yaml');
});

test('a laptop with no key leaves a shared lens out, and posts no status', async () => {
  const { github } = await openPull({ 'base.yaml': '', 'lenses/api.md': 'Look at the API.' });
  const args = ['--pr', '7', '--repo', 'acme/shop', '--post'];
  const { code, report } = await lens({ dir: tempDir() }, args, { ...github.env, GITHUB_TOKEN: TOKENS.user });
  expect([code, report.complete, github.statuses]).toEqual([0, false, []]);
});

const UNREADABLE = 'extends: ./none.yaml';

slowTest("the follow-up takes over from Dependabot's own run if that could not read the config", async () => {
  const pr = await teamPull(pay(), UNREADABLE, { author: 'dependabot[bot]' });
  await pr.action({ inputs: { model: 'none' }, env: { GITHUB_ACTOR: 'dependabot[bot]' } });
  expect(pr.state()).toBe('error');
  pr.configure('');
  await pr.followUp({ inputs: { forks: 'probes' } });
  expect(pr.state()).toBe('success');
});

slowTest('an author who dismisses is answered even if the config cannot be read', async () => {
  const pr = await teamPull(pay(TWICE.quote), '');
  pr.says({ findings: [TWICE] });
  await pr.action();
  pr.configure(UNREADABLE);
  pr.github.roles.bob = 'write';
  await pr.reply('bob', '/review-swarm dismiss It is meant');
  expect([pr.state(), pr.replies()]).toEqual(['failure', [expect.stringContaining('config could not be read')]]);
});
