import { expect, test } from '@jest/globals';
import { weakenedCheck } from '../../src/probes/maintainability/weakened-check/weakened-check.js';
import { weakenedTest } from '../../src/probes/maintainability/weakened-test/weakened-test.js';
import { runProbe } from './run-probe.js';

const spec = (head) => ({ 'a.test.js': `${head}('adds', () => {\n  expect(add(1, 1)).toBe(2);\n});\n` });
const strict = (value) => ({ 'tsconfig.json': `{ "compilerOptions": { "strict": ${value} } }\n` });
const CHANGES = {
  test: [weakenedTest, spec('it'), spec('it.skip')],
  check: [weakenedCheck, strict(true), strict(false)],
};

test.each([
  ['test', 'Fix the tests', false],
  ['test', 'fix: remove flaky tests', true],
  ['test', 'Split the tests by platform', true],
  ['check', 'Make CI pass', false],
  ['check', 'ci: share one tsconfig', true],
])('by default, a weakened %s under the title %j is a note: %s', async (kind, title, isNote) => {
  const [probe, before, after] = CHANGES[kind];
  const titled = { ...probe, run: (context) => probe.run({ ...context, change: { ...context.change, title } }, {}) };
  const { hits } = await runProbe(titled, before, after);
  expect(hits.map(({ excused }) => Boolean(excused))).toEqual([isNote]);
});
