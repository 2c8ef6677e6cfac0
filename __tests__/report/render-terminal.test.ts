import { stripVTControlCharacters } from 'node:util';
import { expect, test } from '@jest/globals';
import { terminalStyle } from '../../src/cli/progress/terminal-style.js';
import { renderTerminal } from '../../src/report/terminal/render-terminal.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';
import { busyReport } from './busy-report.js';

const plain = { color: false, links: false, width: 80, root: null };

test('shows every part of a report', () => expect(renderTerminal(busyReport(), plain)).toMatchSnapshot());

test('gives a passing lens one line, and ends with the verdict line', () => {
  expect(renderTerminal(aReport(), plain).split('\n').slice(3)).toEqual([
    '✓ maintainability lens — PASS · probes only · 0.4s',
    '✓ history lens — PASS · probes only · 0.4s',
    '✓ structure lens — PASS · probes only · 0.4s',
    '',
    'No model requests · 1.2s',
    '🎯 review-swarm: PASSED (M:pass H:pass S:pass) · probes only',
    '',
  ]);
});

test('shows what a passing lens has to say', () => {
  const lenses = [aLens({ summary: 'There was nothing to review.' })];
  expect(renderTerminal(aReport({ lenses }), plain)).toContain('  There was nothing to review.');
});

test('colour changes no text, and stays out of the verdict line', () => {
  const report = busyReport();
  const text = renderTerminal(report, { ...plain, color: true });
  expect(text).toContain('\x1b[1;31m');
  expect(stripVTControlCharacters(text)).toBe(renderTerminal(report, plain));
  expect(text.split('\n')).toContain(report.line);
});

test('links lines of the work tree, but not lines of the base', () => {
  const text = renderTerminal(busyReport(), { ...plain, links: true, root: '/my repo' });
  expect(text).toContain('\x1b]8;;file:///my%20repo/src/queue.ts\x1b\\src/queue.ts:12\x1b]8;;\x1b\\');
  expect(text.split('file://')).toHaveLength(2);
});

test('wrapping does not move a command to the start of a line', () => {
  const lenses = [aLens({ findings: [aFinding({ body: `${'a'.repeat(74)} ::error::x` })] })];
  expect(renderTerminal(aReport({ lenses }), plain)).toMatch(/^ +·::error::x$/m);
});

test.each([
  [{ isTTY: true, columns: 90 }, {}, { color: true, links: true, width: 90 }],
  [{ isTTY: true, columns: 300 }, { NO_COLOR: '1' }, { color: false, links: false, width: 120 }],
  [{ isTTY: true, columns: 0 }, { NO_COLOR: '' }, { color: true, links: true, width: 100 }],
  [{ isTTY: true, columns: 10 }, { TERM: 'dumb' }, { color: false, links: false, width: 40 }],
  [{ isTTY: true }, { FORCE_COLOR: '0' }, { color: false, links: false, width: 100 }],
  [{}, { FORCE_COLOR: '1' }, { color: true, links: false, width: 100 }],
  [{}, {}, { color: false, links: false, width: 100 }],
])('the style for %j with %j', (stream, env, style) => expect(terminalStyle(stream, env)).toEqual(style));
