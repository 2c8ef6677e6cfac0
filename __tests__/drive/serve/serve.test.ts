import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { command, waitFor } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';
import { CLAIM, sharedProject } from '../memory/support.js';
import { ENV, SERVE, TOKEN, startServer } from './support.js';

const NOTE = command('note', 'echo {{task}} >> "$OUTSIDE/tasks"');
const HOLD = command('hold', `touch "$OUTSIDE/held"; ${waitFor('go')}`);
const ASK = { name: 'ask', type: 'ask', question: 'Which colour?' };

test('a task runs once under its id, with its text as data, and no step has the token', async () => {
  const { repo, word, drive } = sharedProject([NOTE, command('look', 'env')]);
  const { post, stopped, url } = await startServer(repo.dir);
  const task = { task: '$(echo run) {{task}}', id: 'cart', workflow: 'drive' };
  const replies = await Promise.all([post('/tasks', task), post('/tasks', task)]);
  const report = await stopped('cart');

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(replies).toMatchObject(Array(2).fill({ status: 202, json: { run: 'cart' } }));
  expect([report.status, word('tasks')]).toEqual(['completed', `${task.task}\n`]);
  expect(report.steps[1].output).not.toContain('REVIEW_SWARM_API_TOKEN');
  expect((await post('/tasks', task)).status).toBe(202);
  expect((await post('/tasks', { ...task, task: 'Another' })).status).toBe(409);
  expect((await post('/tasks', { ...task, id: 'CART' })).json.error).toContain('differs only in case');
  expect((await post('/tasks/cart/cancel')).status).toBe(409);
  expect((await drive(['status'])).report.runs).toHaveLength(1);
});

test('a bad request gets JSON that says what to change, and starts nothing', async () => {
  const { repo, drive } = sharedProject([NOTE], { files: { 'other.yaml': '{}' } });
  const { send, post } = await startServer(repo.dir);
  const long = JSON.stringify({ task: 'x'.repeat(70_000) });
  const cases = [
    [send('POST', '/tasks', { task: 'x' }, {}), 401, 'Authorization: Bearer'],
    [send('GET', '/tasks/x', undefined, { authorization: `Bearer ${TOKEN}x` }), 401, 'missing or wrong'],
    [send('GET', '/tasks'), 405, 'Use POST'],
    [send('GET', '/runs'), 404, 'POST /tasks'],
    [send('GET', '/tasks/latest'), 404, 'There is no task "latest"'],
    [post('/tasks/..%2Fx/cancel'), 404, 'There is no task'],
    [post('/tasks', '{“task”: “x”}'), 400, 'straight quotes'],
    [post('/tasks', {}), 400, 'has no "task"'],
    [post('/tasks', { task: ' ' }), 400, 'is empty'],
    [post('/tasks', { task: 7 }), 400, 'must be text'],
    [post('/tasks', { taks: 'x' }), 400, 'Did you mean "task"'],
    [post('/tasks', { task: `Use ${TOKEN}` }), 400, 'holds the API token'],
    [post('/tasks', { task: 'x', id: '../x' }), 400, "cannot be a run's id"],
    [post('/tasks', { task: 'x', workflow: 'other.yaml' }), 400, '--allow'],
    [post('/tasks', { task: 'x', workflow: join(repo.dir, 'drive.yaml') }), 400, '--allow'],
    [post('/tasks', { task: 'x', workflow: 'shipped:drive' }), 400, '--allow'],
    [post('/tasks', long), 413, 'over 64 KiB'],
    [post('/tasks', new Blob([long]).stream()), 413, 'over 64 KiB'],
    [post('/tasks/x/answer', { answer: 'yes', question: '1' }), 400, 'whole number'],
  ] as const;

  expect(await Promise.all(cases.map(([reply]) => reply))).toMatchObject(
    cases.map(([, status, said]) => ({ status, json: { error: expect.stringContaining(said) } })),
  );
  expect(await send('GET', '/health', undefined, {})).toMatchObject({ status: 200, json: { status: 'ok' } });
  expect((await drive(['status'])).report.runs).toEqual([]);
});

test.each([
  ['no token', [NOTE], {}, 'REVIEW_SWARM_API_TOKEN is not set'],
  ['a short token', [NOTE], { REVIEW_SWARM_API_TOKEN: 'abc' }, 'at least 12 characters'],
  [
    'a workflow that takes the token',
    [{ ...NOTE, env: ['COPY'] }],
    { ...ENV, COPY: TOKEN },
    'passes COPY into a sandbox',
  ],
  ['a broken workflow', [command('note', 'echo {{nothing}}')], ENV, 'drive.yaml cannot be served'],
])('it does not start with %s', async (_, steps, env, said) => {
  const { code, stderr } = await sharedProject(steps).text(SERVE, env);

  expect([code, stderr]).toEqual([2, expect.stringContaining(said)]);
});

slowTest('it does not start beside another server of the clone, or on a port that is taken', async () => {
  const { repo, text, machine } = sharedProject([NOTE]);
  const { url } = await startServer(repo.dir);

  expect((await text(SERVE, ENV)).stderr).toContain(`Another server has this clone's tasks: process ${process.pid}`);
  expect((await machine().text([...SERVE, '--port', new URL(url).port], ENV)).stderr).toContain(
    'another program has it',
  );
});

