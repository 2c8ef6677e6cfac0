import { expect, test } from '@jest/globals';
import { chooseIsolation } from '../../src/sandbox/isolation/choose-isolation.js';
import { StepFailure } from '../../src/sandbox/step-failure.js';
import { resolveVariables } from '../../src/sandbox/variables.js';
import { findProgram } from '../../src/system/environment.js';
import { TestRepo } from '../support/repo.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { openTestShell, signal } from './open-test-shell.js';

const onLinux = process.platform === 'linux' ? test : test.skip;
const machineWith = (programs) =>
  cleanEnv({
    PATH: new TestRepo(tempDir()).write({ bash: { link: findProgram('bash', cleanEnv()) }, ...programs }).dir,
  });

// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
onLinux.each([
  ['missing', {}, 'apt-get install bubblewrap'],
  ['denied', { bwrap: { executable: '#!/bin/sh\necho "bwrap: uid map: Permission denied" >&2; exit 1' } }, 'uid map'],
])('bubblewrap that is %s is an error with the cure, or what `auto` lacks', async (_, programs, said) => {
  const env = machineWith(programs);
  const cure = new RegExp(`${said}.*apparmor_restrict_unprivileged_userns=0`);
  await expect(chooseIsolation('bubblewrap', env, signal)).rejects.toThrow(cure);
  expect(await chooseIsolation('auto', env, signal)).toMatchObject({
    kind: 'none',
    lacking: expect.stringMatching(cure),
  });
  expect(await chooseIsolation('none', env, signal)).toMatchObject({ kind: 'none', lacking: null });
});

test('with no isolation, `network: false` fails the step', async () => {
  const { sh } = await openTestShell('none');
  await expect(sh('true', { network: false })).rejects.toThrow(StepFailure);
});

test("a null variable is the runner's own", () => {
  const variables = { A: null, B: '', UNSET: null, constructor: null };
  expect(resolveVariables(variables, { A: 'a', B: 'b', C: 'c' })).toEqual({ A: 'a', B: '' });
});
