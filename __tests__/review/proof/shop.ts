import { runReview } from '../../../src/review/run-review.js';
import { createRepo } from '../../support/repo.js';
import { planOf } from '../../support/review.js';

/** Each function is several lines from the next, so that each edit is a hunk of its own. */
export const price = ({ total = 'a + b', tax = 'a * 0.1' } = {}) => ({
  'src/price.js': `exports.total = function (a, b) {\n  return ${total};\n};\n\nexports.tax = function (a) {\n  return ${tax};\n};\n`,
});

export const TOTAL = "test('total adds', () => {\n  assert.equal(total(1, 2), 3);\n});";
export const TAX = "test('tax is a tenth', () => {\n  assert.equal(tax(100), 10);\n});";

export const testFile = (...tests) =>
  `const assert = require('node:assert');\nconst { test } = require('node:test');\nconst { total, tax } = require('../src/price.js');\n\n${tests.join('\n\n')}\n`;
export const tests = (...each) => ({ 'test/price.test.js': testFile(...each) });

export const config = (prove = {}, rest = {}) => ({
  '.review-swarm/config.yaml': JSON.stringify({ prove: { test: 'node --test', prepare: [], ...prove }, ...rest }),
});

/** A project that needs no install, and one change to it. */
export function shop(before, after, message = 'Fix the price') {
  const repo = createRepo({ ...config(), ...price(), ...tests(TOTAL), ...before });
  repo.commit(message, after);
  return repo;
}

/** The maintainability lens, proving with no model. `found` holds the findings that have a proof. */
export async function prove(repo, request = {}) {
  const plan = await planOf(repo, { lenses: ['maintainability'], models: ['none'], prove: true, ...request });
  const [lens]: any = (await runReview(plan)).lenses;
  return { ...lens, found: lens.findings.filter(({ proof }) => proof) };
}
