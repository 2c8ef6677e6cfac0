import { expect, test } from '@jest/globals';
import { catchUp } from '../../src/publish/memory/catch-up.js';
import { PullMemory } from '../../src/publish/memory/pull-memory.js';
import { settleFinding } from '../../src/review/verdict.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';

const finding = aFinding({ severity: 'blocker' });
const dismissal = { id: finding.id, by: 'alice', reason: 'Harmless' };

test.each([
  ['stands', [dismissal], [], 'passed'],
  ['was withdrawn', [], [], 'failed'],
  ['gave way to a waiver', [], [{ id: finding.id, reason: 'Accepted' }], 'passed'],
])('a result made under a dismissal that %s', (_, dismissals, waivers, verdict) => {
  const report = aReport({ lenses: [aLens({ findings: [settleFinding(finding, [], [dismissal])] })] });
  expect(catchUp(report, new PullMemory(), { earlier: new Map(), dismissals }, waivers).verdict).toBe(verdict);
});
