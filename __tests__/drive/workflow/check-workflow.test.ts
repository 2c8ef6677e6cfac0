import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { checkWorkflow } from '../../../src/drive/workflow/check-workflow.js';
import { readInputs, readWorkflowFiles } from '../../../src/drive/workflow/read-inputs.js';
import { findProgram } from '../../../src/system/environment.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';
import { NO_CHOICES, fileWith, filesOf, said, shell } from './support.js';

const root = tempDir();
/** A machine with bash and nothing else. */
const PATH = tempDir();
symlinkSync(findProgram('bash', process.env), join(PATH, 'bash'));

async function check(text, choices = {}, extra = {}) {
  const machine = { env: cleanEnv({ PATH, ...extra }), root, startDir: root, signal: new AbortController().signal };
  return said(await checkWorkflow(filesOf(text), { ...NO_CHOICES, ...choices }, machine));
}

const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
const AGENT = ['agents: [{ name: g, model: anthropic }]'];
const WORK = '{ name: work, agent: g, task: Go }';
const KEY = { ANTHROPIC_API_KEY: 'key' };

test("reports what the machine lacks beside the file's own problems", async () => {
  const steps = [WORK, shell('b', 'command: cargo test, cwdd: a'), shell('c', 'command: echo, network: false')];
  expect(await check(fileWith(steps, AGENT))).toEqual(
    like(
      /:1: .*ANTHROPIC_API_KEY/,
      /:5: .*bubblewrap.*set sandbox.isolation to none/,
      /:6: .*Did you mean "cwd"/,
      /:6: .*"cargo" is not on PATH/,
      /:7: .*Only isolation can take the network away/,
    ),
  );
});

test('an agent runs without isolation only where the file says so', async () => {
  const under = (isolation) => check(fileWith([WORK], [`sandbox: { isolation: ${isolation} }`, ...AGENT]), {}, KEY);
  expect(await under('none')).toEqual([]);
  expect(await under('bubblewrap')).toEqual(like(/:1: sandbox.isolation: bubblewrap/));
  expect(await under('non')).toEqual(like(/:1: .*Did you mean "none"/));
  expect(await check(fileWith([shell('a')]))).toEqual([]);
});

test('reports a missing bash once', async () => {
  expect(await check(fileWith([shell('a'), shell('b')]), {}, { PATH: root })).toEqual(like(/:4: .*bash/));
});

test("checks every workflow's parameters, and only the chosen one's needs of the machine", async () => {
  const others = [
    shell('a', 'command: cargo test'),
    shell('b', 'action: container.run, params: { image: acme/a, command: [ls] }'),
    shell('c', 'action: container.run, params: { image: other/a, command: [ls] }'),
  ];
  const policy = 'policy: { actions: [{ type: container.run, allowed_images: acme/*, allowed_commands: ls }] }';
  const text = `${fileWith([shell('a')], [policy])}  - name: v\n    steps:\n${others.map((step) => `      - ${step}\n`).join('')}`;
  expect(await check(text)).toEqual(like(/:10: .*allowed_images/));
  expect(await check(text, { workflow: 'v' })).toEqual(
    expect.arrayContaining(like(/:8: .*"cargo"/, /:9: .*podman/, /:10: .*allowed_images/)),
  );
});

test("checks a parameter with its variable's value, and leaves a step's output for the run", async () => {
  const chmod = (mode) => shell('b', `dependsOn: a, action: fs.chmod, params: { paths: a, mode: "${mode}" }`);
  expect(await check(fileWith([shell('a'), chmod('{{m}}')]), { vars: { m: '+x' } })).toEqual([]);
  expect(await check(fileWith([shell('a'), chmod('{{m}}')]), { vars: { m: 'wrong' } })).toEqual(
    like(/:5: .*params.mode/),
  );
  expect(await check(fileWith([shell('a'), chmod('{{steps.a.output}}')]))).toEqual([]);
});

test.each([
  [[shell('a', 'command: ./made-later')], []],
  [[shell('a', 'command: A=1 cargo')], []],
  [[shell('a', 'command: cargo || true')], []],
  [[shell('a', 'command: "cargo() { :; }; cargo"')], []],
  [[shell('a', 'command: cd kernel')], []],
  [[shell('a', 'command: cargo, failOnError: false')], []],
  [[shell('a', 'command: cargo, env: { PATH: /opt/bin }')], []],
  [[shell('a', 'command: ./install.sh'), shell('b', 'command: cargo, dependsOn: a')], []],
  [[shell('a', 'command: cargo')], ['prepare: [{ name: p, command: ./get-tools }]']],
])('does not call a program missing in %j %j', async (steps, head) => {
  expect(await check(fileWith(steps, head))).toEqual([]);
});

describe('readWorkflowFiles', () => {
  test('looks for the policy beside the file, and then from the root', async () => {
    const [repo, text] = [tempDir(), 'policy: p.yaml\n'];
    const [file, beside] = [join(repo, 'flows/w.yaml'), join(repo, 'flows/p.yaml')];
    mkdirSync(join(repo, 'flows'));
    writeFileSync(file, Buffer.from(`\uFEFF${text.replace('\n', '\r\n')}`, 'utf16le'));
    expect(await readWorkflowFiles(file, repo)).toEqual({ workflow: { file, text }, policy: null });
    writeFileSync(join(repo, 'p.yaml'), '# root');
    expect((await readWorkflowFiles(file, repo)).policy.text).toBe('# root');
    writeFileSync(beside, '# beside');
    expect((await readWorkflowFiles(file, repo)).policy).toEqual({ file: beside, text: '# beside' });
  });

  test("says how to name a shipped workflow, if the name is no file's", async () => {
    const folders = { cwd: root, startDir: root, root };
    await expect(readInputs({ file: 'fix-cve' }, folders)).rejects.toThrow('write shipped:fix-cve.');
  });

  test('says why a file cannot be read', async () => {
    await expect(readWorkflowFiles(join(root, 'gone.yaml'), root)).rejects.toThrow(/gone.yaml: there is no such file/);
    await expect(readWorkflowFiles(root, root)).rejects.toThrow(/it is a folder/);
  });
});
