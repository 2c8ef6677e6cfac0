import { expect, test } from '@jest/globals';
import { driveProject } from '../../../support/drive.js';

const MUTATE = { name: 'a', type: 'mutate', files: 'a.js', command: 'node --test' };
const FREEZE = { name: 'a', type: 'freeze', paths: 'tests', command: 'node --test' };

test.each([
  [{ ...MUTATE, command: null }, 'one of "command" and "commandFrom"'],
  [{ ...MUTATE, command: null, commandFrom: 'pytest {{x}}' }, 'one template and nothing else'],
  [{ ...MUTATE, files: [] }, 'at least one file'],
  [{ ...MUTATE, minNoticed: 0 }, 'from 1 to 100'],
  [{ ...FREEZE, paths: '{{steps.a.output}}' }, 'only variables'],
  [{ ...FREEZE, forEach: [1] }, 'fixes one command'],
  [{ name: 'a', type: 'thaw', offers: '{{nowhere}}' }, 'not a known variable'],
  [{ name: 'a', type: 'report', sections: { title: 'A' } }, 'what the section shows'],
])('the check refuses %j', async (step, message) => {
  const { code, stdout, stderr } = await driveProject([step]).text(['check', 'drive.yaml']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a module inside the folder of the frozen tests is refused before any agent runs', async () => {
  const files = {
    'heal.yaml': 'extends: shipped:heal\nsandbox: { workspace: per-step, isolation: none }\n',
    agent: { executable: '#!/bin/bash\ntouch ran\n' },
  };
  const flags = ['--var', 'module=lib/a.js', '--var', 'tests=lib', '--model', 'command:agent'];
  const { code, stderr } = await driveProject([], { files }).text(['run', 'heal.yaml', ...flags]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining('may change only lib/a.js, which the step freeze freezes'),
  ]);
});
