import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { defaultPolicy } from '../../src/drive/actions/policy.js';
import { editorErrors, filesIn, productErrors, read } from './support.js';

const step = (keys, head = '') =>
  `${head}\nagents: { name: a }\nworkflows: [{ name: w, steps: [{ name: s, ${keys} }] }]`;
const shell = (keys) => step(`type: deterministic, command: make, ${keys}`);
const top = (head) => step('type: deliver', head);

const REFUSED = {
  config: [
    'lense: [history]',
    'lenses: []',
    'lenses: [History]',
    'version: 2',
    'rules: { structure/filesize: off }',
    'rules: { structure/file-size: fatal }',
    'rules: { structure/file-size: { maxLine: 5 } }',
    'rules: { structure/file-size: { maxLines: -1 } }',
    'rules: { structure/file-size: { maxLines: many } }',
    'rules: [structure/file-size]',
    'models: { history: antropic }',
    'models: { history: compatible }',
    'models: { history: "none:x" }',
    'models: { history: claude }',
    'models: { challenge: "command:./x" }',
    'ignore: { vendor: true }',
    'boundaries: [{ from: a }]',
    'boundaries: [{ from: a, deny: [] }]',
    'generated: { path: a, form: b }',
    'waivers: [{ id: xyz, reason: r }]',
    'budget: { tokens: 0 }',
    'budget: { tokens: 1.5 }',
    'budget: { tokens: "1,000" }',
    'budget: { minutes: 1441 }',
    'budget: { contextTokens: 7999 }',
    'prices: { model: openai, input: 1 }',
  ],
  workflow: [
    'name: nothing',
    'workflows: []',
    'extends: shipped:drive\nprepare: { name: dependencies, comand: make }',
    'extends: shipped:drive\nagents: { name: critic, after: builder }',
    top('prepare: { name: p, command: make, remove: true }'),
    'workflows: { name: w, steps: [] }',
    top("version: '0.1.0'"),
    top('sandbox: { isolation: docker }'),
    top('sandbox: { readable: relative }'),
    top('sandbox: { env: [A=1] }'),
    top('swarm: { maxConcurrency: 0 }'),
    top('errorHandling: { stratgy: retry }'),
    top('vars: [a]'),
    top('prepare: { name: p }'),
    top('prepare: { name: "a b", command: make }'),
    top('prepare: { name: p, command: make, exports: [A] }'),
    top('policy: { actions: fs.chmd }'),
    step('type: determinstic, command: make'),
    step('type: waitFor'),
    step('command: make'),
    step('agent: a'),
    step('type: ask'),
    step('type: deterministic'),
    step('type: gate, task: t'),
    step('type: review, model: claude'),
    step('type: deliberate, proposer: a, task: t'),
    shell('dependOn: s'),
    shell('action: job.stop, params: { reason: r }'),
    shell('params: { a: b }'),
    shell('network: maybe'),
    shell('timeoutMs: 0'),
    shell('verification: { type: contains, value: ok }'),
    shell('verification: { type: custom }'),
    shell('onFailure: { rounds: 2 }'),
    'agents: { name: a, model: none }\nworkflows: { name: w, steps: { name: s, agent: a, task: t } }',
  ],
  policy: [
    'action: fs.chmod',
    'actions: [{ type: fs.chmd }]',
    'actions: [docker.build]',
    'actions: [{ type: fs.write, max_bytes: 5 }]',
    'actions: [{ type: fs.write, command: [make] }]',
    'actions: [{ type: web.fetch }]',
    'actions: [{ type: web.fetch, allowed_domains: a.test, max_bytes: 0 }]',
    'actions: [{ type: acme.x, command: make }]',
    "actions: [{ type: acme.x, command: [make, '{n}'], params: { n: float } }]",
  ],
};

