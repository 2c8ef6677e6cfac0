// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse, stringify } from 'yaml';
import { exportWorkflow } from '../../../src/drive/export/export-workflow.js';
import { command, driveProject } from '../../support/drive.js';
import { createRepo } from '../../support/repo.js';
import { projectRoot, run } from '../../support/run-bundle.js';
import { slowTest } from '../../support/tiers.js';
import { testWith } from '../../support/tools.js';

const compile = (text, file = 'drive.yaml', target = {}) =>
  exportWorkflow({ workflow: { file, text }, policy: null }, { workflow: null, vars: {}, models: [] }, target);
const source = (steps, file = {}) => stringify({ ...file, workflows: [{ name: 'tick', steps }] });

const FULL = source(
  [
    { name: 'build', agent: 'builder', task: '{{task}} {{max-size}}' },
    command('1-gpu', 'true', { dependsOn: ['build'], 'runs-on': ['self-hosted', 'linux'], env: ['NPM_TOKEN', 'CI'] }),
    { name: 'verify', type: 'verify', dependsOn: ['1-gpu'] },
    { name: 'review', type: 'review', dependsOn: ['verify'] },
    { name: 'pr', type: 'deliver', dependsOn: ['review'] },
  ],
  { vars: { task: null, 'max-size': '3' }, agents: [{ name: 'builder', model: 'openai' }] },
);

test('each job gets its own runner, permissions and secrets, and no input is pasted into a script', () => {
  const { actions, problems, notices } = compile(FULL);
  expect(problems).toEqual([]);
  const { on, permissions, jobs } = parse(actions?.text ?? '');
  expect(permissions).toEqual({});
  expect(on.workflow_dispatch.inputs).toMatchObject({ task: { required: true }, 'max-size': { default: '3' } });
  expect(jobs['step-1-gpu']).toMatchObject({ needs: ['step-build'], 'runs-on': ['self-hosted', 'linux'] });
  const granted = Object.values<any>(jobs).map((job) => [
    job.name,
    job.permissions.contents,
    JSON.stringify(job).match(/(?<=secrets\.)\w+/g) ?? [],
    JSON.stringify(job).includes('bwrap'),
  ]);
  expect(granted).toEqual([
    ['build', 'read', ['OPENAI_API_KEY'], true],
    ['1-gpu', 'read', ['NPM_TOKEN'], true],
    ['verify', 'read', [], true],
    ['review', 'read', ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY'], true],
    ['pr', 'write', ['DRIVE_GITHUB_TOKEN'], false],
    ['(result)', 'read', [], false],
  ]);
  for (const { steps } of Object.values<any>(jobs)) {
    expect(steps[0].with['persist-credentials']).toBe(false);
    expect(steps.map((step) => step.run).join()).not.toContain('${{');
  }
  expect(notices.join('\n')).toMatch(/ignored files and branches do not carry over[^]*: CI\./);
});

test("with --app only the job that delivers gets the App's key, and its own token cannot write", () => {
  const { jobs } = parse(compile(FULL, 'drive.yaml', { app: true }).actions?.text ?? '');
  const holders = Object.keys(jobs).filter((id) => JSON.stringify(jobs[id]).includes('secrets.DRIVE_APP_PRIVATE_KEY'));
  expect([holders, jobs['step-pr'].permissions]).toEqual([['step-pr'], { contents: 'read' }]);
  const leaking = compile(source([command('a', 'true', { env: ['DRIVE_APP_PRIVATE_KEY'] })]));
  expect(leaking).toMatchObject({ actions: null, problems: [{ message: expect.stringContaining('private key') }] });
});

test('an export for Enterprise Server uses only the artifact actions and runners that it has', () => {
  const text = compile(FULL, 'drive.yaml', { enterpriseServer: true }).actions?.text ?? '';
  expect(new Set(text.match(/-artifact@v\d+/g))).toEqual(new Set(['-artifact@v3']));
  expect(text).not.toMatch(/overwrite|ubuntu-latest/);
});

const check = testWith('actionlint');

check('an export passes actionlint', async () => {
  const repo = createRepo({
    '.github/workflows/full.yml': compile(FULL).actions?.text,
    '.github/workflows/app.yml': compile(FULL, 'drive.yaml', { app: true }).actions?.text,
    '.github/workflows/least.yml': compile(source([command('only', 'true')])).actions?.text,
  });
  expect(await run('actionlint', [], { cwd: repo.dir })).toMatchObject({ code: 0, stdout: '' });
});

slowTest(
  '--check fails on a missing file and on drift, and an export replaces only an export',
  async () => {
    const { repo, text } = driveProject([command('one', 'true')]);
    const path = join(repo.dir, '.github/workflows/tick.yml');
    const exporting = (...flags) => text(['export', 'drive.yaml', ...flags]);
    expect(await exporting('--check')).toMatchObject({ code: 1, stdout: expect.stringContaining('does not exist') });
    expect((await exporting()).stdout).toContain('Wrote .github/workflows/tick.yml');
    expect((await exporting('--check')).code).toBe(0);
    expect((await exporting('--out', '-')).stdout).toBe(readFileSync(path, 'utf8'));
    appendFileSync(path, '# edited\n');
    expect((await exporting('--check')).code).toBe(1);
    expect((await exporting()).code).toBe(0);
    repo.write({ 'drive.yaml': source([command('two', 'true')]) });
    expect((await exporting('--check')).code).toBe(1);
    expect(await exporting('--out', 'README.md')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not an export'),
    });
  },
  120_000,
);

