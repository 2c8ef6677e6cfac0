import { DEFAULT_TRAITS } from '../../../src/drive/schema/workflow.js';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { defaultPolicy } from '../../../src/drive/actions/policy.js';
import { fileWith, parse, said, shell } from './support.js';

function read(text, choices) {
  const result = parse(text, choices);
  expect(said(result)).toEqual([]);
  return result.workflow;
}

test('fills in every default, and retries nothing', () => {
  expect(read(fileWith([shell('a')]))).toEqual({
    name: 'w',
    vars: {},
    timeoutMs: null,
    budget: null,
    maxConcurrency: 4,
    continueOnFailure: false,
    retryDelayMs: 0,
    sandbox: { workspace: 'shared', isolation: 'auto', env: {}, readable: [] },
    policy: defaultPolicy,
    prepare: [],
    steps: [
      {
        name: 'a',
        type: 'deterministic',
        traits: {
          ...DEFAULT_TRAITS,
          summary: 'a command',
          written: { label: 'Command', text: 'echo' },
          mayOverlap: true,
        },
        dependsOn: [],
        when: null,
        forEach: null,
        always: false,
        output: null,
        attempts: 1,
        timeoutMs: null,
        cwd: '.',
        env: {},
        network: true,
        prepare: [],
        verification: null,
        expectChange: false,
        needs: [],
        onFailure: null,
        runsOn: [],
        work: { command: 'echo' },
        failOnError: true,
        terminalSuccessExitCodes: [],
      },
    ],
  });
});

test('reads the example in the manual', () => {
  const manual = readFileSync(new URL('../../../docs/drive/workflows.md', import.meta.url), 'utf8');
  const workflow = read(/```yaml\n(.*?)```/s.exec(manual)[1], { vars: { task: 'Add a flag' } });
  expect(workflow.vars).toEqual({ task: 'Add a flag', suite: 'unit' });
  expect(workflow.prepare).toMatchObject([
    { name: 'kernel', inputs: ['kernel/**'], exports: { KERNEL_BIN: '$BUILD_DIR/debug/kerneld' } },
    { name: 'fixtures', work: { action: { type: 'fs.chmod', params: { mode: '+x' } } } },
  ]);
  expect(workflow.steps[1]).toMatchObject({ type: 'agent', attempts: 3, prepare: ['kernel', 'fixtures'] });
});

test.each(["'1.0'", '1.0', '1'])('reads version %s', (version) => {
  expect(read(fileWith([shell('a')], [`version: ${version}`])).name).toBe('w');
});

test.each([
  ['{ strategy: fail-fast }', [1, 3, 5, 1], false],
  ['{ strategy: continue }', [1, 3, 5, 1], true],
  ['{ strategy: retry }', [3, 3, 5, 1], false],
  ['{ strategy: retry, maxRetries: 6 }', [7, 3, 5, 1], false],
])('counts attempts under errorHandling %s', (handling, attempts, continueOnFailure) => {
  const own = ['', 'retries: 2', 'maxIterations: 5, retries: 1', 'retries: 0'];
  const steps = own.map((keys, i) => shell(`s${i}`, `command: echo, ${keys}`));
  const workflow = read(fileWith(steps, [`errorHandling: ${handling}`]));
  expect(workflow.steps.map((step) => step.attempts)).toEqual(attempts);
  expect(workflow.continueOnFailure).toBe(continueOnFailure);
});

test('a pipeline links each step to the one before, and so opens their output to it', () => {
  const steps = [shell('a'), shell('b'), shell('c', 'command: "echo {{steps.a.output}}", dependsOn: b')];
  const workflow = read(fileWith(steps, ['swarm: { pattern: pipeline }']));
  expect(workflow.steps.map((step) => step.dependsOn)).toEqual([[], ['a'], ['b']]);
});

test('env is a list of names or a mapping', () => {
  const head = ['sandbox: { env: [TOKEN], readable: ~/tools }'];
  const workflow = read(fileWith([shell('a', `command: echo, env: { A: 010, B: '', C: }`)], head));
  expect(workflow.sandbox).toMatchObject({ env: { TOKEN: null }, readable: ['/home/tools'] });
  expect(workflow.steps[0].env).toEqual({ A: '010', B: '', C: null });
});

test("a step's preparations keep the file's order", () => {
  const steps = [shell('a', 'command: echo, prepare: [q, p]'), shell('b', 'command: echo, prepare: []')];
  const workflow = read(fileWith(steps, ['prepare: [{ name: p, command: echo }, { name: q, command: echo }]']));
  expect(workflow.steps.map((step) => step.prepare)).toEqual([['p', 'q'], []]);
});

const AGENTS = fileWith(
  ['a', 'b', 'c'].map((name) => `{ name: ${name}, agent: ${name}, task: Work }`),
  [
    'agents:',
    '  - { name: a, cli: codex, role: Builds, preset: worker, constraints: { model: small, timeoutMs: 500 } }',
    '  - { name: b, model: "command:bin/agent" }',
    '  - { name: c }',
  ],
);

test('an agent gives its steps its role, preset and time limit', () => {
  expect(read(AGENTS).steps[0]).toMatchObject({
    timeoutMs: 500,
    agent: { role: expect.stringMatching(/^Builds\nYou /) },
  });
});

test.each([
  [[], ['codex:small', 'command:/repo/bin/agent', 'auto']],
  [['c=command:./x'], ['codex:small', 'command:/repo/bin/agent', 'command:/start/x']],
  [
    ['a=openai', 'command:/a=b'],
    ['openai', 'command:/a=b', 'command:/a=b'],
  ],
])('--model %j', (models, expected) => {
  expect(read(AGENTS, { models }).steps.map((step) => step.agent.model)).toEqual(expected);
});

test('says once what has no effect', () => {
  const { workflow, notices } = parse(
    fileWith([shell('a')], ['swarm: { channel: c }', 'trajectories: { enabled: true }']),
  );
  expect(workflow).not.toBeNull();
  expect(notices).toEqual(['w.yaml: swarm.channel and trajectories have no effect here.']);
});

test('only the chosen workflow needs values for its variables', () => {
  const text = `${fileWith([shell('a')], ['vars: { pr: }'])}  - { name: v, steps: [${shell('a', 'command: "echo {{pr}}"')}] }`;
  expect(read(text).name).toBe('w');
  expect(said(parse(text, { workflow: 'v' }))).toEqual([expect.stringMatching(/:6: .*no default. Pass --var pr=/)]);
  expect(read(text, { workflow: 'v', vars: { pr: '7' } })).toMatchObject({ name: 'v', vars: { pr: '7' } });
});
