import { expect, test } from '@jest/globals';
import { checkWorkflow } from '../../../src/drive/workflow/check-workflow.js';
import { exportWorkflow } from '../../../src/drive/export/export-workflow.js';
import { NO_CHOICES, fileWith, filesOf, parse, said, shell } from './support.js';

const SCHEMA = `{ type: object, additionalProperties: false, properties: { n: { type: number },
          list: { type: array, items: { additionalProperties: false, properties: { id: {} } } } } }`;
const withStep = (keys, type = 'deterministic') =>
  fileWith(
    [
      shell('scan', `command: echo, output: ${SCHEMA}`),
      shell('plain'),
      shell('loop', 'command: echo, dependsOn: scan, forEach: steps.scan.json.list'),
      shell('aside'),
      `{ name: x, type: ${type}, dependsOn: [loop, plain], ${keys} }`,
    ],
    ['vars: { mode: full }', 'sandbox: { isolation: none }'],
  );

test.each([
  ['when: steps.scan.json.n >', /not a valid expression/],
  ['when: \'vars.mode == "full"\'', /single quotes/],
  ['when: vars.mode == ‘full’', /single quotes/],
  ['when: "{{mode}}"', /no braces/],
  ['when: always()', /`always: true`/],
  ['when: mode', /write vars.mode/],
  ['when: vars.mod', /Did you mean "mode"/],
  ['when: vars.mode == true', /never equals true/],
  ['when: github.ref', /Unknown name "github"/],
  ['when: steps.aside.output', /Add "aside" to this step's "dependsOn"/],
  ['when: steps.scan.outputs.n', /Did you mean "output"/],
  ['when: steps.plain.json', /Give it "output"/],
  ['when: "contains(steps.scan.json.list.*.name, 1)"', /Unknown field "name"/],
  ['when: steps.scan.json.list.length > 0', /a list has no field "length"/],
  ['when: "steps.loop.json[0].item.name"', /Unknown field "name"/],
  ['when: steps.scan.json.n.m', /a number has no fields/],
  ['when: item', /no "forEach"/],
  ['when: delivery.url', /Add a `deliver` step/],
  ['forEach: steps.scan.json.n', /is not a list/],
  ['forEach: vars.mode', /fromJSON\(vars.mode\)/],
  ['forEach: item.parts', /until this list is known/],
  ['forEach: steps.scan.json.list, when: item.name', /Unknown field "name"/],
  ['forEach: [a, b], maxItems: 1', /has 2 items/],
  ['maxItems: 3', /for a step with "forEach"/],
  ['outputFallback: 3', /Add "output"/],
  ['output: json', /a JSON Schema/],
  ['always: true, onFailure: { backTo: plain }', /sends no work back/],
])('%s is a problem', (keys, problem) => {
  expect(said(parse(withStep(`command: echo, ${keys}`)))).toEqual([expect.stringMatching(problem)]);
});

test.each([
  ['deterministic', 'command: "echo {{steps.scan.json.m}}"', /Unknown field "m"/],
  ['deterministic', 'command: "echo {{item}}"', /needs "forEach"/],
  ['deterministic', 'command: "eval {{item}}", forEach: [a]', /\{\{item\}\}/],
  ['verify', 'forEach: [a], onItemFailure: undo', /would count as passed/],
  ['deliver', 'always: true', /never delivered/],
])('a %s step with %s is a problem', (type, keys, problem) => {
  expect(said(parse(withStep(keys, type)))).toEqual([expect.stringMatching(problem)]);
});

test('what the schema allows is no problem, and a variable may still be called index', () => {
  const keys = `command: "echo {{item.id}} {{index}} {{run.id}} {{steps.scan.json.list.0.id}}",
          forEach: "\${{ steps.loop.json.*.item }}", when: "!contains(steps.*.status, 'failed') && vars['mode']"`;
  expect(said(parse(withStep(keys)))).toEqual([]);
  expect(said(parse(fileWith([shell('a', 'command: "echo {{index}}"')], ['vars: { index: main }'])))).toEqual([]);
});

test.each([
  ['{ type: objet }', /not a valid JSON Schema: type must be/],
  ['{ requierd: [a] }', /unknown keyword: "requierd"/],
  ['{ type: [string, null] }', /needs quotes/],
  ["{ type: integer }, outputFallback: '3'", /must be integer/],
  ['{ type: integer, minimum: 2 }, outputFallback: 3', null],
  ["{ $schema: 'https://json-schema.org/draft/2020-12/schema', prefixItems: [{ format: uri }] }", null],
])('the schema %s is checked', async (output, problem) => {
  const machine = { env: { PATH: process.env.PATH }, root: '.', startDir: '.', signal: new AbortController().signal };
  const check = await checkWorkflow(filesOf(withStep(`command: echo, output: ${output}`)), NO_CHOICES, machine);
  expect(said(check)).toEqual(problem ? [expect.stringMatching(problem)] : []);
});

test('an export refuses `always` by name', () => {
  const exported = exportWorkflow(filesOf(withStep('command: echo, always: true')), NO_CHOICES);
  expect(said(exported)).toEqual([expect.stringContaining('`always` cannot be exported')]);
});
