import { expect, test } from '@jest/globals';
import { checkRunId } from '../../../src/drive/project/run-id.js';
import { command, driveProject } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';

const project = () => driveProject([command('a', 'echo {{word}} >> "$OUTSIDE/ran"')], { vars: { word: 'one' } });
const named = (id, ...more) => ['run', 'drive.yaml', '--id', id, ...more];

test('the same id returns that run, unless the request differs', async () => {
  const { drive, word, repo } = project();
  const { report } = await drive(named('T-1'));
  expect(await drive(named('T-1'))).toMatchObject({ code: 0, report });
  expect((await drive(named('T-1', '--var', 'word=two'))).stderr).toContain('differs from it in the variable word');
  repo.write({ 'drive.yaml': 'workflows: []' });
  expect(await drive(named('T-1'))).toMatchObject({ code: 2, stderr: expect.stringContaining('the workflow file') });
  expect([report.run, word('ran')]).toEqual(['T-1', 'one\n']);
});

slowTest('processes that race for an id all get the one run, and "latest" goes by time', async () => {
  const { drive, spawnDrive, word } = project();
  const results = await Promise.all([1, 2, 3].map(() => spawnDrive(named('zebra'))));
  expect([results.map(({ code }) => code), word('ran')]).toEqual([[0, 0, 0], 'one\n']);
  const { run } = (await drive()).report;
  expect((await drive(['status', 'latest'])).report.run).toBe(run);
});

test.each([
  '../up',
  'a/b',
  'a.lock',
  '-x',
  'a b',
  'é',
  'a\n',
  'x'.repeat(65),
  'Latest',
  'actions-7',
  'prepare-1',
  'TAKEN',
])('%j is no id', (id) => {
  expect(() => checkRunId(id, ['taken'])).toThrow("cannot be a run's id");
});
