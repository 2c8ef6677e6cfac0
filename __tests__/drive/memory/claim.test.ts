import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, jest, test } from '@jest/globals';
import { withTimePassing } from '../../support/clock.js';
import { command, waitFor } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';
import { CLAIM, sharedProject } from './support.js';

const WORK = command('work', 'echo x >> "$OUTSIDE/worked"');
const MENDABLE = command('work', 'test -e "$OUTSIDE/mended"');
const ASK = { name: 'ask', type: 'ask', question: 'Go on?' };

test('a task that one machine has done is not done by another, however its key is spelt', async () => {
  const { machine, word } = sharedProject([CLAIM, WORK]);
  await machine().run('first');
  const { code, report } = await machine().run('second', ['--var', 'task= fix  THE cart\r\n']);

  expect([code, report.status, word('worked')]).toEqual([0, 'completed', 'x\n']);
  expect(report.reason).toContain('The task "Fix the cart" is claimed by the run first, which has completed.');
});

slowTest('of machines that race for a task one gets it, and claims on other tasks are all kept', async () => {
  const { machine, word, stored } = sharedProject([CLAIM, WORK]);
  const tasks = ['same', 'same', 'same', 'other', 'third'];
  const machines = tasks.map(machine);
  // Even under one id, runs on two machines are two runs.
  const runs = await Promise.all(tasks.map((task, i) => machines[i].run('run', ['--var', `task=${task}`])));

  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect(word('worked')).toBe('x\nx\nx\n');
  expect(
    stored()
      .claims.map(({ key }) => key)
      .sort(),
  ).toEqual(['other', 'same', 'third']);
  expect(stored().runs).toHaveLength(3);
});

slowTest('runs in one clone with no remote race safely too', async () => {
  const { drive, word } = sharedProject([CLAIM, WORK]);
  const runs = await Promise.all([drive(), drive(), drive()]);

  expect([runs.map(({ code }) => code), word('worked')]).toEqual([[0, 0, 0], 'x\n']);
});

slowTest('a failed run frees its task, and is retried only while no other run has it', async () => {
  const { machine, stored, outside } = sharedProject([CLAIM, MENDABLE]);
  const [one, two] = [machine(), machine()];
  expect((await one.run('first')).code).toBe(1);
  expect(stored().claims).toEqual([]);

  writeFileSync(join(outside, 'mended'), '');
  await two.run('second');
  const refused = await one.drive(['retry', 'first']);
  expect(refused.code).toBe(2);
  expect(refused.stderr).toContain(
    'The run first was not retried. The task "Fix the cart" is claimed by the run second',
  );

  await one.drive(['memory', 'forget', 'fix the cart']);
  expect((await one.drive(['retry', 'first'])).code).toBe(0);
  expect(stored().claims).toMatchObject([{ run: 'first', status: 'completed', until: null }]);
});

slowTest('a parked run keeps its task until it is cancelled', async () => {
  const { machine, stored } = sharedProject([CLAIM, ASK]);
  const one = machine();
  await one.run('first');
  expect((await machine().run('second')).report.reason).toContain('the run first, which is waiting for an answer');

  await one.drive(['cancel', 'first', 'Not this quarter']);
  expect(stored().claims).toEqual([]);
  expect(stored().runs).toMatchObject([{ status: 'cancelled', reason: expect.stringContaining('Not this quarter') }]);
});

slowTest('a lapsed claim goes to the next run, and the run that had it does no more work', async () => {
  const { machine, stored, store, word } = sharedProject([CLAIM, ASK, WORK]);
  const one = machine();
  await one.run('first');
  store({ ...stored(), claims: stored().claims.map((claim) => ({ ...claim, until: Date.now() - 1 })) });
  expect((await machine().run('second')).code).toBe(75);

  const { report } = await one.drive(['answer', 'first', 'yes']);
  expect([report.status, word('worked')]).toEqual(['failed', null]);
  expect(report.reason).toContain('it has lost its claim. The task "Fix the cart" is claimed by the run second');
  expect(stored().claims).toMatchObject([{ run: 'second' }]);
});

