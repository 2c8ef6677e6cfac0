import { expect, test } from '@jest/globals';
import { renderTranscript } from '../../src/report/markdown/render-transcript.js';
import { renderMarkdown, renderVerdict } from '../../src/report/markdown/render-verdict.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';
import { slowTest } from '../support/tiers.js';
import { busyReport } from './busy-report.js';

test('is the verdict, then each transcript with the worst last', () => {
  const report = busyReport();
  const [passed, failed, erred] = report.lenses;
  const parts = [renderVerdict(report), ...[passed, erred, failed].map((lens) => renderTranscript(report, lens))];
  expect(renderMarkdown(report)).toBe(`${parts.join('\n\n---\n\n')}\n`);
});

slowTest('ends with REVIEW_PASSED only if the swarm passed, however little room there is', () => {
  const lastToken = (report, options?) => /\n(REVIEW_\w+)\n$/.exec(renderMarkdown(report, options))?.[1];
  const passing = aLens({ name: 'structure' });
  expect(lastToken(aReport())).toBe('REVIEW_PASSED');
  expect(lastToken(aReport({ lenses: [aLens({ error: 'Refused.' }), passing] }))).toBe('REVIEW_ERROR');
  expect(lastToken(aReport({ verdict: 'error' }))).toBeUndefined();
  const failed = aReport({ lenses: [aLens({ findings: [aFinding({ body: '' })] }), passing] });
  for (let maxLength = 0; maxLength < 600; maxLength += 3) {
    expect(lastToken(failed, { maxLength })).not.toBe('REVIEW_PASSED');
  }
});

slowTest('never exceeds either limit', () => {
  const report = busyReport();
  for (let limit = 0; limit < 5000; limit += 23) {
    expect(renderMarkdown(report, { maxLength: limit }).length).toBeLessThanOrEqual(limit);
    expect(Buffer.byteLength(renderMarkdown(report, { maxBytes: limit }))).toBeLessThanOrEqual(limit);
  }
});

test('counts bytes, and gives a long transcript the room that short ones leave', () => {
  const notes = Array.from({ length: 200 }, () => aFinding({ severity: 'note', body: '漢'.repeat(3000) }));
  const report = aReport({ lenses: [aLens({ findings: [aFinding(), ...notes] }), aLens({ name: 'structure' })] });
  const text = renderMarkdown(report, { maxBytes: 2 ** 20 });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(2 ** 20);
  expect(Buffer.byteLength(text)).toBeGreaterThan(0.75 * 2 ** 20);
  expect(text.match(/^REVIEW_\w+$/gm)).toEqual(['REVIEW_PASSED', 'REVIEW_FAILED']);
  expect(text).toContain(renderTranscript(report, report.lenses[1]));
});
