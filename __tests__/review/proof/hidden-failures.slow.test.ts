// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { expect } from '@jest/globals';
import { FAKE_TOKEN } from '../../support/review.js';
import { testWith } from '../../support/tools.js';
import { TAX, TOTAL, config, price, prove, shop, testFile, tests } from './shop.js';

const test = testWith('bwrap');
const RED = "test('needs a database', () => {\n  assert.fail('no database');\n});";
const BLOCKED = { verdict: 'fail', found: [{ rule: 'maintainability/failing-test', severity: 'blocker' }] };
const broken = price({ total: 'a - b' });
const harmless = { 'README.md': 'Hello\n' };
const check = { check: "grep -q 'a + b' src/price.js\n" };

test('a process that exits half-way blocks, beside a red test or with success', async () => {
  expect(await prove(shop(tests(RED, TOTAL, TAX), price({ total: 'process.exit(1)' })))).toMatchObject(BLOCKED);
  expect(await prove(shop(tests(TAX, TOTAL, TAX), price({ total: 'process.exit(0)' })))).toMatchObject(BLOCKED);
});

test('a renamed test file is compared with its old self', async () => {
  const renamed = { 'test/price.test.js': null, 'test/sums.test.js': testFile(RED, TOTAL) };
  expect(await prove(shop(tests(RED, TOTAL), renamed))).toMatchObject({ verdict: 'pass', found: [] });
  expect(await prove(shop(tests(RED, TOTAL), { ...renamed, ...broken }))).toMatchObject(BLOCKED);
});

test('a red test does not hide a later runner of the command', async () => {
  const before = {
    ...config({ test: 'node --test test/price.test.js && node --test test/total.test.js' }),
    ...tests(RED, TAX),
    'test/total.test.js': testFile(TOTAL),
  };
  expect(await prove(shop(before, broken))).toMatchObject(BLOCKED);
  expect(await prove(shop(before, harmless))).toMatchObject({ verdict: 'pass', found: [] });
});

test('a later `verify` command that breaks blocks, unless it is a linter', async () => {
  const project = (command) => ({ ...config({ test: undefined }, { verify: ['node --test', command] }), ...check });
  expect(await prove(shop({ ...project('sh check'), ...tests(RED, TAX) }, broken))).toMatchObject(BLOCKED);
  expect(await prove(shop({ ...project('sh check'), ...tests(TAX) }, broken))).toMatchObject(BLOCKED);
  const linted = await prove(shop({ ...project('sh lint'), lint: check.check, ...tests(TAX) }, broken));
  expect(linted.found).toMatchObject([{ severity: 'concern' }]);
});

test('a red test at the base does not excuse a command that fails with none', async () => {
  const before = { ...config({ test: 'node --test && sh check' }), ...check, ...tests(RED, TAX) };
  expect((await prove(shop(before, { ...tests(TAX), ...broken }))).verdict).toBe('error');
});

test('talk of the network excuses nothing if the base prints it too, and a secret in the command is masked', async () => {
  const command = `echo ENOTFOUND; KEY=${FAKE_TOKEN} sh check`;
  const lens = await prove(shop({ ...config({ test: command }), ...check }, broken));
  expect(lens).toMatchObject(BLOCKED);
  expect(JSON.stringify(lens)).not.toContain(FAKE_TOKEN);
});

test('tests that delete what was installed get it again', async () => {
  const before = {
    ...config({
      test: 'sh node_modules/check; code=$?; rm -r node_modules; exit $code',
      prepare: ['mkdir node_modules; cp check node_modules'],
    }),
    ...check,
    '.gitignore': 'node_modules\n',
  };
  expect(await prove(shop(before, broken))).toMatchObject(BLOCKED);
});

test('a test file that is not UTF-8 is not put back in a damaged form', async () => {
  const reads =
    "test('reads itself', () => {\n  assert.ok(require('node:fs').readFileSync(__filename).includes(0xe9)); // é\n});";
  const before = { 'test/price.test.js': Buffer.from(testFile(TOTAL, reads), 'latin1') };
  const { found, notices } = await prove(shop(before, tests(TOTAL)));
  expect([found, notices]).toEqual([[], [expect.stringContaining('not UTF-8')]]);
});
