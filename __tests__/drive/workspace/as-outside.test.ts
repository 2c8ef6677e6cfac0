// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';
import { callCli } from '../../support/in-process.js';
import { tempDir } from '../../support/temp-dir.js';
import { sampledTest, slowTest } from '../../support/tiers.js';
import { testWith } from '../../support/tools.js';

for (const [isolation, check] of Object.entries({ none: test, bubblewrap: testWith('bwrap') })) {
  check(`$TMPDIR is short, private to a step, and removed, with isolation: ${isolation}`, async () => {
    const script = '[ -z "$(ls -A "$TMPDIR")" ] && touch "$TMPDIR/a" && cd "$TMPDIR" && pwd -P';
    const { drive } = driveProject([command('a', script), command('b', script, { dependsOn: ['a'] })], {
      sandbox: { isolation },
    });
    const { steps, statuses } = await drive(undefined, { TMPDIR: tempDir() });
    const path = steps.b.output.trim();
    expect(statuses).toEqual(['completed', 'completed']);
    expect(path).toMatch(/^\/.{1,29}$/);
    expect(existsSync(dirname(path))).toBe(false);
  });
}

testWith('bwrap')("$FIXED_BUILD_DIR is each sandbox's own $BUILD_DIR, at one path", async () => {
  const script = '[ ! -e "$FIXED_BUILD_DIR/a" ] && touch "$BUILD_DIR/a" && ls "$FIXED_BUILD_DIR/a"';
  const { drive } = driveProject([command('a', script), command('b', script, { dependsOn: ['a'] })], {
    sandbox: { isolation: 'bubblewrap', workspace: 'per-step' },
  });
  const { steps, statuses } = await drive();
  expect([statuses, steps.a.output]).toEqual([['completed', 'completed'], steps.b.output]);
});

function partialClone(...flags) {
  const { repo } = driveProject([command('a', 'cat src/a; git show HEAD~:src/a')], { files: { 'src/a': 'old\n' } });
  repo.commit('Change', { 'src/a': 'new\n' });
  repo.git('config', 'uploadpack.allowFilter', 'true');
  const clone = repo.clone(...flags);
  return { clone, drive: (verb) => callCli(['drive', verb, `${repo.dir}/drive.yaml`], { cwd: clone.dir }) };
}

sampledTest.each([
  ['--filter=tree:0', '--no-checkout'],
  ['--filter=tree:0', '--single-branch'],
  ['--filter=blob:none', '--sparse'],
])('a step in a clone made with %s %s reads new and old files', async (filter, flag) => {
  const { code, stderr } = await partialClone(filter, flag).drive('run');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/│ new\n[^]*│ old\n/)]);
});

slowTest('a partial clone whose remote is gone is told what to run', async () => {
  const { clone, drive } = partialClone('--filter=blob:none', '--sparse');
  clone.git('remote', 'set-url', 'origin', tempDir());
  const cure = 'git fetch --refetch --no-filter origin';
  expect((await drive('check')).stdout).toMatch(new RegExp(`lacks files of HEAD.*${cure}`));
  expect(await drive('run')).toMatchObject({ code: 2, stderr: expect.stringContaining(cure) });
});