slowTest('a body in UTF-16, or with a byte order mark, is the same task', async () => {
  const { repo } = sharedProject([NOTE]);
  const { post } = await startServer(repo.dir);
  const json = `\uFEFF${JSON.stringify({ task: 'Mend the café page', id: 'a' })}\r\n`;

  for (const body of [json.slice(1), Buffer.from(json), Buffer.from(json, 'utf16le')])
    expect((await post('/tasks', body)).status).toBe(202);
});

slowTest('an answer is taken once, for its own question, and names who gave it', async () => {
  const { repo, text } = sharedProject([NOTE, ASK, { ...ASK, name: 'again' }]);
  const { post, stopped } = await startServer(repo.dir);
  const { run } = (await post('/tasks', { task: 'Paint it' })).json;
  expect((await stopped(run)).question).toMatchObject({ number: 1, text: 'Which colour?' });

  const answer = { answer: 'Green', question: 1, by: 'Ann' };
  const twice = await Promise.all([post(`/tasks/${run}/answer`, answer), post(`/tasks/${run}/answer`, answer)]);
  expect(twice.map(({ status }) => status).sort()).toEqual([202, 409]);
  expect((await stopped(run)).question.number).toBe(2);
  expect((await post(`/tasks/${run}/answer`, answer)).json.error).toContain('waiting on question 2');

  await post(`/tasks/${run}/answer`, { answer: 'Blue' });
  expect((await stopped(run)).steps.map(({ output }) => output)).toEqual(['', 'Green', 'Blue']);
  expect((await text(['status', run, '--format', 'html'])).stdout).toContain('Ann (through the API)');
});

slowTest('the queue is bounded, and a cancel ends a task that waits or one that runs', async () => {
  const { repo, until, word } = sharedProject([NOTE, HOLD]);
  const { post, view, stop } = await startServer(repo.dir);
  await post('/tasks', { task: 'first', id: 'first' });
  await until('held');
  for (let i = 0; i < 100; i++) await post('/tasks', { task: 'later', id: `t${i}` });

  const full = await post('/tasks', { task: 'one more' });
  expect([full.status, full.headers.get('retry-after')]).toEqual([429, '60']);
  expect((await post('/tasks', { task: 'later', id: 't5' })).status).toBe(202);
  expect([(await view('first')).status, (await view('t0')).status]).toEqual(['running', 'queued']);
  expect((await post('/tasks/t0/answer', { answer: 'yes' })).status).toBe(409);

  for (let i = 0; i < 100; i++) await post(`/tasks/t${i}/cancel`);
  expect(await view('t0')).toMatchObject({ status: 'failed', reason: 'The run was cancelled by A caller of the API.' });
  const { json } = await post('/tasks/first/cancel', { reason: 'Wrong shop', by: 'Ann' });
  expect(json).toMatchObject({
    status: 'failed',
    reason: 'The run was cancelled by Ann (through the API): Wrong shop',
  });
  await stop();
  await (await startServer(repo.dir)).stop();
  expect(word('tasks')).toBe('first\n');
});

slowTest("a task starts from the branch's tip as it is then, here or on the remote", async () => {
  const { repo, remote, machine } = sharedProject([NOTE]);
  const [alone, cloned] = [await startServer(repo.dir), await startServer(machine().clone.dir)];
  const tip = repo.commit('Move on', { 'new.txt': 'new\n' });
  repo.git('push', '--quiet', remote.url, 'main');

  for (const { post, stopped } of [alone, cloned]) {
    await post('/tasks', { task: 'x', id: 'a' });
    expect(await stopped('a')).toMatchObject({ status: 'completed', base: tip });
  }
});

slowTest("an answered task follows the remote's branch, and takes in no commit that is only in the clone", async () => {
  const { repo, remote, machine } = sharedProject([NOTE, ASK]);
  const { clone } = machine();
  const { post, stopped } = await startServer(clone.dir);
  await post('/tasks', { task: 'x', id: 'a' });
  await stopped('a');
  clone.commit('Not pushed', { 'own.txt': 'own\n' });
  const tip = repo.commit('Move on', { 'new.txt': 'new\n' });
  repo.git('push', '--quiet', remote.url, 'main');
  await post('/tasks/a/answer', { answer: 'Green' });

  expect(await stopped('a')).toMatchObject({ status: 'completed', base: tip });
});

slowTest.each(['SIGKILL', 'SIGTERM'])('after %s the next server takes up the run and the queue', async (signal) => {
  const { machine, until, word, outside, stored } = sharedProject([CLAIM, NOTE, HOLD]);
  const { dir } = machine().clone;
  const first = await startServer(dir, { spawn: true });
  for (const id of ['one', 'two', 'three']) await first.post('/tasks', { task: id, id });
  await until('held');
  const ended = first.stop(signal);
  expect((await ended).code).toBe(signal === 'SIGTERM' ? 0 : null);
  writeFileSync(join(outside, 'go'), '');

  const { stopped, stop } = await startServer(dir);
  expect((await stopped('three')).status).toBe('completed');
  await stop();
  expect(word('tasks')).toBe('one\ntwo\nthree\n');
  expect(stored().claims.map(({ status }) => status)).toEqual(Array(3).fill('completed'));
});

slowTest('a task that cannot start fails with the reason, and the queue goes on', async () => {
  const { machine, remote } = sharedProject([NOTE]);
  remote.git('branch', 'drive/taken');
  const { post, stopped } = await startServer(machine().clone.dir);
  for (const id of ['taken', 'free']) await post('/tasks', { task: 'x', id });

  expect(await stopped('taken')).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('choose another id'),
  });
  expect((await stopped('free')).status).toBe('completed');
});
