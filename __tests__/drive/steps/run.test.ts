import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { JOURNAL_FILE } from '../../../src/drive/journal/journal.js';
import { command, driveProject, waitFor } from '../../support/drive.js';
import { createRepo } from '../../support/repo.js';
import { slowTest } from '../../support/tiers.js';
import { startServer } from '../serve/support.js';
import { host } from '../handover/hosted.js';

const RUN = { name: 'spawn', type: 'run', workflow: 'child', title: 'Greet {{who}}', vars: { who: 'dear {{who}}' } };
const DELIVER = { name: 'deliver', type: 'deliver', dependsOn: ['work'] };
const DB = { name: 'db', command: 'echo up >> "$OUTSIDE/db"; sleep 600', ready: 'test -e "$OUTSIDE/db"' };

function family(steps: object[], childSteps: object[], { parent = {}, ...more }: any = {}) {
  const project = driveProject([]);
  const sandbox = { isolation: 'none', env: { OUTSIDE: project.outside } };
  const workflows = [
    { name: 'parent', steps, ...parent },
    { name: 'child', steps: childSteps },
  ];
  const file = JSON.stringify({ vars: { who: 'Ann' }, sandbox, workflows, ...more }, null, 2);
  project.repo.commit('Add the workflows', { 'drive.yaml': file });
  return { ...project, say: (name) => writeFileSync(join(project.outside, name), '') };
}

