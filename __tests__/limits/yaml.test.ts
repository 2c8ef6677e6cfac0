import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parseLens } from '../../src/config/parse-lens.js';
import { MAX_SOURCE_BYTES } from '../../src/config/source.js';
import * as limits from '../../src/config/yaml/check-yaml-size.js';
import { readYaml } from '../../src/config/yaml/parse-yaml.js';
import { parseWorkPackage } from '../../src/drive/steps/work-package.js';
import { parseWorkflow } from '../../src/drive/workflow/parse-workflow.js';
import { MAX_STEPS, readWorkflowFiles } from '../../src/drive/workflow/read-inputs.js';
import { MAX_GLOB_CHARACTERS, globProblem } from '../../src/system/match-globs.js';
import { tempDir } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';

const CHOICES = { workflow: null, vars: {}, models: [] };
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('');
const messagesOf = ({ problems }) => problems.map(({ message }) => message).join('\n');
const problemsIn = (text) => messagesOf(readYaml({ file: 'a.yaml', text }));
const nested = (depth, inner = '') => `${'['.repeat(depth)}${inner}${']'.repeat(depth)}`;
const bomb = (first, next) => `a0: &a0 ${first}\n${times(40, (i) => `a${i + 1}: &a${i + 1} ${next(`*a${i}`)}\n`)}`;
const BOMB = bomb('[]', (alias) => `[${alias}, ${alias}]`);

test.each([
  ['size', MAX_SOURCE_BYTES, (n) => '#'.repeat(n), 'larger than 128 KiB'],
  ['depth', limits.MAX_YAML_DEPTH, nested, 'nested more than 50 deep'],
  ['aliases', limits.MAX_YAML_ALIASES, (n) => `[&a x${', *a'.repeat(n)}]`, 'more than 1,000 aliases'],
  [
    'values',
    limits.MAX_YAML_VALUES,
    (n) => `[&a [${'x,'.repeat(999)}]${', *a'.repeat(48)}${', x'.repeat(n - 49_001)}]`,
    '50,000',
  ],
  [
    'text',
    limits.MAX_YAML_CHARACTERS,
    (n) => `[&a ${'x'.repeat(8192)}${', *a'.repeat(126)}, ${'x'.repeat(n - 127 * 8192)}]`,
    '1 MiB',
  ],
])('%s: read at the limit, refused past it', (_, limit, make, cause) => {
  expect(problemsIn(make(limit))).toBe('');
  expect(problemsIn(make(limit + 1))).toContain(cause);
});

test.each([
  ['lists that double', BOMB, 'aliases written out'],
  ['merges that double', bomb('{ x: 1 }', (alias) => `{ <<: [${alias}, ${alias}] }`), 'aliases written out'],
  ['empty merges that double', bomb('{}', (alias) => `{ <<: [${alias}, ${alias}] }`), 'aliases written out'],
  ['a list that holds itself', 'a: &a [*a]', 'never ends'],
  ['a mapping that merges itself', 'a: &a { <<: *a }', 'never ends'],
  ['a merge of text', 'a: { <<: text }', 'not a mapping'],
])('%s', (_, text, cause) => expect(problemsIn(text)).toContain(cause));

test.each(['- ', '[', '{ a: ', '? '])('a file full of %j is refused before a document is built', (opener) => {
  const text = `# Deep\n${opener.repeat(MAX_SOURCE_BYTES / 8)}`;
  expect(readYaml({ file: 'a.yaml', text }).problems).toEqual([{ file: 'a.yaml', line: 2, message: limits.TOO_DEEP }]);
});

test('the limits hold for front matter, workflows and policies', () => {
  const source = { file: 'a.md', text: `---\n${BOMB}---\nText.` };
  const yaml = { file: 'a.yaml', text: BOMB };
  const results = [
    parseLens(source, []),
    parseWorkPackage(source),
    parseWorkflow({ workflow: yaml, policy: null }, CHOICES),
    parseWorkflow({ workflow: { file: 'b.yaml', text: 'policy: a.yaml' }, policy: yaml }, CHOICES),
  ];
  for (const result of results) expect(messagesOf(result)).toContain('aliases written out');
});

slowTest('steps: read at the limit, and refused past it', async () => {
  const read = (count) => {
    const file = join(tempDir(), 'drive.yaml');
    writeFileSync(file, `workflows:\n- name: a\n  steps:\n${times(count, (i) => `  - name: s${i}\n`)}`);
    return readWorkflowFiles(file, '.');
  };
  expect((await read(MAX_STEPS)).workflow.text).toContain('s1999');
  await expect(read(MAX_STEPS + 1)).rejects.toThrow('2,001 steps, and the limit is 2,000');
});

test('hundreds of steps can merge one anchor', () => {
  const rest = times(199, (i) => `  - { <<: *step, name: s${i + 1}, dependsOn: s${i} }\n`);
  const text = `workflows:\n- name: a\n  steps:\n  - &step { name: s0, type: deterministic, command: ls }\n${rest}`;
  const { workflow, problems } = parseWorkflow({ workflow: { file: 'a.yaml', text }, policy: null }, CHOICES);
  expect(problems).toEqual([]);
  expect(workflow.steps.at(-1)).toMatchObject({ name: 's199', dependsOn: ['s198'], work: { command: 'ls' } });
});

test('each pattern that lacks its quotes is named', () => {
  const { problems } = readYaml({ file: 'a.yaml', text: '- *.md\n- *.txt' });
  expect(new Set(problems.map(({ line }) => line))).toEqual(new Set([1, 2]));
});

test('a path pattern', () => {
  expect(globProblem('a'.repeat(MAX_GLOB_CHARACTERS))).toBeNull();
  expect(globProblem('a'.repeat(MAX_GLOB_CHARACTERS + 1))).toBe('it is longer than 4,000 characters');
});
