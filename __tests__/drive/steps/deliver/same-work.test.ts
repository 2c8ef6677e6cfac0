import { expect, test } from '@jest/globals';
import { chooseSamePull } from '../../../../src/drive/steps/deliver/same-work.js';
import { identityMarker } from '../../../../src/report/drive/work-identity.js';
import { command } from '../../../support/drive.js';
import { slowTest } from '../../../support/tiers.js';
import { DELIVER, VERIFY, hostedProject } from './hosted-project.js';

const OURS = { change: 'c1', task: 'a1' };
const SAME_TASK = identityMarker({ change: 'c2', task: 'a1' });

test.each([
  ['an open one for the task', { body: SAME_TASK, isOpen: true }, 'same task is open'],
  ['a closed one for the change', { body: identityMarker(OURS) }, 'closed without merging'],
  ['one that was merged meanwhile', { body: SAME_TASK, mergedAt: 11 }, 'merged while'],
  ['a closed one for the task', { body: SAME_TASK }, 'is delivered'],
  ['one that was merged before', { body: identityMarker(OURS), mergedAt: 9 }, 'is delivered'],
  ['one that only quotes a marker', { body: `Text\n${identityMarker(OURS)}`, isOpen: true }, 'is delivered'],
])('%s', (_, fields, why) => {
  const pull = { url: 'URL', branch: 'drive/1', isOpen: false, mergedAt: null, ...fields };
  expect(chooseSamePull([pull], OURS, 10)?.said[0] ?? 'is delivered').toContain(why);
});

const project = (deliver = {}) =>
  hostedProject([command('build', 'sed -i "s/^five$/"{{word}}/ a.txt'), VERIFY, { ...DELIVER, ...deliver }], {
    vars: { word: '5', task: '' },
    files: { 'a.txt': 'one\ntwo\nthree\nfour\nfive\nsix\n' },
  });

slowTest('the same change on a newer base points at the first pull request, unless that is from a fork', async () => {
  const { run, repo, pulls, branches, text } = await project();
  const first = (await run()).report.delivery;
  repo.commit('Move on', { 'a.txt': 'zero\none\ntwo\n3\nfour\nfive\nsix\n' });
  repo.git('push', '--quiet', 'origin', 'main');

  const { report, steps } = await run();
  expect(report).toMatchObject({ status: 'completed', delivery: { url: first.url, branch: first.branch } });
  expect(steps.deliver.output).toContain('same change is open');
  expect([pulls().length, branches()]).toEqual([1, first.branch]);
  for (const format of ['text', 'html'])
    expect((await text(['status', 'latest', '--format', format])).stdout).toContain('Another run has delivered this');

  pulls()[0].fork = true;
  expect((await run()).report.delivery.url).toMatch(/\/2$/);
});

slowTest.each([
  ['task', {}],
  ['key', { key: 'Say {{task}}' }],
])('another change for the same %s waits until the first is closed', async (name, deliver) => {
  const { run, pulls, repo } = await project(deliver);
  const runWith = (task) => run({}, '--var', `task=${task}`);
  await runWith('Spell it');
  repo.commit('Change the step', { 'drive.yaml': repo.git('show', 'HEAD:drive.yaml').replace('{{word}}', 'V') });
  repo.git('push', '--quiet', 'origin', 'main');
  expect((await runWith(' spell  it')).steps.deliver.output).toContain('same task is open');
  pulls()[0].state = 'closed';
  await runWith('Spell it');
  expect([name, pulls().length]).toEqual([name, 2]);
});

slowTest('away from GitHub, a branch stands for the pull request until it is deleted', async () => {
  const { drive, remote, branches } = await project({ key: 'five' });
  const { branch } = (await drive()).report.delivery;
  const other = () => drive(['run', 'drive.yaml', '--var', 'word=V']);
  expect((await other()).steps.deliver.output).toContain(`${branch} is for the same task`);
  expect(branches()).toBe(branch);
  remote.git('branch', '-D', branch);
  expect((await other()).steps.deliver.output).toMatch(/^Pushed/);
});
