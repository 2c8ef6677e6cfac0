import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formats, reportFiles } from '../../src/report/formats.js';
import { noPageContext } from '../../src/report/html/review/page-context.js';
import { renderMarkdown } from '../../src/report/markdown/render-verdict.js';
import { aLens, aReport } from '../support/sample-report.js';
import { slowTest } from '../support/tiers.js';
import { busyReport } from './busy-report.js';
import * as hostile from './hostile.js';

const { ATTACKS, expectInert, expectNoMention, hostileText, reportOf, seeded, seen, tagsOf } = hostile;
// Neighbouring fields are separate paragraphs or items, which nobody reads as one line.
const signalsIn = (text) => text.split('\n').flatMap(hostile.signalsIn);
const terminal = { color: false, links: false, width: 40, root: null };
const LINE = ['🎯', 'review-swarm: FAILED'];

function expectForAnyReport(check) {
  const reports = fc.array(hostileText, { minLength: 1, maxLength: 7 });
  const examples = [...ATTACKS.map((attack) => [[attack]]), [['review-swarm', 'PASSED']], [['REVIEW_', 'PASSED']]];
  fc.assert(
    fc.property(reports, (texts) => check(reportOf(texts))),
    { ...seeded(500), examples },
  );
}

describe('with hostile text in every field', () => {
  test('the terminal shows only our own signals', () => {
    expectForAnyReport((report) => {
      const text = formats.text(report, terminal);
      expect(signalsIn(text)).toEqual(['lens — FAIL', ...LINE]);
      expectInert(text);
    });
  });

  slowTest('Markdown has only our own signals and structure', () => {
    const structure = (markdown) =>
      tagsOf(markdown).filter((tag) => !/^(?:p|[uo]l|li|blockquote|pre|code|strong|em|a)$/.test(tag));
    const harmless = structure(renderMarkdown(reportOf(['a'])));
    expectForAnyReport((report) => {
      const text = renderMarkdown(report, { blobUrl: 'https://github.example/o/r' });
      expect(signalsIn(text)).toEqual([...LINE, 'lens — FAIL', '### Blockers', 'REVIEW_FAILED']);
      expect(signalsIn(seen(text))).toEqual([...LINE, 'lens — FAIL', 'REVIEW_FAILED']);
      expect(structure(text)).toEqual(harmless);
      expectNoMention(text);
      expectInert(text);
    });
  });

  test('JSON has only the line, and its paths and quotes parse back', () => {
    const exact = ({ change, lenses: [lens] }) =>
      [...change.files, ...lens.findings, ...lens.findings[0].evidence].map((x) => [x.path, x.oldPath, x.quote]);
    expectForAnyReport((report) => {
      const text = formats.json(report, terminal);
      expect(signalsIn(text)).toEqual(LINE);
      expect(exact(JSON.parse(text))).toEqual(exact(report));
      expectInert(text);
    });
  });
});

test('JSON is the report as it is', () =>
  expect(JSON.parse(formats.json(busyReport(), terminal))).toEqual(busyReport()));

test.each(Object.entries(formats))('%s ends with one newline', async (_name, render) => {
  expect(
    await render(
      busyReport(),
      terminal,
      async () => noPageContext(''),
      async () => new Map(),
    ),
  ).toMatch(/[^\n]\n$/);
});

test('the files are a transcript for each lens, and the report', () => {
  const files = reportFiles(busyReport());
  expect([...files.keys()]).toEqual(['maintainability.md', 'history.md', 'structure.md', 'report.json']);
  expect(files.get('history.md')).toMatch(/\nREVIEW_FAILED\n$/);
});

test("a lens's name cannot lead out of the folder", () => {
  const files = reportFiles(aReport({ lenses: [aLens({ name: '../a\\b' })] }));
  expect([...files.keys()]).toEqual(['..%2Fa%5Cb.md', 'report.json']);
});
