// What is a note until the config names a severity. Each kind stands beside the case that is a concern anyway.
import { expect, test } from '@jest/globals';
import { isCleanUp } from '../../src/probes/maintainability/swallowed-error/find-swallows.js';
import { runReview } from '../../src/review/run-review.js';
import { createRepo } from '../support/repo.js';
import { planOf } from '../support/review.js';
import { sampledTest } from '../support/tiers.js';

/** `«old|new»` marks what the change replaces. */
async function severitiesOf(name, path, text, setting = 'on') {
  const rule = `maintainability/${name}`;
  const [before, after] = ['$1', '$2'].map((side) => `${text.replace(/«([^|]*)\|([^»]*)»/g, side)}\n`);
  const repo = createRepo({ '.review-swarm/config.yaml': `rules: { ${rule}: ${setting} }\n`, [path]: before });
  repo.commit('Change', { [path]: after });
  const { lenses } = await runReview(await planOf(repo));
  return lenses.flatMap(({ findings }) => findings.filter((each) => each.rule === rule).map((each) => each.severity));
}

const CI = '.github/workflows/ci.yml';
const tolerated = (run) =>
  `jobs:\n  a:\n    steps:\n      - name: Last\n        run: ${run}\n«|        continue-on-error: true»`;
const losing = (kept) => `it('adds', () => {\n${kept}«  expect(add(0, 0)).toBe(0);\n|»});`;
const eslint = (files) => `export default [\n  {\n    ${files}\n    rules: { eqeqeq: '«error|off»' },\n  },\n];`;
const CATCH = '«|try { save(); } catch {}»';

sampledTest.each([
  ['weakened-test', 'a.test.js', losing('  expect(add(1, 1)).toBe(2);\n')],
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
  ['weakened-check', 'eslint.config.js', eslint("files: ['legacy/**'],")],
  ['weakened-check', 'mypy.ini', '[mypy-shop.legacy]\n«|disable_error_code = override»'],
  ['swallowed-error', CI, tolerated('docker compose down')],
  ['swallowed-error', 'ci.sh', '«|npm run clean:build || true»'],
  ['swallowed-error', 'packages/bench/leaks.js', CATCH],
])('%s in %s is a note, unless the config names a severity: %j', async (rule, path, text) => {
  expect(await severitiesOf(rule, path, text)).toEqual(['note']);
  expect(await severitiesOf(rule, path, text, 'concern')).toEqual(['concern']);
});

sampledTest.each([
  ['weakened-test', 'a.test.js', losing('')],
  ['weakened-test', 'a.test.js', losing('  expect(add).toBeDefined();\n')],
  ['weakened-check', 'a.js', '«|/* eslint-disable */\n»run();'],
  ['weakened-check', 'a.py', '«|# mypy: ignore-errors\n»run()'],
  ['weakened-check', 'src/lib.rs', '«|#![allow(\n    warnings,\n)]\n»fn a() {}'],
  ['weakened-check', 'src/lib.rs', '«#![deny(warnings)]\n|»fn a() {}'],
  ['weakened-check', 'eslint.config.js', eslint('')],
  ['weakened-check', 'eslint.config.js', eslint("files: ['**/*.{js,ts}'],")],
  ['weakened-check', 'eslint.config.js', eslint("files: ['legacy/**'] }, {")],
  ['weakened-check', 'mypy.ini', '[mypy-shop.legacy]\n«|ignore_errors = true»'],
  ['swallowed-error', CI, tolerated('rm -rf out && npm test')],
  [
    'swallowed-error',
    'src/main/java/com/example/A.java',
    'class A { void f() { «|try { save(); } catch (Exception e) {}» } }',
  ],
  ['swallowed-error', 'packages/shop/pay.js', CATCH],
])('%s in %s is a concern: %j', async (rule, path, text) => {
  expect(await severitiesOf(rule, path, text)).toEqual(['concern']);
});

test('complexity is a note, also with an option, until the config names a severity', async () => {
  const text = `«|function act() {\n${Array.from({ length: 45 }, (_, i) => `  if (a${i}) run(${i});\n`).join('')}}»`;
  expect(await severitiesOf('complexity', 'a.js', text, '{ maxComplexity: 14 }')).toEqual(['note']);
  expect(await severitiesOf('complexity', 'a.js', text, 'blocker')).toEqual(['blocker']);
});

test.each([
  ['git push origin --delete preview', true],
  ['cd out && sudo rm -rf cache 2>&1', true],
  ['./scripts/cleanup-test-db.sh', true],
  ['make distclean', true],
  ['mvn clean install', false],
  ['pytest cleanup.py', false],
  ['cargo test delete', false],
  ['rsync --delete site/ host:', false],
  ['docker run --rm shop', false],
  ['', false],
])('%j is a clean-up: %s', (code, expected) => {
  expect(isCleanUp(code)).toBe(expected);
});
