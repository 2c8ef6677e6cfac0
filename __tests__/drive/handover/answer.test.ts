import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { command } from '../../support/drive.js';
import { TOKENS } from '../../support/github-server.js';
import { FAKE_TOKEN } from '../../support/review.js';
import { runActionBundle } from '../../support/run-bundle.js';
import { tempDir } from '../../support/temp-dir.js';
import { sampledTest, slowTest } from '../../support/tiers.js';
import { DELIVER, ask, hostSteps } from './hosted.js';

const BUILD = command('build', 'echo built > work.txt');

sampledTest.each(['per-step', 'shared'])(
  'a park is answered from a fresh clone, with the base moved (%s)',
  async (workspace) => {
    const { action, cli, remote, moveBase, runRefs, issues, pulls, github } = await hostSteps(
      [
        { name: 'build', agent: 'builder', task: 'Build. {{task}}' },
        { name: 'verify', type: 'verify', commands: ['ls'], onFailure: { backTo: 'build', rounds: 1 } },
        ask('approve', 'Ship it, @everyone?'),
        DELIVER,
      ],
      {
        sandbox: { workspace },
        agents: [{ name: 'builder', model: 'command:build.sh' }],
        files: { 'build.sh': { executable: '#!/bin/sh\necho built >> work.txt\n' } },
      },
    );
    const runner = remote.clone();
    runner.git('checkout', '--quiet', '--detach');
    const parked = await action({ task: `Use ${FAKE_TOKEN}` }, { clone: runner, env: { GITHUB_REF_NAME: 'main' } });
    expect(parked).toMatchObject({ code: 0, outputs: { status: 'parked' } });
    const { run } = parked.outputs;
    const ref = `refs/review-swarm/runs/${run}`;
    expect(remote.git('ls-tree', '-r', '--name-only', ref)).toBe('inputs.json\njournal.jsonl');
    const kept = remote.git('show', `${ref}:inputs.json`, `${ref}:journal.jsonl`);
    for (const secret of [FAKE_TOKEN, TOKENS.actions, runner.dir]) expect(kept).not.toContain(secret);
    expect(issues()).toMatchObject([{ state: 'open', body: expect.stringContaining('```\nShip it, @everyone?\n```') }]);
    expect(issues()[0].body).toContain(`drive answer ${run}`);
    rmSync(runner.dir, { recursive: true });

    // The clone is older than the move, as a queued job's checkout can be.
    const clone = remote.clone();
    const tip = moveBase({ 'later.txt': 'later\n' });
    const { code, report } = await cli(['answer', run, 'yes'], { clone });
    expect({ code, report }).toMatchObject({ code: 0, report: { status: 'completed', base: tip } });
    expect(report.steps.map(({ attempts }) => attempts)).toEqual([1, 2, 2, 1]);
    expect(report.steps[1].output).toContain('later.txt\nwork.txt');
    expect(pulls()).toMatchObject([{ draft: true, base: 'main' }]);
    expect(remote.git('rev-parse', `drive/${run}^`)).toBe(tip);
    expect(remote.git('diff', '--numstat', 'main', `drive/${run}`)).toBe('1\t0\twork.txt');
    expect([runRefs(), issues().map(({ state }) => state)]).toEqual([[], ['closed']]);
    expect(github.comments.at(-1).body).toContain(report.delivery.url);
  },
);

slowTest("a parked step's own work is merged too, and a conflict parks again", async () => {
  const asks = 'test -n "$DRIVE_ANSWER" || { echo half > work.txt; exit 75; }; echo "$DRIVE_ANSWER" >> work.txt';
  const { action, remote, moveBase, journal, github, issues } = await hostSteps([command('build', asks), DELIVER], {
    sandbox: { workspace: 'per-step' },
  });
  const { run } = (await action()).outputs;
  moveBase({ 'work.txt': 'other\n' });
  const again = await action({ run, answer: 'blue' }, { env: { GITHUB_TRIGGERING_ACTOR: 'alice' } });
  expect(again).toMatchObject({ code: 0, outputs: { status: 'parked' } });
  expect(journal(run).filter(({ by }) => by)).toMatchObject([{ by: 'alice', answer: 'blue' }]);
  expect(issues()).toHaveLength(1);
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('conflicts with it in work.txt') }]);

  const tip = moveBase({ 'work.txt': null, 'later.txt': 'later\n' });
  expect((await action({ run, answer: 'Try again' })).outputs.status).toBe('completed');
  expect(remote.git('show', `drive/${run}:work.txt`)).toBe('half\nblue');
  expect(remote.git('diff', '--name-only', tip, `drive/${run}`)).toBe('work.txt');
});

