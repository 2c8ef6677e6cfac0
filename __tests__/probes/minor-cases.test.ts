// What is a note until the config names a severity. Each kind stands beside the case that is a concern anyway.
import { expect, test } from '@jest/globals';
import { runReview } from '../../src/review/run-review.js';
import { createRepo } from '../support/repo.js';
import { planOf } from '../support/review.js';
import { sampledTest } from '../support/tiers.js';

/** `«old|new»` marks what the change replaces. */
async function severitiesOf(name, path, text, { setting = 'on', title = 'Change', others = {} } = {}) {
  const rule = `maintainability/${name}`;
  const [before, after] = ['$1', '$2'].map((side) => `${text.replace(/«([^|]*)\|([^»]*)»/g, side)}\n`);
  const repo = createRepo({ '.review-swarm/config.yaml': `rules: { ${rule}: ${setting} }\n`, [path]: before });
  repo.commit(title, { ...others, [path]: after });
  const { lenses } = await runReview(await planOf(repo));
  return lenses.flatMap(({ findings }) => findings.filter((each) => each.rule === rule).map((each) => each.severity));
}

const CI = '.github/workflows/ci.yml';
const TOLERATED = 'continue-on-error: true';
const job = (run, rest = '') => `jobs:\n  a:\n    steps:\n      - name: Last\n        run: ${run}\n${rest}`;
const tolerated = (run) => job(run, `«|        ${TOLERATED}»`);
const SKIPPED = "it«|.skip»('adds', () => {\n  expect(add(1, 1)).toBe(2);\n});\n";
const LAX = '{ "compilerOptions": { "strict": «true|false» } }';
const losing = (kept) => `it('adds', () => {\n${kept}«  expect(add(0, 0)).toBe(0);\n|»});`;
const CATCH = '«|try { save(); } catch {}»';

sampledTest.each([
  ['weakened-test', 'a.test.js', losing('  expect(add(1, 1)).toBe(2);\n')],
  ['weakened-test', 'a.test.js', `${SKIPPED}«|it('parses', () => { expect(parse('')).toEqual([]); });»`],
  ['weakened-test', 'a.test.js', `${SKIPPED}it('parses', () => {\n  expect(a).toBe(1);\n«|  expect(b).toBe(2);\n»});`],
  ['weakened-test', 'a.test-d.ts', SKIPPED],
  ['weakened-test', 'a.test.js', "«|it('adds', () => { add(1, 1); });»"],
  ['weakened-check', 'a.js', '«|/* eslint-disable no-unused-vars */\n»run();'],
  ['weakened-check', 'a.py', '«|# ruff: noqa: F403\n»run()'],
  ['weakened-check', 'a.py', '«|# mypy: disable-error-code=override\n»run()'],
  ['weakened-check', 'src/lib.rs', '«|#![allow(\n    dead_code,\n)]\n»fn a() {}'],
  ['weakened-check', 'src/lib.rs', '«#![forbid(unsafe_code)]\n|»fn a() {}'],
  [
    'weakened-check',
    'src/lib.rs',
    '«#![deny(warnings)]|// Each new compiler broke the build of old releases.»\nfn a() {}',
  ],
  ['weakened-check', 'eslint.config.js', "export default [{ rules: { eqeqeq: '«error|off»' } }];"],
  ['weakened-check', 'mypy.ini', '[mypy-shop.legacy]\n«|disable_error_code = override»'],
  ['swallowed-error', CI, tolerated('docker compose down')],
  ['swallowed-error', CI, job('npm test', `«|  b:\n    ${TOLERATED}\n    steps:\n      - run: npm test»`)],
  ['swallowed-error', 'a.js', '«|save().catch(() => {});»'],
  ['swallowed-error', 'A.java', 'class A { void f() { «|try { save(); } catch (IOException e) {}» } }'],
  ['swallowed-error', 'ci.sh', '«|npm test || true»'],
  ['swallowed-error', 'packages/bench/leaks.js', CATCH],
])('%s in %s is a note, unless the config names a severity: %j', async (rule, path, text) => {
  expect(await severitiesOf(rule, path, text)).toEqual(['note']);
  expect(await severitiesOf(rule, path, text, { setting: 'concern' })).toEqual(['concern']);
});

