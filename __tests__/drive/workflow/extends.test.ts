import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parseWorkflow } from '../../../src/drive/workflow/parse-workflow.js';
import { readWorkflowFiles } from '../../../src/drive/workflow/read-inputs.js';
import { command, driveProject } from '../../support/drive.js';
import { createRepo } from '../../support/repo.js';
import { projectRoot } from '../../support/run-bundle.js';
import { slowTest } from '../../support/tiers.js';
import { NO_CHOICES, fileWith, said, shell } from './support.js';

const TICK = readFileSync(join(projectRoot, 'workflows/drive.yaml'), 'utf8');

function extend(own, ...bases) {
  const extended = (bases.length > 0 ? bases : [TICK]).map((text, i) => ({ file: `base${i}.yaml`, text }));
  return parseWorkflow(
    { workflow: { file: 'w.yaml', text: `extends: base0.yaml\n${own}` }, extended, policy: null },
    NO_CHOICES,
  );
}

const tickWith = (...steps) => fileWith(steps).replace('name: w', 'name: tick');
const graph = ({ workflow }) => workflow.steps.map(({ name, dependsOn }) => `${name}<${dependsOn}`).join(' ');
const stepOf = ({ workflow }, wanted) => workflow.steps.find(({ name }) => name === wanted);
const DIAMOND = fileWith([
  shell('a'),
  shell('b', 'command: b, dependsOn: a'),
  shell('c', 'command: c, dependsOn: a'),
  shell('d', 'command: d, dependsOn: [b, c]'),
]);

test('a command takes the place of the usual install, and all else is inherited', () => {
  const { workflow, notices } = extend(
    'prepare:\n- { name: dependencies, command: make deps }\n- { name: tools, command: t, before: dependencies }',
  );
  expect(workflow.prepare).toMatchObject([{ name: 'tools' }, { usual: false, work: { command: 'make deps' } }]);
  expect([graph({ workflow }), workflow.sandbox.workspace, notices]).toEqual([graph(extend('')), 'per-step', []]);
});

test.each([
  [[shell('x', 'command: x, after: a')], 'a< x<a b<x c<x d<b,c'],
  [[shell('x', 'command: x, after: b'), shell('y', 'command: y, after: b')], 'a< b<a x<b y<x c<a d<y,c'],
  [[shell('x', 'command: x, before: d')], 'a< b<a c<a x<b,c d<x'],
  [[shell('x', 'command: x, before: a')], 'x< a<x b<a c<a d<b,c'],
  [[shell('x', 'command: x, dependsOn: b')], 'a< b<a c<a d<b,c x<b'],
  [['{ name: b, remove: true }', '{ name: c, remove: true }'], 'a< d<a'],
  [['{ name: b, after: d }'], 'a< c<a d<a,c b<d'],
])('the steps %j give %s', (steps, expected) => {
  expect(graph(extend(fileWith(steps), DIAMOND))).toBe(expected);
});

test('an item changes key by key, an empty key drops one, and a new type keeps only its place', () => {
  const checked = extend(
    `agents: [{ name: builder, cli: codex }]\n${tickWith(
      '{ name: build, maxIterations: 5 }',
      '{ name: verify, onFailure: }',
      '{ name: plan-review, type: ask, question: Build it? }',
    )}`,
  );
  expect(stepOf(checked, 'build')).toMatchObject({
    attempts: 5,
    expectChange: true,
    agent: { model: 'codex', role: expect.stringContaining('implement') },
  });
  expect(stepOf(checked, 'verify').onFailure).toBeNull();
  expect(stepOf(checked, 'plan-review')).toMatchObject({
    verification: null,
    dependsOn: ['precheck'],
    onFailure: { backTo: 'assess' },
  });
});

test('a root key replaces the inherited one, with a notice of what that loses', () => {
  const { workflow, notices } = extend('sandbox: { isolation: none }');
  expect([workflow.sandbox.workspace, notices]).toEqual([
    'shared',
    [expect.stringMatching(/^w.yaml: `sandbox`.*set workspace/)],
  ]);
});

test("a file's own workflow is the one that runs", () => {
  expect(extend(fileWith([shell('a')])).workflow.name).toBe('w');
});

