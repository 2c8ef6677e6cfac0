import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { parseWorkflow } from '../../../src/drive/workflow/parse-workflow.js';
import { seeded } from '../../support/seeded.js';
import { NO_CHOICES, fileWith, filesOf, parse, said, shell } from './support.js';

const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test('reports all problems of all workflows at once, each on its line', () => {
  const text = `swarm: { maxConcurency: 2, timeoutMs: 30m }
vars: { target: x }
agents: [{ name: builder, cli: claud }]
workflows:
  - name: one
    steps:
      - { name: a, agent: builder, task: Go, dependsOn: [c], timeout: 5 }
      - { name: b, agent: bilder, task: Go, dependsOn: [a, nope] }
      - { name: c, type: deterministic, action: fs.chmood, dependsOn: b }
  - name: two
    steps:
      - { name: a, type: deterministic, command: echo, needs: web.fetch, prepare: kernel }
      - { name: A, type: deterministic, command: echo }
      - name: d
        type: deterministic
        command: |
          echo {{target}} # {{in_a_comment}}
          echo {{targt}}
          echo {{steps.a.output}}
`;
  expect(said(parse(text))).toEqual(
    like(
      /^w.yaml:1: .*Did you mean "maxConcurrency"/,
      /^w.yaml:1: .*milliseconds.*"30m"/,
      /^w.yaml:3: .*Did you mean "claude"/,
      /^w.yaml:7: .*Did you mean "timeoutMs"/,
      /^w.yaml:7: .*a → c → b → a/,
      /^w.yaml:8: .*Unknown step "nope"/,
      /^w.yaml:8: .*Did you mean "builder"/,
      /^w.yaml:9: .*No handler.*Did you mean "fs.chmod"/,
      /^w.yaml:12: .*Unknown preparation "kernel"/,
      /^w.yaml:12: .*web.fetch is refused/,
      /^w.yaml:13: .*Another step is named "a"/,
      /^w.yaml:18: .*Did you mean "target"/,
      /^w.yaml:19: .*Add "a" to this step's "dependsOn"/,
    ),
  );
});

test.each([
  ['{ name: a, type: worktree, branch: b }', /no "worktree" step/],
  ['{ name: a, type: integration }', /no "integration" step/],
  ['{ name: a, type: waitFor }', /no "waitFor" step/],
  ['{ name: a, type: determinstic, command: echo }', /Did you mean "deterministic"/],
  ['{ name: a, command: echo }', /write "type: deterministic"/],
  ['echo', /Expected a step/],
  [shell('a', 'command: echo, permissions: {}'), /permissions/],
  [shell('a', 'command: echo, action: fs.chmod'), /Keep one/],
  [shell('a', 'command: echo, params: {}'), /Only an action/],
  [shell('a', ''), /nothing to do/],
  [shell('a', 'command: {{x}}'), /in quotes/],
  [shell('a', 'command: echo, dependsOn: a'), /a → a/],
  [shell('a', 'command: echo, cwd: a/../..'), /inside the workspace/],
  [shell('a', 'command: echo, env: [A=1]'), /write a mapping/],
  [shell('a', 'command: echo, env: { A: "{{x}}" }'), /not filled here/],
  [shell('a', 'command: echo, timeoutMs: 3000000000'), /to 2147483647/],
  [shell('a', 'command: echo, maxIterations: 0'), /from 1 to/],
  [shell('a', 'command: echo, verification: { type: pr_url }'), /Unknown verification type/],
  [shell('a', 'command: echo, verification: { type: output_contains }'), /missing/],
  [shell('a', 'command: echo, verification: { type: custom, value: "test {{x}}" }'), /not a known variable/],
  [shell('a', 'command: "echo {{steps.a.output}}"'), /this very step/],
  [shell('a', 'command: "echo {{steps.b.output}}"'), /Unknown step "b"/],
  [shell('a', 'command: "echo {{steps.a.stdout}}"'), /Unknown field "stdout"/],
  [shell('a', 'action: fs.write, params: { path: a, content: ["{{x}}"] }'), /not a known variable/],
  ...['../a', 'a.lock', '-a', 'a b', 'a'.repeat(65)].map((name) => [shell(name), /Expected a name of/]),
])('the step %s has one problem', (step, pattern) => {
  const result = parse(fileWith([step]));
  expect(result).toMatchObject({ workflow: null, problems: [{ line: 4, message: expect.stringMatching(pattern) }] });
});

