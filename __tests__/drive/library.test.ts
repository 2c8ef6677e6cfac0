import { getEventListeners } from 'node:events';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { drive } from '../../src/drive/drive.js';
import { callLibrary } from '../support/call-library.js';
import { command, driveProject, waitFor } from '../support/drive.js';
import { run } from '../support/run-bundle.js';
import { cleanEnv } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';

const placeOf = ({ repo }) => ({ cwd: repo.dir, env: cleanEnv() });

test('it runs a file, tells of its progress, and resolves to the report that the command line prints', async () => {
  const project = driveProject([command('greet', 'echo {{word}} | tee said')], { vars: { word: null } });
  const [events, ids] = [[], []];
  const report = await drive({
    ...placeOf(project),
    file: 'drive.yaml',
    vars: { word: 'hello' },
    onProgress: (event) => events.push(event),
    onRunId: (id) => ids.push(id),
  });
  expect(report).toMatchObject({ status: 'completed', run: ids[0], steps: [{ name: 'greet', output: 'hello' }] });
  expect(project.repo.git('show', `${report.result}:said`)).toBe('hello');
  expect(events.map(({ kind }) => kind)).toEqual(['notice', 'started', 'output', 'ended']);
  expect((await project.drive(['status', report.run])).report).toEqual(report);
});

slowTest('a parked run goes on with an answer, and a failed one resolves', async () => {
  const project = driveProject([
    { name: 'ask', type: 'ask', question: 'Which?' },
    command('use', 'echo {{steps.ask.output}}; exit 3', { dependsOn: ['ask'] }),
  ]);
  const place = placeOf(project);
  const parked = await drive({ ...place, file: 'drive.yaml' });
  expect((await drive({ ...place, run: 'latest' })).status).toBe('parked');
  const ended = await drive({ ...place, run: parked.run, answer: 'This one' });
  expect([ended.status, ended.steps[1].output]).toEqual(['failed', 'This one']);
});

slowTest('a signal interrupts the run whatever its reason, and keeps no listener', async () => {
  const project = driveProject([command('wait', `touch "$OUTSIDE/begun"; ${waitFor('go')}`)]);
  const place = placeOf(project);
  const stop = new AbortController();
  const running = drive({ ...place, file: 'drive.yaml', signal: stop.signal });
  await project.until('begun');
  stop.abort();
  expect(await running).toMatchObject({ status: 'interrupted', reason: 'The run was interrupted.' });
  expect(getEventListeners(stop.signal, 'abort')).toEqual([]);
  await run('touch', [join(project.outside, 'go')]);
  expect((await drive({ ...place, run: 'latest' })).status).toBe('completed');
});

test.each<[any, string]>([
  [{}, 'Give either `file`'],
  [{ file: 'drive.yaml', run: 'latest' }, 'Give either `file`'],
  [{ file: 'drive.yaml', answer: 'yes' }, '`answer` needs `run`'],
  [{ run: 'latest', answer: ' ' }, '`answer` is empty'],
  [{ run: 'latest', cancel: true, retry: true }, 'Give only one of'],
  [{ run: 'latest', from: 'a' }, '`from` needs `retry`'],
  [{ run: 'latest', id: 'a' }, '`id` needs `file`'],
  [{ run: 'latest', answer: 'yes', question: 1.5 }, '`question` must be the number'],
  [{ run: 'latest' }, 'This repository has no runs'],
  [{ file: 'drive.yaml', workflow: 'other' }, 'The workflow has 1 problem'],
])('it rejects %j', async (options, message) => {
  await expect(drive({ ...placeOf(driveProject([command('a', 'true')])), ...options })).rejects.toThrow(message);
});

slowTest(
  "by default it uses the process's folder and variables, prints nothing, and leaves the process as it was",
  async () => {
    const project = driveProject([command('a', 'echo out; echo err >&2; test "$GIVEN" = yes', { env: ['GIVEN'] })]);
    const result = await callLibrary(`drive({ file: 'drive.yaml' })`, { cwd: project.repo.dir, env: { GIVEN: 'yes' } });
    expect(result).toMatchObject({ code: 0, stderr: '', value: { status: 'completed' }, isSame: true, timersLeft: 0 });
  },
);
