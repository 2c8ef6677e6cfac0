import { expect, test } from '@jest/globals';
import { catchUp } from '../../src/publish/memory/catch-up.js';
import { PullMemory } from '../../src/publish/memory/pull-memory.js';
import { decodeMemory, encodeMemory } from '../../src/review/memory/encode-memory.js';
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

test.each([
  ['a blocker', { findings: [finding] }, 'failed'],
  ['an error', { errors: ['No test passed.'] }, 'error'],
  ['a blocker in an older commit', { findings: [finding], head: 'c'.repeat(40) }, 'passed'],
])('a run that does not prove, while another that does shows %s', (_, shown, verdict) => {
  const report = aReport({ lenses: [aLens({ name: 'maintainability', findings: [] })] });
  const { base, head } = report.change;
  const own = { head, reviewed: null, findings: [], probed: [], before: null };
  const memory = new PullMemory();
  memory.keep('maintainability', own);
  const other = { ...own, proved: { base, head, findings: [], errors: [], ...shown } };
  const now = { earlier: new Map([['maintainability', other]]), dismissals: [] };
  expect(catchUp(report, memory, now, []).verdict).toBe(verdict);
  const stored = memory.updated('maintainability', {
    lens: 'maintainability',
    serial: 1,
    data: encodeMemory(other, 20_000),
  });
  expect(decodeMemory(stored.data).proved).toEqual(verdict === 'passed' ? undefined : other.proved);
});