test.each([
  ["version: '0.1.0'", /successor dialect/],
  ['steps: [a]', /successor dialect/],
  ["version: '2.0'", /Upgrade review-swarm/],
  ["version: '1.1'", /Expected version '1.0'/],
  ['swarm: { pattern: mesh }', /Known: dag, pipeline/],
  ['agents: [{ name: a, persona: p }]', /personas/],
  ['agents: [{ name: a, model: none }]', /cannot work with "none"/],
  ['agents: [{ name: a, cli: claude, model: openai }]', /Keep one/],
  ['prepare: [{ name: p, command: "echo {{steps.a.output}}" }]', /in a preparation/],
  ['prepare: [{ name: p, command: "eval {{x}}" }]\nvars: { x: y }', /as code/],
  ['vars: { end: x }', /Go templates/],
  ['policy: gone.yaml', /no file "gone.yaml"/],
])('%s is one problem', (head, pattern) => {
  expect(parse(fileWith([shell('a')], [head])).problems).toMatchObject([
    { line: 1, message: expect.stringMatching(pattern) },
  ]);
});

test('checks the flags against the file', () => {
  const text = fileWith([shell('a')], ['vars: { target: x }', 'agents: [{ name: builder }]']);
  expect(said(parse(text, { workflow: 'v', vars: { targt: 'y' }, models: ['bilder=opnai'] }))).toEqual(
    like(/^--model: .*"builder"/, /^--model: .*"openai"/, /^--workflow: .*"w"/, /^--var: .*"target"/),
  );
});

test('a fault in the policy file is placed there, and hides only the calls of that action', () => {
  const steps = [shell('a', 'action: fs.chmod'), shell('b', 'action: fs.write'), shell('c', 'action: fs.move')];
  const policy = 'actions:\n  - { type: fs.write }\n  - { type: fs.chmod, limit: 1 }\n';
  expect(said(parseWorkflow(filesOf(fileWith(steps, ['policy: p.yaml']), policy), NO_CHOICES))).toEqual(
    like(/^w.yaml:7: .*fs.move is refused/, /^p.yaml:3: .*"limit"/),
  );
});

test('a value of any kind, in any place, gives a workflow or a problem', () => {
  const sound = {
    vars: { v: 'x' },
    swarm: { pattern: 'dag' },
    sandbox: { env: ['A'] },
    policy: { actions: [{ type: 'fs.write' }] },
    prepare: [{ name: 'p', action: 'fs.write', params: { path: 'a' }, exports: { A: 'b' } }],
    agents: [{ name: 'g', cli: 'codex', constraints: { model: 'm' } }],
    workflows: [{ name: 'w', steps: [{ name: 'a', agent: 'g', task: 't', verification: { type: 'exit_code' } }] }],
  };
  const paths = (at) =>
    typeof at === 'object'
      ? Object.entries(at).flatMap(([key, item]) => [[key], ...paths(item).map((p) => [key, ...p])])
      : [];
  fc.assert(
    fc.property(fc.constantFrom(...paths(sound)), fc.jsonValue({ maxDepth: 2 }), (path, value) => {
      const file = structuredClone(sound);
      path.slice(0, -1).reduce((at, key) => at[key], file)[path.at(-1)] = value;
      const { workflow, problems } = parse(stringify(file));
      expect(workflow === null).toBe(problems.length > 0);
    }),
    seeded(200),
  );
});