const FORGIVEN = {
  config: [
    '',
    'lenses: history',
    'ignore: vendor\nverify: true\ncontext:',
    'rules: { history/hotspot: off, structure/duplicate: false, structure/file-size: No, structure/boundary: note }',
    'rules: { history/hotspot: { severity: off, minFixes: "4" }, structure/duplicate: }',
    'models: { history: "compatible:qwen3:8b", challenge: openai }',
    'boundaries: { from: a, deny: b }',
    'waivers: [{ id: 12345678, reason: 1 }, { id: 3F9A1C2E, reason: r }]',
    'budget: { tokens: 1_500_000, minutes: 0.5 }',
    'boundaries: [&one { from: a, deny: b }, { <<: *one, from: c }]',
  ],
  workflow: [
    top('version: 1.0\nswarm: { channel: c }\ntrajectories: { enabled: true }\nsandbox:\npolicy:'),
    top('vars: { a: , b: 1 }\nsandbox: { env: { A: 1, B: } }'),
    step('agent: a, task: t, scope: src, readOnly: yes'),
    step('type: , agent: a, task: t'),
    step('type: review, model: history=openai, lenses: history'),
    step('type: deterministic, command: true, action: '),
    step('type: deterministic, action: fs.chmod, params: { paths: a, mode: 755 }'),
    step('type: deterministic, action: acme.x', 'policy: { actions: { type: acme.x, command: [make] } }'),
    shell('env: A, network: off, prepare: [], timeoutMs: 60_000, terminalSuccessExitCodes: 3'),
    shell('verification: { type: exit_code }'),
  ],
  policy: [
    '',
    'deny: ops/**',
    'actions: git.clone',
    'actions: { type: container.run, allowed_images: a, allowed_commands: [ls, [cat, "*"]], pull: yes }',
    "actions: [{ type: acme.x, command: [make, '{n}', '{m}'], params: { n: integer, m: { type: choice, values: a } } }]",
  ],
};

describe.each(['config', 'workflow', 'policy'])('%s', (name) => {
  test.each(REFUSED[name])('the product and the schema both refuse %j', (text) => {
    expect(productErrors(name, text)).not.toEqual([]);
    expect(editorErrors(name, text)).not.toEqual([]);
  });

  test.each(FORGIVEN[name])('the product and the schema both accept %j', (text) => {
    expect([...productErrors(name, text), ...editorErrors(name, text)]).toEqual([]);
  });
});

test.each([
  ['job.stop', { reason: 'r', status: 'parked' }, true],
  ['job.stop', { reason: 'r', status: '{{how}}' }, true],
  ['job.stop', { reason: 'r', status: 'paused' }, false],
  ['job.stop', {}, false],
  ['fs.move', { from: 'a', to: 'b', overwrite: 'yes' }, true],
  ['fs.move', { from: 'a', to: 'b', overwite: true }, false],
  ['fs.chmod', { paths: [], mode: '+x' }, false],
])('the action and the schema agree on %s with %j', async (action, params, valid) => {
  const problems = await defaultPolicy.actions.get(action).check(params, {});
  const errors = editorErrors(
    'workflow',
    step(`type: deterministic, action: ${action}, params: ${JSON.stringify(params)}`),
  );
  expect([problems.length === 0, errors.length === 0]).toEqual([valid, valid]);
});

test.each([
  ['config', '.review-swarm/config.yaml'],
  ...[...filesIn('workflows', /\.yaml$/), ...filesIn('examples', /^[^/]+\/[^/]+\.yaml$/)].map((path) => [
    'workflow',
    path,
  ]),
])('the %s %s is valid, and a schema that it names is there', (name, path) => {
  const text = read(path);
  expect([...productErrors(name, text), ...editorErrors(name, text)]).toEqual([]);
  const named = [...text.matchAll(/^# yaml-language-server: \$schema=(.*)/gm)].map(([, to]) => join(dirname(path), to));
  expect(named.filter((file) => file !== `schemas/${name}.json`)).toEqual([]);
});
