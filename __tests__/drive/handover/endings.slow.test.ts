import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, jest, test } from '@jest/globals';
import { command, waitFor } from '../../support/drive.js';
import { installApp } from '../../support/github-server.js';
import { tempDir } from '../../support/temp-dir.js';
import { DELIVER, ask, hostSteps } from './hosted.js';

const DAY = 86_400_000;
const BUILD = command('build', 'echo built >> work.txt');
const SCHEDULE = { event: 'schedule' };

afterEach(() => void jest.restoreAllMocks());

function passTime(ms) {
  const now = Date.now.bind(Date);
  jest.spyOn(Date, 'now').mockImplementation(() => now() + ms);
}

test('a dispatch cancels a parked run, and a stale dispatch answers nothing', async () => {
  const { action, issues, runRefs, github } = await hostSteps([BUILD, ask('first'), ask('second'), DELIVER]);
  const { outputs, summary } = await action();
  const { run } = outputs;
  for (const said of [summary, issues()[0].body]) expect(said).toMatch(/`question` set to `1`.*tick `cancel`/);
  expect(issues()[0].body).toContain(`drive cancel ${run}`);
  const answer = { run, answer: 'yes', question: '1', cancel: 'false', retry: 'false' };
  await action(answer);
  expect(await action(answer)).toMatchObject({ code: 1, summary: expect.stringContaining('waiting on question 2') });

  expect(await action({ run, cancel: 'true', reason: 'Not now' })).toMatchObject({
    code: 0,
    outputs: { status: 'failed' },
  });
  expect([runRefs(), issues()[0].state]).toEqual([[], 'closed']);
  expect(github.comments.at(-1).body).toContain('cancelled by bob: Not now');
});

test('a run that is cancelled from another machine delivers nothing', async () => {
  const OUTSIDE = tempDir();
  const slow = command('slow', `touch "$OUTSIDE/begun"; ${waitFor('go')}`);
  const { action, cli, pulls, runRefs } = await hostSteps([BUILD, ask('approve'), slow, DELIVER], {
    sandbox: { env: { OUTSIDE } },
  });
  const { run } = (await action()).outputs;
  const running = cli(['answer', run, 'yes']);
  while (!existsSync(join(OUTSIDE, 'begun'))) await sleep(20);
  expect((await cli(['cancel', run])).code).toBe(0);
  writeFileSync(join(OUTSIDE, 'go'), '');
  expect(await running).toMatchObject({ code: 1, report: { reason: expect.stringContaining('cancelled') } });
  expect([pulls(), runRefs()]).toEqual([[], []]);
});

test('a failed run is kept for a retry, holds up no tick, and is dropped by a cancel or with time', async () => {
  const OUTSIDE = tempDir();
  const { action, cli, runRefs, remote } = await hostSteps(
    [BUILD, command('flaky', 'test -e "$OUTSIDE/up"'), DELIVER],
    { sandbox: { env: { OUTSIDE } } },
  );
  const first = await action();
  expect(first.summary).toContain('`retry` ticked');
  const [second, third] = [await action({}, SCHEDULE), await action({}, SCHEDULE)];
  expect([third.outputs.status, runRefs().length]).toEqual(['failed', 3]);
  expect((await cli(['status', 'latest'])).report.run).toBe(third.outputs.run);
  await cli(['cancel', second.outputs.run]);

  writeFileSync(join(OUTSIDE, 'up'), '');
  const { run } = first.outputs;
  expect((await action({ run, retry: true, from: 'build' })).outputs.status).toBe('completed');
  expect([remote.git('show', `drive/${run}:work.txt`), runRefs().length]).toEqual(['built', 1]);
  passTime(8 * DAY);
  await action({}, SCHEDULE);
  expect(runRefs()).toEqual([]);
});

test('a scheduled tick ends a run whose question has expired, and goes ahead', async () => {
  const { action, issues, github } = await hostSteps([BUILD, { ...ask('approve'), answerWithinMs: DAY }]);
  const { run } = (await action()).outputs;
  expect(issues()[0].body).toContain('With no answer by');
  expect((await action({}, SCHEDULE)).outputs.status).toBe('waiting');
  passTime(2 * DAY);
  expect((await action({}, SCHEDULE)).outputs.status).toBe('parked');
  expect(issues().map(({ state }) => state)).toEqual(['closed', 'open']);
  expect(github.comments[0].body).toContain('Question 1 expired');
  expect((await action({ run, retry: true })).outputs.status).toBe('parked');
  expect(issues()[0].state).toBe('open');
});

test('a chosen id is known to other machines', async () => {
  const { cli } = await hostSteps([BUILD, ask('approve'), DELIVER]);
  const start = () => cli(['run', 'drive.yaml', '--id', 'ticket-7'], { env: { GITHUB_ACTIONS: 'true' } });
  const { startedAt } = (await start()).report;
  expect(await start()).toMatchObject({ code: 75, report: { startedAt } });
  expect((await cli(['answer', 'ticket-7', 'yes'])).report.delivery.branch).toBe('drive/ticket-7');
  expect(await start()).toMatchObject({ code: 2, stderr: expect.stringContaining('has delivered its work') });
});

test('a run that cannot be read makes a scheduled tick wait, and not fail', async () => {
  const { action, remote } = await hostSteps([BUILD]);
  remote.git('update-ref', 'refs/review-swarm/runs/unreadable', 'main');
  expect(await action({}, SCHEDULE)).toMatchObject({ code: 0, outputs: { status: 'waiting' } });
});

test("a run's end is reported although no token can be made for its App", async () => {
  const { cli, github } = await hostSteps([command('test', 'exit 3')]);
  const app = Object.assign(installApp(github), { installed: false });
  expect(await cli(['run', 'drive.yaml', '--announce'], { env: app.env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('install the App'),
  });
});

test('a run that extends a file and a shipped workflow goes on, and is known by its id, on other machines', async () => {
  const own = { name: 'own', steps: [ask('approve'), { ...BUILD, dependsOn: ['approve'] }] };
  const files = {
    'ci/team.yaml': JSON.stringify({ extends: 'shipped:drive', sandbox: { isolation: 'none' }, workflows: [own] }),
    'mine.yaml': 'extends: ci/team.yaml\nbudget: { tokens: 5000 }\n',
  };
  const { cli } = await hostSteps([], { files });
  const args = ['run', 'mine.yaml', '--id', 'ticket-8', '--workflow', 'own'];
  const start = () => cli(args, { env: { GITHUB_ACTIONS: 'true' } });
  expect([await start(), await start()]).toMatchObject([{ code: 75 }, { code: 75 }]);
  expect((await cli(['answer', 'ticket-8', 'yes'])).report).toMatchObject({ status: 'completed', budget: 5000 });
});
