import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { startGitHub } from '../support/github-server.js';
import { createHost } from '../support/repo.js';
import { runActionBundle } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';
import { runAction } from './workflow-run.js';

const BASE = 'review-swarm/base.yaml';
const SETTINGS = `comments: quiet
dismiss: others
imports: { eslint: blocker }
patterns:
  - { name: no-console, paths: ['src/**'], match: 'console\\.log\\(', message: Use the logger, severity: blocker }
`;

/** A repository that has only the shared config, and bob's pull request that adds `code`. ESLint objects to `rate`. */
async function member(host, name, code) {
  const repo = host.create(name, { '.review-swarm/config.yaml': `extends: acme/.github/${BASE}@main\n` });
  const push = (text) => repo.pull(7, 'Add a cart', { 'src/cart.js': (code = text) });
  push(code);
  const github = await startGitHub({ repo, name });
  github.roles.bob = 'write';
  github.addPull(7, { title: 'Add a cart', fork: false, author: 'bob' });

  /** Gives the exit code, and the statuses that the run ended with. */
  async function run(event, payload, more = {}) {
    const before = github.statuses.length;
    const whole = { pull_request: github.pullJson(7), repository: github.repoJson(), ...payload };
    const ended = await runAction(github, { event, payload: whole, via: runActionBundle, ...more });
    const states = new Map(github.statuses.slice(before).map(({ context, state }) => [context, state]));
    return [ended.code, ...[...states].map((each) => each.join(': '))];
  }

  function review() {
    const cwd = tempDir();
    const physicalLocation = { artifactLocation: { uri: `file://${cwd}/src/cart.js` }, region: { startLine: 1 } };
    const result = {
      ruleId: 'no-undef',
      level: 'error',
      message: { text: 'No rate' },
      locations: [{ physicalLocation }],
    };
    const runs = [{ tool: { driver: { name: 'ESLint' } }, results: code.includes('rate') ? [result] : [] }];
    writeFileSync(join(cwd, 'eslint.sarif'), JSON.stringify({ version: '2.1.0', runs }));
    return run('pull_request', { action: 'synchronize' }, { cwd, inputs: { import: 'eslint.sarif' } });
  }

  const reply = (login, body) =>
    run('pull_request_review_comment', {
      action: 'created',
      comment: github.addReply(github.reviewComments[0], login, body),
    });
  return { github, push, review, reply, description: () => github.statuses.at(-1).description };
}

test('three repositories that share a config go from a trial to an enforced gate', async () => {
  const host = createHost();
  const shared = host.create('acme/.github', { [BASE]: `enforce: false\n${SETTINGS}` });
  const clean = await member(host, 'acme/docs', 'export const cart = [];\n');
  const logging = await member(host, 'acme/shop', 'console.log(1);\n');
  const linted = await member(host, 'acme/billing', 'export const tax = rate;\n');
  const all = [clean, logging, linted];

  for (const each of all) expect(await each.review()).toEqual([0, 'review-swarm/advisory: success']);
  expect(all.map((each) => /PASSED|FAILED/.exec(each.description())[0])).toEqual(['PASSED', 'FAILED', 'FAILED']);
  expect(logging.github.reviewComments[0].body).toMatch(/Use the logger[^]*team\/no-console[^]*\/review-swarm dismiss/);
  expect(linted.github.reviewComments[0].body).toMatch(/No rate[^]*import\/eslint\/no-undef/);

  shared.commit('End the trial', { [BASE]: SETTINGS });
  expect(await clean.review()).toEqual([0, 'review-swarm: success']);
  expect(await logging.review()).toEqual([1, 'review-swarm: failure']);
  // A run that a comment starts has no linter's output, and must not forget it.
  expect(await linted.reply('alice', '/review-swarm review')).toEqual([1, 'review-swarm: failure']);

  expect(await logging.reply('bob', '/review-swarm dismiss It is mine')).toEqual([0]);
  expect(logging.github.reviewComments.at(-1).body).toContain('dismiss: others');
  expect(await logging.reply('alice', '/review-swarm dismiss It is a script')).toEqual([0, 'review-swarm: success']);
  expect(logging.description()).toMatch(/PASSED.*alice/);
  logging.push('console.log(1);\nexport const cart = [];\n');
  expect(await logging.review()).toEqual([0, 'review-swarm: success']);

  linted.push('export const tax = 1;\n');
  expect(await linted.review()).toEqual([0, 'review-swarm: success']);
  expect(all.map(({ github }) => github.comments.length)).toEqual([0, 1, 1]);
  expect(clean.github.reviews).toEqual([]);
  expect(linted.github.comments[0].body).toContain(`at \`${shared.idOf('HEAD').slice(0, 8)}\``);
}, 180_000);
