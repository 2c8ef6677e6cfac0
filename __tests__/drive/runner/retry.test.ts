import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';

/** It adds a line to a file of its own, which says how often it has run. */
const counted = (name, ...dependsOn) =>
  command(name, `echo >> "$OUTSIDE/${name}"; grep -c '' "$OUTSIDE/${name}" >> ${name}`, { dependsOn });
const needsUp = (...dependsOn) => command('last', 'test -e "$OUTSIDE/up"', { dependsOn });

test('a failed run names the command that takes it up, and finished steps stand', async () => {
  const { drive, text, outside } = driveProject([counted('a'), needsUp('a')]);
  expect((await text(['run', 'drive.yaml'])).stdout).toContain('review-swarm drive retry ');
  writeFileSync(join(outside, 'up'), '');
  const { code, file } = await drive(['retry', 'latest']);
  expect([code, file('a')]).toEqual([0, '1']);
  expect(await drive(['retry', 'latest'])).toMatchObject({ code: 2, stderr: expect.stringContaining('has completed') });
});

slowTest.each(['shared', 'per-step'])('--from drops the work of a step and its dependants (%s)', async (workspace) => {
  // With clones of their own, it makes no difference that `side` finishes after `b`.
  const middle = workspace === 'shared' ? [counted('side'), counted('b', 'a')] : [counted('b', 'a'), counted('side')];
  const { drive, outside } = driveProject([counted('a'), ...middle, counted('c', 'b'), needsUp('c', 'side')], {
    sandbox: { workspace },
    swarm: { maxConcurrency: 1 },
  });
  await drive();
  expect((await drive(['retry', 'latest', '--from', 'nope'])).stderr).toContain('Unknown step "nope"');
  writeFileSync(join(outside, 'up'), '');
  const { code, file } = await drive(['retry', 'latest', '--from', 'b']);
  expect([code, ...['a', 'side', 'b', 'c'].map(file)]).toEqual([0, '1', '1', '2', '2']);
});

slowTest('a retry gets a fix that was committed since', async () => {
  const { drive, repo } = driveProject([counted('a'), command('b', 'test -e fix', { dependsOn: 'a' })]);
  await drive();
  const base = repo.commit('Fix it', { fix: '' });
  expect(await drive(['retry', 'latest'])).toMatchObject({ code: 0, report: { base } });
});

slowTest('a run that has used up its time gets all of it again', async () => {
  const { drive, outside, repo } = driveProject([needsUp()], { swarm: { timeoutMs: 3_600_000 } });
  const journal = join(repo.dir, '.git/review-swarm/runs', (await drive()).report.run, 'journal.jsonl');
  writeFileSync(journal, readFileSync(journal, 'utf8').replace(/"at":\d+/, '"at":1000'));
  writeFileSync(join(outside, 'up'), '');
  expect((await drive(['retry', 'latest'])).code).toBe(0);
});
