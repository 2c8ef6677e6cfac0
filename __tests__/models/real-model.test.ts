// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { expect, test } from '@jest/globals';
import { lens } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { runCli } from '../support/run-bundle.js';

const url = process.env.REVIEW_SWARM_TEST_MODEL_URL;
const name = process.env.REVIEW_SWARM_TEST_MODEL ?? 'local';
const EXIT_CODES = { passed: 0, failed: 1, error: 2 };
const TEN_MINUTES = 600_000;
/** Reasons that lie with the model. A failed connection or a rejected request would be a fault in the set-up or in us. */
const CAUSES = /token limit|context|JSON|answer|empty reply|refused to|tool|budget|minute/i;

const optIn = url ? test : test.skip;

optIn(
  'a real model server gives a valid verdict or an error with its cause',
  async () => {
    expect(new URL(url).hostname).toMatch(/^(127\.0\.0\.1|localhost|\[::1\])$/);
    const repo = createRepo({
      'price.js': 'export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n',
      '.review-swarm/config.yaml': 'budget: { minutes: 8 }\n',
    });
    repo.commit('Add a discount', { 'discount.js': 'export const discounted = (price) => price * 0.9;\n' });

    const args = ['--base', 'HEAD~1', '--model', `compatible:${name}`];
    const { code, report, stderr } = await lens(repo, args, { OPENAI_BASE_URL: url }, { via: runCli });

    expect(stderr).not.toMatch(/^\s+at /m);
    expect(code).toBe(EXIT_CODES[report.verdict]);
    expect(report.lenses).toHaveLength(3);
    for (const { model, verdict, error, usage } of report.lenses) {
      expect(model).toBe(`compatible:${name}`);
      expect(usage.requests).toBeGreaterThan(0);
      expect(`${verdict}: ${error}`).toMatch(verdict === 'error' ? CAUSES : /^(pass: null|fail: )/);
    }
    process.stderr.write(
      [report.line, ...report.lenses.map((each) => `${each.name}: ${each.error ?? each.summary}`), ''].join('\n'),
    );
  },
  TEN_MINUTES,
);