slowTest('a run that finds its second task claimed gives up its first', async () => {
  const both = [{ ...CLAIM, name: 'own' }, { ...CLAIM, key: 'the database' }, WORK];
  const { machine, stored } = sharedProject(both);
  await machine().run('first');
  await machine().run('second', ['--var', 'task=Another']);

  expect(stored().claims.map(({ run }) => run)).toEqual(['first', 'first']);
});

slowTest('no work starts while the remote refuses the claim, and a resume takes it', async () => {
  const { machine, remote, word } = sharedProject([CLAIM, WORK]);
  const one = machine();
  remote.git('config', 'receive.hideRefs', 'refs/review-swarm');
  const refused = await one.run('first');
  expect([refused.code, word('worked')]).toEqual([2, null]);
  expect(refused.stderr).toMatch(/The memory could not be pushed.*contents: write/);

  remote.git('config', '--unset', 'receive.hideRefs');
  expect([(await one.drive(['resume', 'first'])).code, word('worked')]).toEqual([0, 'x\n']);
});

slowTest(
  'an `always` step can tell whether its run has the task, and a list of keys is claimed whole or not at all',
  async () => {
    const keys = { name: 'parts', type: 'claim', key: '{{item}}', forEach: 'fromJSON(vars.parts)' };
    const tidy = { ...WORK, always: true, when: 'steps.claim.json.claimed' };
    const { machine, word, stored } = sharedProject([CLAIM, keys, tidy], { vars: { task: 'x', parts: '["a","b"]' } });
    const one = machine();
    await one.run('first');
    await one.run('second');
    expect(word('worked')).toBe('x\n');

    await one.run('third', ['--var', 'task=y', '--var', 'parts=["c","b"]']);
    expect(stored().claims.map(({ key }) => key)).toEqual(['x', 'a', 'b']);
  },
);

test('an empty key fails the step', async () => {
  const { drive } = sharedProject([CLAIM, WORK]);
  const { steps } = await drive(['run', 'drive.yaml', '--var', 'task= ']);

  expect(steps.claim.reason).toBe('The key {{task}} is empty, so it names no task. Give it a value.');
});

test('export refuses a claim and the memory by name', async () => {
  const { text } = sharedProject([CLAIM, command('plan', 'echo {{run.memory}}')]);
  const { code, stdout } = await text(['export', 'drive.yaml', '--out', '-']);

  expect(code).toBe(2);
  expect(stdout).toMatch(/The `claim` step claim cannot be exported[^]*`run.memory` cannot be exported/);
});

slowTest('a run that works for long renews its claim, and stops if another run has taken it', async () => {
  const { machine, stored, store, until } = sharedProject([
    CLAIM,
    command('work', `touch "$OUTSIDE/held"; ${waitFor('never')}`),
  ]);
  const one = machine();
  const quarters = async (): Promise<void> => {
    await until('held');
    const [first] = stored().claims;
    jest.setSystemTime(Date.now() + 16 * 60_000);
    jest.advanceTimersByTime(5000);
    while (stored().claims[0].until === first.until) await sleep(50);
    store({ ...stored(), claims: [{ ...stored().claims[0], run: 'second', uuid: 'second', until: null }] });
    // The renewal has to end before the next can be due.
    for (; !isOver; await sleep(100)) {
      jest.setSystemTime(Date.now() + 5 * 60_000);
      jest.advanceTimersByTime(5000);
    }
  };
  let isOver = false;
  const work = () => Promise.all([one.run('first').finally(() => (isOver = true)), quarters()]);
  const [{ report }] = await withTimePassing(0, Promise.resolve(), work);

  expect(report.reason).toContain('it has lost its claim');
  expect(stored().claims).toMatchObject([{ run: 'second' }]);
});
