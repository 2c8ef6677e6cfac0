import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { command, driveProject } from '../../support/drive.js';

const KILLS = 15;

/** Each step appends, so one that ran twice on its own work, or lost any, shows in the tree. */
function project(workspace) {
  const step = (name, dependsOn, then = 'true', more = {}) =>
    command(
      name,
      `echo ${name} >> "$OUTSIDE/ran"; echo begun >> ${name}.txt; sleep 0.05; ${then}; cat "$TOOL" >> ${name}.txt`,
      { dependsOn, ...more },
    );
  const steps = [
    step('a', [], 'rm README.md'),
    step('b', ['a'], 'chmod +x a.txt; git add -A; git commit -qm b'),
    step('c', ['a'], '[ $(wc -l < c.txt) = 2 ] || exit 1', { retries: 1 }),
    step('d', ['b', 'c'], 'cat b.txt c.txt >> d.txt; ln -s d.txt link'),
  ];
  const prepare = [
    {
      name: 'tool',
      command: 'echo built > "$BUILD_DIR/tool"',
      inputs: ['drive.yaml'],
      exports: { TOOL: '$BUILD_DIR/tool' },
    },
  ];
  // Steps that overlap in one workspace cannot be told apart, so there they take turns.
  return driveProject(steps, {
    prepare,
    sandbox: { workspace },
    swarm: { maxConcurrency: workspace === 'shared' ? 1 : 2 },
  });
}

test.each(['shared', 'per-step'])(
  `killed at ${KILLS} random moments with a %s workspace, every resume gives the same tree`,
  async (workspace) => {
    const filesOf = ({ repo }, { report }) => repo.git('ls-tree', '-r', report.result).replace(/.*drive\.yaml\n?/, '');
    const unbroken = project(workspace);
    const expected = await unbroken.spawnDrive();
    expect(expected.code).toBe(0);

    const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1000 })), {
      seed: workspace.length,
      numRuns: KILLS * 4,
    });
    let kills = 0;
    let { durationMs } = expected.report;
    while (kills < KILLS) {
      const broken = project(workspace);
      const running = broken.spawnDrive();
      await new Promise((resolve) => running.child.stderr.once('data', resolve));
      await Promise.race([sleep((moments.pop() / 1000) * durationMs, null, { ref: false }), running]);
      running.child.kill('SIGKILL');
      await running;
      const { report } = await broken.drive(['status', 'latest']);
      if (report.status === 'completed') {
        // The machine was busier when the run was timed.
        durationMs = report.durationMs;
        continue;
      }
      kills++;
      const finished = report.steps.filter(({ status }) => status === 'completed').map(({ name }) => name);
      const before = broken.word('ran') ?? '';
      const resumed = await broken.drive(['resume', 'latest']);
      expect(resumed.report).toMatchObject({
        status: 'completed',
        steps: [1, 1, 2, 1].map((attempts) => ({ attempts })),
      });
      expect(filesOf(broken, resumed)).toBe(filesOf(unbroken, expected));
      expect(finished.filter((name) => broken.word('ran').slice(before.length).includes(name))).toEqual([]);
    }
  },
  600_000,
);