describe('a run step', () => {
  test("runs a workflow from the parent's base, and names its outcome", async () => {
    const first = command('first', 'echo parent > parent.txt');
    const { drive, text, repo } = family(
      [first, { ...RUN, dependsOn: ['first'] }],
      [command('work', 'echo {{who}} > a.txt'), DELIVER],
    );
    const { report, steps } = await drive();
    const [child] = report.children;
    expect(child).toMatchObject({ title: 'Greet Ann', status: 'completed' });
    expect(JSON.parse(steps.spawn.output)).toMatchObject({ run: child.run, status: 'completed' });
    expect(repo.git('diff', '--name-only', report.base, child.ref)).toBe('a.txt');
    expect(repo.git('show', `${child.ref}:a.txt`)).toBe('dear Ann');
    expect((await drive(['status', child.run])).report.parent).toBe(report.run);
    for (const format of ['text', 'html'])
      expect((await text(['status', 'latest', '--format', format])).stdout).toContain(
        `Greet Ann: completed · run ${child.run}`,
      );
  });

  slowTest('goes on after a child that fails, fails the run, and retries only that child', async () => {
    const list = command('list', `echo '["a", "b", "c"]'`, { output: { type: 'array' } });
    const each = {
      ...RUN,
      dependsOn: ['list'],
      forEach: 'steps.list.json',
      onItemFailure: 'continue',
      vars: { who: '{{item}}' },
    };
    const work = command('work', 'printf {{who}} >> "$OUTSIDE/ran"; [ {{who}} != b ] || [ -e "$OUTSIDE/mended" ]');
    const { drive, word, say } = family([list, each], [work]);
    const failed = await drive();
    expect([failed.code, word('ran')]).toEqual([1, 'abc']);
    expect(failed.report.children.map(({ status }) => status)).toEqual(['completed', 'failed', 'completed']);
    say('mended');
    const retried = await drive(['retry', 'latest']);
    expect([retried.code, word('ran')]).toEqual([0, 'abcb']);
    expect(retried.report.children).toMatchObject(
      failed.report.children.map(({ run }) => ({ run, status: 'completed' })),
    );
  });

  slowTest("asks a child's questions, and passes each answer to its own question only", async () => {
    const asks = [
      { name: 'one', type: 'ask', question: 'First?' },
      { name: 'two', type: 'ask', question: 'Second?', dependsOn: ['one'] },
    ];
    const { drive } = family([RUN], asks);
    const { report, code } = await drive();
    const [{ run }] = report.children;
    expect([code, report.question.text]).toEqual([75, expect.stringContaining('First?')]);
    await drive(['answer', run, 'given to the child']);
    expect((await drive(['answer', 'latest', 'too late'])).report.question.text).toContain('Second?');
    expect((await drive(['answer', 'latest', 'passed on'])).code).toBe(0);
    expect((await drive(['status', run])).report.steps.map(({ output }) => output)).toEqual([
      'given to the child',
      'passed on',
    ]);
  });

  slowTest('cancels a child with its parent, and takes both up in a retry', async () => {
    const { drive, until, say } = family([RUN], [command('work', `touch "$OUTSIDE/began"; ${waitFor('go')}`)]);
    const running = drive();
    await until('began');
    const [child] = (await drive(['cancel', 'latest'])).report.children;
    expect((await running).code).toBe(1);
    expect((await drive(['status', child.run])).report).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('its parent'),
    });
    say('go');
    expect((await drive(['retry', 'latest'])).report.children).toMatchObject([{ run: child.run, status: 'completed' }]);
  });

  slowTest('does not start again a child that a person has cancelled', async () => {
    const { drive, until } = family(
      [{ ...RUN, retries: 1 }],
      [command('work', `touch "$OUTSIDE/began"; ${waitFor('never')}`)],
    );
    const running = drive();
    await until('began');
    await drive(['cancel', (await drive(['status', 'latest'])).report.children[0].run]);
    expect((await running).report).toMatchObject({ status: 'failed', reason: expect.stringContaining('cancelled by') });
  });

  slowTest('goes on with the same child after a kill, although HEAD has moved', async () => {
    const steps = [
      command('first', 'printf x >> "$OUTSIDE/ran"'),
      command('work', `touch "$OUTSIDE/began"; ${waitFor('go')}`, { dependsOn: ['first'] }),
    ];
    const { drive, spawnDrive, until, say, word, repo } = family([RUN], steps);
    const running = spawnDrive();
    await until('began');
    running.child.kill('SIGKILL');
    await running;
    expect((await drive(['status', 'latest'])).report.children).toMatchObject([{ status: 'interrupted' }]);
    repo.commit('Move on', { 'later.txt': '' });
    say('go');
    const { report } = await drive(['resume', 'latest']);
    expect([report.status, word('ran')]).toEqual(['completed', 'x']);
    expect((await drive(['status'])).report.runs.map(({ base }) => base)).toEqual([report.base, report.base]);
  });

  slowTest('does not retry a child whose failure a kill kept it from seeing', async () => {
    const { drive, word, repo } = family([RUN], [command('work', 'printf x >> "$OUTSIDE/ran"; false')]);
    const { run } = (await drive()).report;
    const path = join(repo.dir, '.git/review-swarm/runs', run, JOURNAL_FILE);
    const lines = readFileSync(path, 'utf8').split(/(?<=\n)/);
    writeFileSync(path, lines.slice(0, lines.findIndex((line) => line.includes('"child-run"')) + 1).join(''));
    expect([(await drive(['resume', run])).report.status, word('ran')]).toEqual(['failed', 'x']);
    await drive(['retry', run]);
    expect(word('ran')).toBe('xx');
  });

  slowTest('leaves the services to its child, even if it has a verification', async () => {
    const step = { ...RUN, verification: { type: 'custom', value: 'true' } };
    const { drive, word } = family([step], [command('work', 'true')], { services: [DB] });
    expect([(await drive()).report.status, word('db')]).toEqual(['completed', 'up\n']);
  });

  slowTest('works in a task of `drive serve`, whose cancellation reaches the child', async () => {
    const { repo, drive } = family([RUN], [{ name: 'sure', type: 'ask', question: '{{task}}?' }], {
      vars: { who: 'Ann', task: null },
    });
    const { post, stopped } = await startServer(repo.dir);
    await post('/tasks', { task: 'Greet', id: 'greet' });
    const { children } = await stopped('greet');
    expect(children).toMatchObject([{ status: 'parked' }]);
    await post('/tasks/greet/cancel');
    expect((await drive(['status', children[0].run])).report.status).toBe('failed');
  });

  slowTest('on Actions, asks in one issue, and is answered and retried from other machines', async () => {
    const child = [
      { name: 'sure', type: 'ask', question: 'Greet {{who}}?' },
      command('work', 'cat mended && echo {{steps.sure.output}} > a.txt', { dependsOn: ['sure'] }),
      DELIVER,
    ];
    const workflows = [
      { name: 'parent', steps: [RUN] },
      { name: 'child', steps: child },
    ];
    const file = JSON.stringify({ vars: { who: null }, sandbox: { isolation: 'none' }, workflows });
    const hosted = await host(createRepo({ 'drive.yaml': file }), { inputs: { workflow: 'drive.yaml' } });
    const { action, issues, pulls, runRefs, moveBase } = hosted;
    const { run, status } = (await action({}, { inputs: { vars: 'who = Bo' } })).outputs;
    expect([status, issues()]).toMatchObject(['parked', [{ body: expect.stringContaining('Greet dear Bo?') }]]);
    expect((await action({ run, answer: 'yes' })).outputs.status).toBe('failed');
    moveBase({ mended: '' });
    const { outputs, summary } = await action({ run, retry: 'true' });
    expect([outputs.status, pulls().length, issues().length, runRefs()]).toEqual(['completed', 1, 1, []]);
    expect(summary).toMatch(/Greet Bo: completed .*\/pull\/2/);

    const unasked = await action({}, { inputs: { vars: 'who=Cy' } });
    expect(unasked.outputs.status).toBe('parked');
  });

  test.each([
    ['Unknown workflow "chld"', { workflow: 'chld' }, command('work', 'true'), {}],
    ['without end: parent → child → parent', {}, { ...RUN, workflow: 'parent' }, {}],
    ['A `run` step has no services', { services: 'db' }, command('work', 'true'), { services: [DB] }],
    ['Unknown variable "whom"', { vars: { whom: 'x' } }, command('work', 'true'), {}],
    ['{{where}} has no default', {}, command('work', 'echo {{where}}'), { vars: { who: '', where: null } }],
    ['"no-such-program" is not on PATH', {}, command('work', 'no-such-program'), {}],
    [
      'cannot bound what child runs spend',
      {},
      { name: 'work', agent: 'a', task: 'x' },
      { budget: { tokens: 9000 }, agents: [{ name: 'a' }] },
    ],
    ['A dry run would run the `run` step spawn', {}, command('work', 'true'), { parent: { dryRun: 'spawn' } }],
  ])('is checked: %s', async (problem, change, childStep, file) => {
    const { code, stdout } = await family([{ ...RUN, ...change }], [childStep], file).text(['check', 'drive.yaml']);
    expect([code, stdout]).toEqual([2, expect.stringContaining(problem)]);
  });

  test('is refused by name in an export', async () => {
    const { stdout } = await family([RUN], [command('work', 'true')]).text(['export', 'drive.yaml']);
    expect(stdout).toContain('The `run` step spawn cannot be exported');
  });
});