const policy = {
  actions: [
    {
      type: 'docker.build',
      image_tag_allowlist: ['acme/*'],
      allowed_base_images: ['acme/base:*'],
      context_roots: ['.'],
    },
    { type: 'container.run', allowed_images: ['acme/*'] },
  ],
};
const build = (tag) => ({
  action: 'docker.build',
  params: { image_tag: tag, dockerfile_path: 'Dockerfile', context_path: '.' },
});
const smoke = { action: 'container.run', params: { image: 'acme/base:1' } };
const acting = (name, work, more = {}) => ({ name, type: 'deterministic', ...work, ...more });
const [first, after] = [command('a', 'true'), { dependsOn: ['a'] }];
const prepare = [{ name: 'image', ...build('acme/base:1') }];
const withAgent = (model) => source([{ name: 'a', agent: 'x', task: 'Work' }], { agents: [{ name: 'x', model }] });

test.each([
  ['`ask`', 'type: ask', source([{ name: 'a', type: 'ask', question: 'Why?' }])],
  ['`onFailure`', 'onFailure', source([first, command('b', 'true', { ...after, onFailure: { backTo: 'a' } })])],
  ['`workspace: shared`', 'workspace', source([first], { sandbox: { workspace: 'shared' } })],
  ['command:/opt/agent', 'model', withAgent('command:/opt/agent')],
  ['command:../agent', 'model', withAgent('command:tools/../../agent')],
  ['the step a builds', 'name: b', source([acting('a', build('acme/base:1')), acting('b', smoke, after)], { policy })],
  [
    'acme/base:2',
    'name: b',
    source([acting('a', build('acme/base:2')), acting('b', build('acme/app'), after)], { policy }),
  ],
  ['the preparation image', 'name: b', source([acting('b', smoke, { prepare: [] })], { policy, prepare })],
  [
    'before v',
    'name: pr',
    source([
      { name: 'v', type: 'verify' },
      { name: 'pr', type: 'deliver' },
    ]),
  ],
  ['`prepare`', 'prepare: image', source([{ name: 'pr', type: 'deliver', prepare: 'image' }], { policy, prepare })],
  [
    '`verification`',
    'verification',
    source([{ name: 'pr', type: 'deliver', verification: { type: 'custom', value: 'true' } }]),
  ],
  ['one input', 'X:', source([first], { vars: { x: '1', X: '2' } })],
])('refuses %s on its line', (named, written, text) => {
  const { actions, problems } = compile(text);
  expect(actions).toBeNull();
  expect(problems).toMatchObject([{ file: 'drive.yaml', message: expect.stringContaining(named) }]);
  expect(text.split('\n')[(problems[0]?.line ?? 0) - 1]).toContain(written);
});

test('an image that each job prepares for itself is exported', () => {
  expect(compile(source([first, acting('b', smoke, after)], { policy, prepare })).problems).toEqual([]);
});

test('refuses a file outside the repository, and text that GitHub would evaluate', () => {
  expect(compile(source([first]), '../drive.yaml').problems[0]?.message).toContain('into the repository');
  expect(compile(source([first], { vars: { x: '${{ github.sha }}' } })).problems[0]?.message).toContain('evaluate');
});

test('the shipped tick is refused, with what to use instead', () => {
  const { problems } = compile(readFileSync(join(projectRoot, 'workflows/drive.yaml'), 'utf8'));
  expect(problems).toContainEqual(
    expect.objectContaining({ message: expect.stringMatching(/`onFailure`.*`mode: drive`/) }),
  );
});
