import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';

test("preparing needs the preparations' variables, and no step's key, program or variable", async () => {
  const steps = [{ name: 'build', agent: 'builder', task: '{{task}}' }, command('ship', 'no-such-program')];
  const { drive, word } = driveProject(steps, {
    vars: { task: null, size: null },
    agents: [{ name: 'builder', model: 'anthropic:any' }],
    prepare: [{ name: 'note', command: 'echo {{size}} > "$OUTSIDE/size"' }],
  });
  expect(await drive(['prepare', 'drive.yaml'])).toMatchObject({ code: 2, stderr: expect.stringContaining('size') });
  expect([(await drive(['prepare', 'drive.yaml', '--var', 'size=3'])).code, word('size')]).toEqual([0, '3\n']);
});

test('a preparation that no step uses is checked too, since it runs', async () => {
  const { drive } = driveProject([command('a', 'true', { prepare: [] })], {
    prepare: [{ name: 'tool', command: 'no-such-program' }],
  });
  expect((await drive(['prepare', 'drive.yaml'])).stderr).toContain('"no-such-program" is not on PATH');
});
