import { expect, test } from '@jest/globals';
import { makeOffer, offeredFindings } from '../../src/publish/inline/offers.js';
import { entryOf } from '../../src/publish/inline/plan-inline.js';
import { TWICE, scriptedPull } from '../action/scripted-pull.js';
import { skipWaits } from '../support/clock.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';
import { slowTest } from '../support/tiers.js';
import { busyReport } from '../report/busy-report.js';

skipWaits();

test('an offered finding makes the same inline comment as the finding itself', () => {
  const { lenses, change } = busyReport();
  const entries = (findings) =>
    findings.map((each) => entryOf(each, 'history', null, { change, blobUrl: 'https://x' }));
  expect(entries(offeredFindings(makeOffer('run', lenses[1])))).toEqual(entries(lenses[1].findings.slice(0, 2)));
});

test('notes are not offered, and a damaged offer holds nothing', () => {
  expect(makeOffer('run', aLens({ findings: [aFinding({ severity: 'note' })] }))).toBeUndefined();
  expect(offeredFindings({ run: 'run', data: JSON.stringify(aReport()) })).toEqual([]);
});

test('a run of one lens posts by itself when no other run comes', async () => {
  const { github, action, says } = await scriptedPull();
  says({ findings: [TWICE] });
  const { stdout } = await action({ inputs: { lenses: 'structure' } });
  expect(stdout).toContain('Waiting for any run of maintainability, history');
  expect([github.reviews.length, github.comments.length]).toEqual([1, 1]);
});

slowTest('a run that was killed does not hold back the review for ever, or use up the rate limit', async () => {
  const { github, action, says } = await scriptedPull();
  says({ findings: [TWICE] });
  await action({ inputs: { lenses: 'history' } });
  github.comments[0].body = github.writes[0].body.body;
  expect(github.comments[0].body).toContain('is reviewing');
  await action({ inputs: { lenses: 'structure' } });
  expect(github.reviews).toHaveLength(1);
  expect(github.requests.length).toBeLessThan(150);
});
