import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { runActionBundle } from '../support/run-bundle.js';
import { sampledTest, slowTest } from '../support/tiers.js';
import { BLOCKED, CLEAN, openPull } from './workflow-run.js';

const reportOf = (result) => JSON.parse(readFileSync(result.outputs.report, 'utf8'));

describe('pull_request', () => {
  test('a clean draft passes, with no checkout at all', async () => {
    const { github, head, bodies, action } = await openPull(CLEAN, { fields: { draft: true } });
    const result = await action({ via: runActionBundle });
    expect(result).toMatchObject({ code: 0, stderr: '', outputs: { verdict: 'passed' } });
    expect(result.outputs.report.startsWith(result.temp)).toBe(true);
    expect(reportOf(result).change).toMatchObject({ head, pr: 7, files: [{ path: 'cart.ts' }] });
    expect(result.summary).toContain('🎯 review-swarm: PASSED (M:pass H:pass S:pass) · probes only');
    expect(bodies()).toHaveLength(4);
    expect(github.statuses).toMatchObject([
      { sha: head, state: 'pending', target_url: `${github.url}/acme/shop/actions/runs/42` },
      { sha: head, state: 'success', description: 'PASSED (M:pass H:pass S:pass) · probes only' },
    ]);
    expect(github.writes.at(-1).path).toContain('/statuses/');
  });

  slowTest('a blocker fails the job, in a depth-1 checkout of the merge commit', async () => {
    const { repo, github, head, action } = await openPull(BLOCKED);
    repo.commit('Move on', { 'other.txt': 'other\n' });
    repo.branch('merge').git('merge', '--no-ff', '--message', 'Merge', head);
    const checkout = repo.clone('--depth=1');
    repo.git('checkout', '--quiet', 'main');

    const result = await action({ cwd: checkout.dir });
    expect(result).toMatchObject({ code: 1, outputs: { verdict: 'failed' } });
    expect(reportOf(result).change).toMatchObject({ head, files: [{ path: 'cart.ts' }] });
    expect(result.commands('error')).toEqual([
      expect.stringMatching(/^::error title=structure\/file-size.*file=cart\.ts/),
      '::error::🎯 review-swarm: FAILED (M:pass H:pass S:fail) · probes only',
    ]);
    expect(github.statesOf(head)).toEqual(['pending', 'failure']);
  });

  slowTest("after a force-push, the event's commit is reviewed and the newer comments stay", async () => {
    const { github, head, push, pullEvent, bodies, action } = await openPull();
    const payload = pullEvent();
    const next = push(BLOCKED);
    await action();
    const newer = bodies();

    expect(reportOf(await action({ payload })).change.head).toBe(head);
    expect(bodies()).toEqual(newer);
    expect(github.statesOf(head)).toEqual(['pending', 'success']);
    expect(github.statesOf(next)).toEqual(['pending', 'failure']);
  });

  slowTest('a retargeted pull request is judged by its new base, even when an old event is re-run', async () => {
    const { repo, github, pull, head, pullEvent, action } = await openPull(BLOCKED, { config: '' });
    const opened = pullEvent();
    await action();
    const strict = 'rules: { structure/file-size: { severity: blocker, maxLines: 20 } }';
    repo.branch('release').commit('Be strict', { '.review-swarm/config.yaml': strict });
    pull.base = 'release';
    await action({ payload: pullEvent('edited') });
    await action({ payload: opened });
    expect(github.statesOf(head)).toEqual(['pending', 'success', 'pending', 'failure', 'pending', 'failure']);
  });
});

slowTest('merge_group gets a status and no comments', async () => {
  const { repo, github, action } = await openPull();
  const base_sha = repo.commit('Ahead in the queue', { 'ahead.txt': 'ahead\n' });
  const head_sha = repo.branch('gh-readonly-queue/main/pr-7').commit('Merge 7', BLOCKED);
  const group = { base_sha, head_sha, base_ref: 'refs/heads/main', head_ref: 'refs/heads/gh-readonly-queue/main/pr-7' };
  const result = await action({ event: 'merge_group', payload: { merge_group: group, repository: github.repoJson() } });
  expect(reportOf(result).change).toMatchObject({ base: base_sha, head: head_sha, pr: null });
  expect(github.statesOf(head_sha)).toEqual(['pending', 'failure']);
  expect(github.comments).toEqual([]);
});

sampledTest.each([
  { event: 'workflow_dispatch', payload: { inputs: null }, inputs: { pr: '7' } },
  { event: 'workflow_dispatch', payload: { inputs: { pr: '#7' } } },
  { event: 'schedule', payload: {}, inputs: { pr: 'https://github.com/acme/shop/pull/7/files' } },
])('a named pull request is reviewed: %j', async (options) => {
  const { github, head, action } = await openPull();
  expect((await action(options)).code).toBe(0);
  expect(github.statesOf(head)).toEqual(['pending', 'success']);
});

sampledTest.each([
  [{ event: 'workflow_dispatch', payload: {} }, 'Set the input `pr`'],
  [{ event: 'push', payload: {} }, 'The event "push"'],
  [{ event: 'merge_group', payload: {} }, 'merge_group event lacks'],
  [{ inputs: { mode: 'sing' } }, 'Unknown mode "sing". Known: review, aggregate'],
  [{ inputs: { forks: 'trust' } }, 'Known: wait, probes, review.'],
  [{ inputs: { fold: 'yes' } }, 'Known: false, true.'],
  [{ inputs: { pr: '8' } }, 'no pull request #8 in acme/shop'],
  [{ inputs: { pr: 'https://github.com/other/shop/pull/7' } }, 'this workflow gates acme/shop'],
  [{ inputs: { 'github-token': '' } }, '`github-token` is empty'],
])('%j cannot start', async (options, cause) => {
  const { github, action } = await openPull();
  const result = await action(options);
  expect(result).toMatchObject({ code: 1, stderr: '' });
  expect(result.outputs).toEqual({ verdict: 'error' });
  expect(result.commands('error')).toEqual([expect.stringContaining(cause)]);
  expect(result.summary).toContain('🎯 review-swarm: ERROR');
  expect(github.writes).toEqual([]);
});