slowTest('"keep" goes on from the old base', async () => {
  const { action, cli, moveBase } = await hostSteps([BUILD, ask('approve')]);
  const { run } = (await action()).outputs;
  moveBase({ 'work.txt': 'other\n' });
  const conflict = await cli(['answer', run, 'yes']);
  expect(conflict.code).toBe(75);
  expect(await cli(['answer', 'latest', 'keep'])).toMatchObject({ code: 0, report: { base: conflict.report.base } });
});

slowTest('of two runners that answer at once, one goes on', async () => {
  const outside = tempDir();
  const { action, cli, remote, journal } = await hostSteps(
    [ask('first'), command('act', 'mktemp -p "$OUT"; ls "$OUT"'), ask('second')],
    {
      sandbox: { env: { OUT: outside } },
    },
  );
  const { run } = (await action()).outputs;
  // Neither push is judged until both runners have read the parked run.
  const arrived = tempDir();
  const hook = `#!/bin/sh\ntouch ${arrived}/$$\nuntil [ "$(ls ${arrived} | wc -l)" -ge 2 ]; do sleep 0.02; done\n`;
  remote.write({ 'hooks/pre-receive': { executable: hook } });
  const results = await Promise.all(['red', 'blue'].map((text) => cli(['answer', run, text])));
  const [loser, winner] = results.sort((a, b) => a.code - b.code);
  expect(loser).toMatchObject({ code: 2, stderr: expect.stringContaining('Another runner has taken the run') });
  expect(winner.code).toBe(75);
  expect(winner.report.steps[1].output.trim().split('\n')).toHaveLength(2);
  expect(journal(run).filter(({ by }) => by)).toMatchObject([{ answer: winner.report.steps[0].output }]);
});

slowTest('an answer that cannot be pushed has no effect', async () => {
  const { action, cli, remote } = await hostSteps([ask('approve'), BUILD]);
  const { run } = (await action()).outputs;
  const clone = remote.clone();
  remote.write({ 'hooks/pre-receive': { executable: '#!/bin/sh\nexit 1\n' } });
  expect((await cli(['answer', run, 'yes'], { clone })).code).toBe(2);
  expect((await cli(['status', run], { clone })).report.status).toBe('parked');

  remote.write({ 'hooks/pre-receive': null });
  expect((await cli(['answer', run, 'yes'])).code).toBe(0);
  const late = await cli(['answer', run, 'no'], { clone });
  expect(late).toMatchObject({ code: 2, stderr: expect.stringContaining('no longer on the remote') });
});

slowTest('a failed delivery is kept, is tried again by the schedule, and is resumed on another runner', async () => {
  const { action, github, runRefs, pulls, issues } = await hostSteps([BUILD, DELIVER]);
  const hook = '#!/bin/sh\ncase "$1" in refs/heads/*) exit 1;; esac\n';
  github.repo.write({ 'hooks/update': { executable: hook } });
  const failed = await action();
  expect(failed).toMatchObject({ code: 1, outputs: { status: 'error' } });
  const { run } = failed.outputs;
  const waiting = (text) => ({ code: 0, outputs: { status: 'waiting' }, summary: expect.stringContaining(text) });
  expect(await action({}, { event: 'schedule' })).toMatchObject({ code: 1, outputs: { run } });

  github.repo.write({ 'hooks/update': null });
  const resumed = await action({ run });
  expect(resumed).toMatchObject({ code: 0, outputs: { status: 'completed', run } });
  expect([runRefs(), issues(), pulls().length]).toEqual([[], [], 1]);
  expect(await action()).toMatchObject(waiting(resumed.outputs['pull-request']));
  pulls()[0].state = 'closed';
  expect((await action({}, { event: 'schedule' })).outputs.status).toBe('completed');
});

slowTest('a cancelled job leaves its work for another runner', async () => {
  const outside = tempDir();
  const slow = command('slow', 'test -e "$OUT/begun" || { touch "$OUT/begun"; sleep 600; }');
  const { action, cli } = await hostSteps([BUILD, slow], { sandbox: { env: { OUT: outside } } });
  const running = action({}, { via: runActionBundle });
  while (!existsSync(join(outside, 'begun'))) await sleep(20);
  running.child.kill('SIGINT');
  const { code, outputs } = await running;
  expect([code, outputs.status]).toEqual([1, 'interrupted']);
  const { report } = await cli(['resume', outputs.run]);
  expect(report).toMatchObject({ status: 'completed', steps: [{ attempts: 1 }, { status: 'completed' }] });
});
