import { describe, expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';

const COMPILE = 'echo run >> "$OUTSIDE/builds"; grep good kernel > "$BUILD_DIR/out" || { echo E0308; false; }';

/** Its agent breaks the kernel, and runs `mend` once it is told so. */
function project(workspace, mend, preparation = {}, next = {}) {
  const script = `#!/bin/bash\nif grep -q E0308; then ${mend}; else echo bad > kernel; fi\n`;
  const steps = [
    { name: 'build', agent: 'builder', task: 'Build it.', maxIterations: 2 },
    command('test', 'cat "$BUILD_DIR/out"', { dependsOn: ['build'], ...next }),
  ];
  return driveProject(steps, {
    sandbox: { workspace },
    agents: [{ name: 'builder', model: 'command:agent.sh' }],
    prepare: [{ name: 'kernel', command: COMPILE, inputs: ['kernel'], ...preparation }],
    files: { kernel: 'good\n', 'agent.sh': { executable: script } },
  });
}

describe.each(['per-step', 'shared'])('in a %s workspace, an agent that breaks a preparation', (workspace) => {
  slowTest('is told why, and goes on from its own work even after a stop', async () => {
    const wait = '[ -e "$OUTSIDE/told" ] || { touch "$OUTSIDE/told"; sleep 600; }';
    const { drive, spawnDrive, until } = project(workspace, `${wait}; sed -i.old 's/bad/good again/' kernel`);
    const first = spawnDrive();
    await Promise.race([until('told'), first]);
    first.child.kill('SIGINT');
    expect((await first).code).toBe(130);
    const { code, steps } = await drive(['resume', 'latest']);
    expect([code, steps.build.attempts, steps.test.output]).toEqual([0, 2, 'good again']);
  });

  slowTest('fails its own step once it has no attempt left', async () => {
    const { report, statuses, steps } = await project(workspace, 'true').drive();
    expect([statuses, report.result]).toEqual([['failed', 'skipped'], report.base]);
    expect(steps.build.reason).toContain('E0308');
  });
});

test('a preparation with no inputs is tried too, and the next step does not repeat it', async () => {
  const { drive, word } = project('per-step', 'echo good again > kernel', { inputs: undefined });
  expect((await drive()).steps.test.output).toBe('good again');
  expect(word('builds')).toBe('run\n'.repeat(3));
});

slowTest('an agent may break a preparation that no later step runs', async () => {
  const { statuses, steps } = await project('shared', 'true', {}, { command: 'cat kernel', prepare: [] }).drive();
  expect([statuses, steps.build.attempts, steps.test.output]).toEqual([['completed', 'completed'], 1, 'bad']);
});