test('changes to inherited steps under another workflow name are told which name to use', () => {
  expect(said(extend(fileWith(['{ name: build, maxIterations: 3 }'])))).toContainEqual(
    expect.stringMatching(/No inherited workflow has this name.*"tick"/),
  );
});

test('each problem is placed in the file that holds the value', () => {
  const base = fileWith([shell('a', 'command: a, retries: many'), shell('b', 'command: b, retries: some')]);
  const middle = fileWith(['{ name: a, cwd: /etc }', '{ name: b, retries: 1 }'], ['extends: base1.yaml']);
  const own = fileWith([
    '{ name: a, comand: x }',
    '{ name: z, remove: true }',
    shell('y', 'command: y, after: q'),
    '{ name: a }',
  ]);
  expect(said(extend(own, middle, base))).toEqual(
    [
      /^w.yaml:5: .*"comand"/,
      /^w.yaml:6: .*Unknown step "z"/,
      /^w.yaml:7: .*Unknown step "q"/,
      /^w.yaml:8: .*Another step is named "a"/,
      /^w.yaml:8: .*agent/,
      /^w.yaml:8: .*task/,
      /^base0.yaml:5: .*cwd/,
      /^base1.yaml:4: .*retries/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('a policy is looked for beside the file that names it', async () => {
  const { dir } = createRepo({
    'w.yaml': 'extends: team/base.yaml',
    'team/base.yaml': 'extends: shipped:drive\npolicy: p.yaml',
    'team/p.yaml': '# team',
    'p.yaml': '# root',
  });
  expect(await readWorkflowFiles(join(dir, 'w.yaml'), dir)).toMatchObject({
    extended: [{ file: join(dir, 'team/base.yaml') }, { text: TICK }],
    policy: { text: '# team' },
  });
});

test('a missing file, a circle and too long a chain are refused on their line', async () => {
  const chain = Object.fromEntries(
    [0, 1, 2, 3, 4, 5, 6].map((i) => [`${i}.yaml`, i < 6 ? `extends: ${i + 1}.yaml` : DIAMOND]),
  );
  const { dir } = createRepo({
    ...chain,
    'gone.yaml': '\nextends: no.yaml',
    'typo.yaml': 'extends: shipped:driv',
    'a.yaml': 'extends: link.yaml',
  });
  symlinkSync('a.yaml', join(dir, 'link.yaml'));
  const read = (file) => readWorkflowFiles(join(dir, file), dir);
  await expect(read('gone.yaml')).rejects.toThrow(/gone.yaml:2: extends: There is no file "no.yaml"/);
  await expect(read('typo.yaml')).rejects.toThrow(/typo.yaml:1: .*"drive"/);
  await expect(read('a.yaml')).rejects.toThrow('circle: a.yaml → link.yaml');
  await expect(read('0.yaml')).rejects.toThrow(/5.yaml:1: .*more than 5 deep/);
  expect((await read('1.yaml')).extended).toHaveLength(5);
});

slowTest('a run resumes from its own copy of the extended file, which no agent may change', async () => {
  const steps = [
    { name: 'ask', type: 'ask', question: 'Go?' },
    { name: 'build', agent: 'builder', task: 'Build.', dependsOn: 'ask' },
  ];
  const { drive, repo } = driveProject(steps, {
    agents: [{ name: 'builder', model: 'command:agent.sh' }],
    files: { 'own.yaml': 'extends: drive.yaml', 'agent.sh': { executable: '#!/bin/sh\necho >> drive.yaml\n' } },
  });
  expect((await drive(['run', 'own.yaml'])).code).toBe(75);
  repo.write({ 'drive.yaml': 'nonsense' });
  expect((await drive(['answer', 'latest', 'yes'])).steps.build.reason).toContain('drive.yaml is on the deny list');
});

slowTest('an export has the inherited steps, and may extend a shipped file', async () => {
  const own = `extends: shipped:drive\n${fileWith([JSON.stringify(command('only', 'true'))])}`;
  const { text } = driveProject([command('one', 'true')], {
    files: { 'own.yaml': own, 'thin.yaml': 'extends: drive.yaml' },
  });
  const exported = (file) => text(['export', file, '--out', '-']);
  expect(await exported('own.yaml')).toMatchObject({ code: 0, stdout: expect.stringContaining('only') });
  expect(await exported('thin.yaml')).toMatchObject({ code: 0, stdout: expect.stringContaining('step-one') });
});
