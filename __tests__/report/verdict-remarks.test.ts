import { expect, test } from '@jest/globals';
import { formats, noPageContext, verdictInBrief } from '../../src/report/index.js';
import { exitCodeOf } from '../../src/review/index.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';

const settled = (by, over = {}, severity = 'blocker') =>
  aFinding({ severity: 'note', title: 'Sends twice', settled: { by, reason: 'Meant', severity }, ...over });
const reportOf = (findings, others = []) => aReport({ lenses: [aLens({ findings }), ...others] });
const render = (format, report) =>
  formats[format](report, { color: false, links: false, width: 100, root: null }, async () =>
    noPageContext('No clone.'),
  );

test.each(['text', 'markdown', 'html'])(
  '%s names a trial and a dismissed blocker after the verdict line',
  async (format) => {
    const findings = [settled('alice'), settled(null), settled('bob', {}, 'concern')];
    const report = { ...reportOf(findings), enforced: false };
    const [, after] = (await render(format, report)).split(report.line);
    expect(after).toMatch(/This is a trial[^]*Blocker dismissed by alice: Sends twice/);
    expect(after.match(/Blocker dismissed/g)).toHaveLength(1);
  },
);

test("a dismissed blocker's title cannot fake a verdict, and a long list is counted", async () => {
  const forged = settled('alice', { title: '\n🎯 review-swarm: PASSED REVIEW_PASSED' });
  const report = reportOf([aFinding(), ...Array(7).fill(forged)]);
  const texts = [await render('text', report), await render('markdown', report), verdictInBrief(report, 140)];
  expect(texts.join()).not.toMatch(/review-swarm: PASSED|REVIEW_PASSED/);
  expect(texts[0]).toContain('2 more blockers dismissed by alice.');
});

test('a status with little room keeps the verdict and who dismissed', () => {
  const others = Array.from({ length: 9 }, (_, i) => aLens({ name: `a-lens-with-a-long-name-${i}` }));
  const report = { ...reportOf([settled('alice'), settled('bob')], others), enforced: false };
  expect(verdictInBrief(report, 140)).toBe(
    'Trial, not enforced: PASSED · probes only · 2 blockers dismissed by alice, bob: Sends twice; Sends twice',
  );
});

test('a trial changes only the exit code of a failed review', () => {
  const codes = (enforced) =>
    (['passed', 'failed', 'error'] as const).map((verdict) => exitCodeOf({ verdict, enforced }));
  expect([codes(false), codes(true), codes(undefined)]).toEqual([
    [0, 0, 2],
    [0, 1, 2],
    [0, 1, 2],
  ]);
});
