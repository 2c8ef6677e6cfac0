import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { TOKENS } from '../support/github-server.js';
import { callCli } from '../support/in-process.js';
import { runActionBundle } from '../support/run-bundle.js';
import { slowTest } from '../support/tiers.js';
import { teamPull } from './team-pull.js';
import { BLOCKED, CLEAN } from './workflow-run.js';

const TRIAL = 'enforce: false';
const NOTE = 'This is a trial';
const advisory = (...states) => states.map((state) => `review-swarm/advisory ${state}`);
const required = (...states) => states.map((state) => `review-swarm ${state}`);

test('a failed review says so everywhere, and draws no red cross', async () => {
  const pr = await teamPull(BLOCKED, TRIAL);
  const result = await pr.action();
  expect(result).toMatchObject({ code: 0, outputs: { verdict: 'failed' }, summary: expect.stringContaining(NOTE) });
  expect(result.commands('error')).toEqual([]);
  expect(result.commands('warning title=Would block')).toHaveLength(1);
  expect(JSON.parse(readFileSync(result.outputs.report, 'utf8'))).toMatchObject({ verdict: 'failed', enforced: false });
  expect(pr.statuses()).toEqual(advisory('pending', 'success'));
  expect(pr.description()).toBe('Trial, not enforced: FAILED (S:fail)');
  expect(pr.ours()).toEqual([
    expect.stringMatching(/a trial[^]*REVIEW_FAILED$/),
    expect.stringMatching(/FAILED.*\n\nThis is a trial/),
  ]);
  expect(pr.ours().join()).not.toMatch(/PASS|:pass/);
});

test('an error is still an error, under the advisory status', async () => {
  const pr = await teamPull(CLEAN, TRIAL);
  expect(await pr.action({ inputs: { 'anthropic-api-key': '' } })).toMatchObject({
    code: 1,
    outputs: { verdict: 'error' },
  });
  expect(pr.statuses()).toEqual(advisory('pending', 'error'));
});

slowTest('each move between trial and enforced leaves the other status alone', async () => {
  const pr = await teamPull(BLOCKED, TRIAL);
  await pr.action();
  pr.configure('');
  await pr.comment('alice', '/review-swarm review');
  expect(pr.ours().join()).not.toMatch(/trial/);
  pr.configure(TRIAL);
  const back = await pr.action();
  const trial = advisory('pending', 'success');
  expect(pr.statuses()).toEqual([...trial, ...required('pending', 'failure'), ...trial]);
  expect(back.stdout).toContain('also has the status `review-swarm` (failure)');
});

slowTest('a config that cannot be read is an error under the status that earlier runs used', async () => {
  const pr = await teamPull(CLEAN, TRIAL);
  await pr.action();
  pr.configure(`${TRIAL}\nnonsense: 1`);
  await pr.action();
  pr.push({ 'other.ts': 'export {};\n' });
  await pr.action();
  expect(pr.statuses()).toEqual(advisory('pending', 'success', 'error', 'error'));
});

slowTest('a config that cannot be read takes down a required pass, even after a trial', async () => {
  const pr = await teamPull(CLEAN, '');
  for (const settings of ['', TRIAL, 'nonsense: 1']) {
    pr.configure(`${settings}\n# Changed`);
    await pr.action();
  }
  expect(pr.statuses().at(-1)).toBe('review-swarm error');
});

slowTest.each([
  ['nothing', TRIAL, 0, []],
  ['an error over an earlier pass', '', 1, required('pending', 'success', 'error')],
])('a run that is cancelled before it has read the config leaves %s', async (_what, settings, runs, statuses) => {
  const pr = await teamPull(CLEAN, settings);
  if (runs) await pr.action();
  pr.github.before('GET /statuses', async () => {
    running.child.kill('SIGINT');
    // The request is answered only once the run has begun to wind up.
    await new Promise((resolve) => pr.github.before('GET /statuses', resolve));
  });
  const running = pr.action({ via: runActionBundle });
  expect((await running).code).toBe(1);
  expect(pr.statuses()).toEqual(statuses);
  expect(pr.ours()).toHaveLength(2 * runs);
});

slowTest('an edit before the config is read takes down an earlier pass', async () => {
  const pr = await teamPull(CLEAN, '');
  await pr.action();
  pr.github.before('PATCH /comments', () => (pr.pull.body = 'New claims'));
  await pr.action();
  expect(pr.statuses()).toEqual(required('pending', 'success', 'error'));
  expect(pr.ours()[1]).toContain('changed during the review');
});

slowTest('the jobs of a matrix, and `aggregate` on the command line', async () => {
  const pr = await teamPull(BLOCKED, `${TRIAL}\nlenses: [history, structure]`);
  const joined = await pr.matrix(['history', 'structure']);
  expect(joined).toMatchObject({ code: 0, outputs: { verdict: 'failed' } });
  expect(pr.statuses()).toEqual(advisory('pending', 'pending', 'success'));
  const local = await callCli(['aggregate', joined.results], { cwd: pr.repo.dir });
  expect(local).toMatchObject({ code: 0, stdout: expect.stringMatching(/FAILED.*\nThis is a trial/) });
  await pr.action({ inputs: { mode: 'aggregate' } });
  expect(pr.statuses().at(-1)).toBe('review-swarm/advisory error');
});

slowTest('a merge group', async () => {
  const pr = await teamPull(BLOCKED, TRIAL);
  const head_ref = `refs/heads/gh-readonly-queue/main/pr-7-${pr.head}`;
  pr.repo.git('update-ref', head_ref, pr.head);
  const merge_group = { base_sha: pr.pull.baseSha, base_ref: 'refs/heads/main', head_sha: pr.head, head_ref };
  const result = await pr.action({ event: 'merge_group', payload: { merge_group, repository: pr.github.repoJson() } });
  expect([result.code, ...pr.statuses()]).toEqual([0, ...advisory('pending', 'success')]);
});

slowTest(
  "a fork's own job is not red, and its follow-up and a refusal to prove keep to the advisory status",
  async () => {
    const pr = await teamPull(CLEAN, TRIAL, { fork: true });
    const own = await pr.action({ inputs: { 'anthropic-api-key': '', 'github-token': TOKENS.readOnly } });
    expect([own.code, own.outputs]).toEqual([0, {}]);
    await pr.followUp();
    await pr.comment('alice', '/review-swarm review');
    expect((await pr.action({ inputs: { prove: 'true' } })).code).toBe(1);
    expect(pr.statuses()).toEqual(advisory('pending', 'pending', 'pending', 'success', 'error'));
  },
);

slowTest('--post keeps its own status', async () => {
  const pr = await teamPull(BLOCKED, `${TRIAL}\ncomments: quiet`);
  const args = ['lens', '--pr', '7', '--repo', pr.github.name, '--post', '--model', 'none'];
  const { code } = await callCli(args, { cwd: pr.repo.dir, env: { ...pr.github.env, GITHUB_TOKEN: TOKENS.user } });
  expect([code, ...pr.statuses()]).toEqual([0, 'review-swarm/local pending', 'review-swarm/local success']);
  expect(pr.bodies()).toEqual([expect.stringMatching(/Local run[^]*FAILED/)]);
});
