import { expect, test } from '@jest/globals';
import { command, driveProject, waitFor } from '../../support/drive.js';
import { sampledTest, slowTest } from '../../support/tiers.js';

function withAgent(script, step, file = {}, before = []) {
  const agents = [{ name: 'builder', model: 'command:agent.sh', role: 'You build things.' }];
  const files = { 'agent.sh': { executable: `#!/bin/bash\n${script}\n` } };
  return driveProject(
    [...before, { name: 'build', agent: 'builder', task: 'Build it, then say BUILD_DONE.', ...step }],
    { agents, files, ...file },
  );
}

test('the runner verifies, and a retried agent is told the attempt and why the last one failed', async () => {
  const script = 'prompt=$(cat); echo "$prompt" > "$OUTSIDE/prompt"; echo try >> tries; echo All tests pass';
  const verification = { type: 'custom', value: '[ $(wc -l < tries) = 2 ] || { echo "expected 2 tries"; false; }' };
  const { drive, word } = withAgent(script, { verification, maxIterations: 3 });
  expect((await drive()).steps.build).toMatchObject({ status: 'completed', attempts: 2 });
  expect(word('prompt')).toMatch(/You build things[^]*Build it[^]*attempt 2 of 3[^]*\nexpected 2 tries/);
});

sampledTest.each([
  ['echoes its task', 'cat', 'failed'],
  ['echoes its task wrapped and quoted', 'fold -s -w 12 | sed "s/^/> /"', 'failed'],
  ['echoes it and then answers', 'cat; echo BUILD_DONE', 'completed'],
])('an agent that %s', async (_, script, status) => {
  const verification = { type: 'output_contains', value: 'BUILD_DONE' };
  expect((await withAgent(script, { verification, maxIterations: 2 }).drive()).steps.build.status).toBe(status);
});

sampledTest.each([
  ['a failed command', { command: 'echo no compiler; false' }, 'no compiler'],
  ['a missing product', { command: 'true', produces: ['$BUILD_DIR/kerneld'] }, 'kerneld'],
  [
    'a pattern that matches nothing',
    { action: 'fs.chmod', params: { paths: 'testdata/*-cli', mode: '+x' } },
    'testdata',
  ],
])('%s in a preparation that only a later step lists stops the run before any agent', async (_, preparation, cause) => {
  const later = command('later', 'true', { dependsOn: ['build'] });
  const project = withAgent(
    'touch "$OUTSIDE/started"',
    { prepare: [] },
    { prepare: [{ name: 'kernel', ...preparation }] },
    [later],
  );
  const { code, report, statuses } = await project.drive();
  expect({ code, statuses, started: project.word('started') }).toEqual({
    code: 1,
    statuses: ['skipped', 'skipped'],
    started: null,
  });
  expect(report.reason).toContain(cause);
  expect(await project.drive(['prepare', 'drive.yaml'])).toMatchObject({ code: 1, report: { status: 'failed' } });
});

test("in a shared workspace, an agent's refused file cannot land through a step beside it", async () => {
  const beside = command('beside', `${waitFor('written')}; touch own.txt`);
  const script = 'echo A=1 > .env; touch "$OUTSIDE/written"; sleep 600';
  const { report, steps } = await withAgent(script, {}, {}, [beside]).drive();
  expect([report.result, steps.beside.reason]).toEqual([
    report.base,
    expect.stringContaining('.env is on the deny list'),
  ]);
});

slowTest("there a step with a scope runs alone, so it is not blamed for another's files", async () => {
  const beside = command('beside', 'touch other.txt; sleep 0.5');
  expect((await withAgent('sleep 0.2; touch own.txt', { scope: ['own.txt'] }, {}, [beside]).drive()).code).toBe(0);
});
