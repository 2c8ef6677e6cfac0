import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';

const BUILD =
  'echo round >> "$OUTSIDE/rounds"; echo "${DRIVE_FEEDBACK:-first}" > "$OUTSIDE/told"; echo line >> work.txt';
const verify = (text, rounds) => ({
  name: 'verify',
  type: 'verify',
  commands: [text],
  dependsOn: ['build'],
  onFailure: { backTo: 'build', rounds },
});

test.each(['shared', 'per-step'])(
  'with a %s workspace, an always-failing build stops after exactly N rounds across a restart',
  async (workspace) => {
    const hang =
      'if [ $(wc -l < work.txt) = 2 ] && mkdir "$OUTSIDE/once"; then touch "$OUTSIDE/waiting"; sleep 600; fi';
    const steps = [command('build', BUILD), verify(`${hang}; echo "2 tests failed"; false`, 4)];
    const { drive, spawnDrive, until, word } = driveProject(steps, { sandbox: { workspace } });
    const running = spawnDrive();
    await until('waiting');
    running.child.kill('SIGKILL');
    await running;

    const parked = await drive(['resume', 'latest']);
    expect(parked).toMatchObject({ code: 75, steps: { build: { attempts: 4 }, verify: { status: 'parked' } } });
    expect([word('rounds'), parked.file('work.txt')]).toEqual(['round\n'.repeat(4), 'line\nline\nline\nline']);
    expect(word('told')).toContain('\n2 tests failed\n[exit code 1]');

    expect((await drive(['answer', 'latest', 'Try the other parser'])).code).toBe(75);
    expect([word('rounds'), word('told')]).toEqual([
      'round\n'.repeat(5),
      expect.stringContaining('Try the other parser'),
    ]);
  },
);

test("a person's requests for changes use up no round, and the work is verified again each time", async () => {
  const approve = {
    name: 'approve',
    type: 'ask',
    question: 'Ship it?',
    dependsOn: ['verify'],
    onFailure: { backTo: 'build', rounds: 2 },
  };
  const steps = [command('build', BUILD), verify('[ $(wc -l < work.txt) != 3 ]', 2), approve];
  const { drive, word } = driveProject(steps, { sandbox: { workspace: 'per-step' } });
  expect((await drive()).report.reason).toContain('Ship it?');
  expect((await drive(['answer', 'latest', 'Yes, but rename it'])).steps.approve.status).toBe('parked');
  expect(word('told')).toContain('asks for changes:\nYes, but rename it');
  expect((await drive(['answer', 'latest', 'And again'])).steps).toMatchObject({
    verify: { attempts: 4 },
    approve: { status: 'parked' },
  });
  expect(word('told')).toMatch(/Verification failed[^]*still holds[^]*rename it[^]*And again/);
  expect(await drive(['answer', 'latest', 'yes'])).toMatchObject({ code: 0, steps: { build: { attempts: 4 } } });
});

test('ops/NEEDS_HUMAN.md parks the run whatever the scope, and an answer clears it', async () => {
  const script =
    '#!/bin/bash\nif grep -q "Use port 81"; then mkdir src; echo 81 > src/port; else mkdir ops; echo Which port? > ops/NEEDS_HUMAN.md; fi\n';
  const file = {
    agents: [{ name: 'builder', model: 'command:agent.sh' }],
    files: { 'agent.sh': { executable: script } },
  };
  const { drive, repo } = driveProject([{ name: 'build', agent: 'builder', task: 'Serve.', scope: ['src'] }], file);
  expect(await drive()).toMatchObject({ code: 75, steps: { build: { status: 'parked', reason: 'Which port?' } } });
  const { report } = await drive(['answer', 'latest', 'Use port 81']);
  expect(repo.git('diff', '--name-only', 'HEAD', report.result)).toBe('src/port');
});

test('work can go back only to a step that came before', async () => {
  const steps = [command('build', 'true'), { ...verify('true', 2), dependsOn: [] }];
  expect(await driveProject(steps).drive()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('only to a step that this one depends on'),
  });
});
