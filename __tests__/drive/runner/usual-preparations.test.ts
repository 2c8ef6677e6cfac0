import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';

const prepare = [{ name: 'all', usual: true }];

test("the usual install runs the project's scripts for the steps that ask for it, and verify runs its tests", async () => {
  const scripts = { postinstall: 'echo once >> made', test: 'echo "installed $(cat made)."' };
  const files = { 'package.json': JSON.stringify({ name: 'a', version: '1.0.0', scripts }), '.gitignore': 'made\n' };
  const { drive } = driveProject(
    [{ name: 'verify', type: 'verify' }, command('bare', '[ ! -e made ]', { prepare: [] })],
    { prepare, files, sandbox: { isolation: 'none', workspace: 'per-step' } },
  );
  const { report, steps } = await drive();
  expect([report.reason, steps.verify.output]).toEqual([null, expect.stringContaining('installed once.')]);
}, 120_000);

test('with no project, nothing is said to be prepared', async () => {
  const { drive } = driveProject([command('one', 'true')], { prepare });
  expect(await drive(['prepare', 'drive.yaml'])).toMatchObject({ code: 0, report: { preparations: [] } });
  expect((await drive()).stderr).toContain('The usual install finds nothing to install');
});

test('the usual install takes no command', async () => {
  const { drive } = driveProject([command('one', 'true')], { prepare: [{ ...prepare[0], command: 'true' }] });
  expect(JSON.stringify((await drive(['check', 'drive.yaml'])).report)).toContain('The usual install takes no');
});
