import { expect, test } from '@jest/globals';
import { renderVerdict } from '../../src/report/markdown/render-verdict.js';
import { aFile, aReport } from '../support/sample-report.js';
import { busyReport } from './busy-report.js';

test('shows every part of a verdict', () => expect(renderVerdict(busyReport())).toMatchSnapshot());

test('explains a run that could not start', () => {
  const text = renderVerdict(aReport({ lenses: [], notices: ['No API key is set.'], change: { files: [] } }));
  expect(text).toMatch(/^🎯 review-swarm: ERROR\n\nNo lens ran/);
  expect(text).toContain('- No API key is set.');
  expect(text).not.toContain('| Lens');
});

test('says when only some lenses ran', () => {
  expect(renderVerdict(aReport({ complete: false }))).toContain('Not every configured lens ran.');
});

test('gives up the skipped files before the blockers', () => {
  const report = busyReport();
  report.change.files = Array.from({ length: 5000 }, (_, i) => aFile({ path: `vendor/${i}`, skipped: 'ignored' }));
  const text = renderVerdict(report, { maxLength: 65_536 });
  expect(text).toContain('Left out: the skipped files.');
  expect(text).toContain('Brings back the retry loop');
});

test('keeps the line first at any length that can hold it', () => {
  const report = busyReport();
  for (let maxLength = report.line.length; maxLength < 1000; maxLength += 11) {
    const text = renderVerdict(report, { maxLength });
    expect(text.length).toBeLessThanOrEqual(maxLength);
    expect(text.split('\n')[0]).toBe(report.line);
  }
});
