import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { command, driveProject } from '../../../support/drive.js';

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

function checkHeal(more, ...flags) {
  const files = {
    'heal.yaml': `extends: shipped:heal\nsandbox: { workspace: per-step, isolation: none }\n${more}`,
    agent: { executable: '#!/bin/bash\n' },
  };
  return driveProject([], { files }).text(['check', 'heal.yaml', '--model', 'command:agent', ...flags]);
}

test('a variable with no value is reported once', async () => {
  expect((await checkHeal('')).stdout.match(/--var module=VALUE/g)).toHaveLength(1);
});

test('a `command` takes the place of an inherited `commandFrom`', async () => {
  const own = 'workflows: [{ name: heal, steps: [{ name: freeze, command: node --test }] }]\n';
  expect(await checkHeal(own, '--var', 'module=a.js')).toMatchObject({ code: 0 });
});

test("an exported job that runs frozen tests gets their step's secrets, and no other job does", async () => {
  const later = [command('build', 'true'), { name: 'sum', type: 'report', sections: { title: 'A', show: 'B' } }];
  const { repo, text } = driveProject([{ ...FREEZE, env: ['DB_PASSWORD'] }, ...later], {
    swarm: { pattern: 'pipeline' },
  });
  await text(['export', 'drive.yaml']);
  const { jobs } = parse(readFileSync(`${repo.dir}/.github/workflows/tick.yml`, 'utf8'));
  const given = ['a', 'build', 'sum'].map((name) =>
    jobs[`step-${name}`].steps.flatMap(({ env = {} }) => Object.keys(env)),
  );
  expect(given).toEqual([['DB_PASSWORD'], ['DB_PASSWORD'], []]);
});