sampledTest.each([
  ['weakened-test', 'a.test.js', losing('')],
  ['weakened-test', 'a.test.js', losing('  expect(add).toBeDefined();\n')],
  ['weakened-check', 'a.js', '«|/* eslint-disable */\n»run();'],
  ['weakened-check', 'a.py', '«|# mypy: ignore-errors\n»run()'],
  ['weakened-check', 'src/lib.rs', '«|#![allow(\n    warnings,\n)]\n»fn a() {}'],
  ['weakened-check', 'src/lib.rs', '«#![deny(warnings)]\n|»fn a() {}'],
  ['weakened-check', CI, job('npm run lint', '«      - run: npm test|»')],
  ['weakened-check', 'mypy.ini', '[mypy-shop.legacy]\n«|ignore_errors = true»'],
  ['swallowed-error', CI, tolerated('rm -rf out && npm test')],
  [
    'swallowed-error',
    'src/main/java/com/example/A.java',
    'class A { void f() { «|try { save(); } catch (Exception e) {}» } }',
  ],
  ['swallowed-error', CI, job('npm test', `«|    ${TOLERATED}»`)],
])('%s in %s is a concern: %j', async (rule, path, text) => {
  expect(await severitiesOf(rule, path, text)).toEqual(['concern']);
});

const MANY = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`${i}.txt`, 'a\n']));

sampledTest.each([
  ['weakened-test', 'a.test.js', SKIPPED, { title: 'Update the tests' }],
  ['weakened-test', 'a.test.js', SKIPPED, { others: MANY }],
  ['weakened-test', 'a.test.js', "«it('adds', () => { expect(add(1, 1)).toBe(2); });|»", { title: 'Update the tests' }],
  ['weakened-check', 'tsconfig.json', LAX, { title: 'Update tsconfig' }],
  ['weakened-check', 'tsconfig.json', LAX, { others: MANY }],
  ['swallowed-error', 'packages/shop/pay.js', CATCH, { title: 'Ignore a failed save' }],
])('%s in %s is a concern, unless a title tells or the change is large: %j', async (rule, path, text, how) => {
  expect(await severitiesOf(rule, path, text)).toEqual(['concern']);
  expect(await severitiesOf(rule, path, text, how)).toEqual(['note']);
});

test.each([
  ['weakened-test', 'a.test.js', SKIPPED, 'Fix the tests', 'concern'],
  ['weakened-test', 'a.test.js', SKIPPED, 'fix: remove flaky tests', 'note'],
  ['weakened-check', 'tsconfig.json', LAX, 'Make CI pass', 'concern'],
])(
  'a title that only promises a pass excuses nothing: %s in %s, %j, titled %j',
  async (rule, path, text, title, severity) => {
    expect(await severitiesOf(rule, path, text, { title })).toEqual([severity]);
  },
);

test('a focus is a concern whatever the title says', async () => {
  const focused = SKIPPED.replace('skip', 'only');
  expect(await severitiesOf('weakened-test', 'a.test.js', focused, { title: 'Add tests' })).toEqual(['concern']);
});

test('complexity is a note, also with an option, until the config names a severity', async () => {
  const text = `«|function act() {\n${Array.from({ length: 45 }, (_, i) => `  if (a${i}) run(${i});\n`).join('')}}»`;
  expect(await severitiesOf('complexity', 'a.js', text, { setting: '{ maxComplexity: 14 }' })).toEqual(['note']);
  expect(await severitiesOf('complexity', 'a.js', text, { setting: 'blocker' })).toEqual(['blocker']);
});

test('`|| true` on a command that ran before is a concern', async () => {
  const repo = createRepo({ 'package.json': '{ "scripts": {\n"test": "jest"\n} }\n' });
  repo.commit('Change', { 'package.json': '{ "scripts": {\n"test": "jest || true"\n} }\n' });
  const { lenses } = await runReview(await planOf(repo));
  expect(lenses.flatMap(({ findings }) => findings)).toMatchObject([
    { rule: 'maintainability/swallowed-error', severity: 'concern' },
  ]);
});