test('--dry-run runs the step that `dryRun` names and no later one, and leaves no run', async () => {
  const plan = command('plan', `echo '{"summary": "Greet Ann"}'`, { output: { type: 'object' } });
  const steps = [plan, { ...RUN, dependsOn: ['plan'] }];
  const prepare = [{ name: 'slow', command: 'touch "$OUTSIDE/ran"' }];
  const { drive, text, word, repo } = family(
    [{ ...plan, prepare: [] }, steps[1]],
    [command('work', 'touch "$OUTSIDE/ran"')],
    { prepare, parent: { dryRun: 'plan' } },
  );
  const { code, stdout } = await text(['run', 'drive.yaml', '--dry-run']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/spawn: a run of the workflow child[^]*\nGreet Ann\n/)]);
  expect([word('ran'), (await drive(['status'])).report.runs, repo.git('for-each-ref', 'refs/review-swarm')]).toEqual([
    null,
    [],
    '',
  ]);
});

test('with `onItemFailure: continue`, failed items leave no change, and a retry runs only those', async () => {
  const work =
    'printf {{item}} >> "$OUTSIDE/ran"; printf {{item}} >> a.txt; [ {{item}} = b ] || [ -e "$OUTSIDE/mended" ]';
  const { drive, word, say } = family(
    [command('each', work, { forEach: ['a', 'b', 'c'], onItemFailure: 'continue' })],
    [command('work', 'true')],
  );
  const failed = await drive();
  expect([failed.code, failed.file('a.txt'), failed.report.reason]).toEqual([
    1,
    'b',
    expect.stringContaining('2 of 3 items failed'),
  ]);
  say('mended');
  const retried = await drive(['retry', 'latest']);
  expect([retried.code, retried.file('a.txt'), word('ran')]).toEqual([0, 'bac', 'abcac']);
});
