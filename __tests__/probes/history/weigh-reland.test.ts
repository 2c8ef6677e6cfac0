import { expect, test } from '@jest/globals';
import { isReland, measureReland } from '../../../src/probes/history/reintroduces-revert/confirm-reland.js';

const keys = (count) => Array.from({ length: count }, (_, i) => `deliverWithRetries(job,attempt${i})`);

/** A revert took `out` lines from a file and put one in; the change adds `back` of them. */
function weigh(out, back, { swaps = false, others = [] } = {}) {
  const added = new Map(keys(back).map((text, i) => [text, { number: i + 1, text }]));
  const net: any = { file: { path: 'queue.ts' }, added, removed: new Set(swaps ? ['deliver(job)'] : []) };
  const shifts: any = [...keys(out).map((key) => [key, 1, 0]), ['deliver(job)', 0, 1]];
  return measureReland([{ shifts, net, present: new Map() }, ...others]);
}

test.each([
  [1, 1, true],
  [2, 1, false],
  [3, 2, true],
  [5, 2, false],
  [10, 3, true],
  [11, 3, false],
  [130, 20, true],
  [140, 20, false],
])('of %i lines, %i are back: %s', (out, back, expected) => {
  expect(isReland(weigh(out, back))).toBe(expected);
});

test('a smaller share is enough when the change also removes what the revert put back', () => {
  expect([false, true].map((swaps) => isReland(weigh(24, 5, { swaps })))).toEqual([false, true]);
});

test('after a year, a line or two count only if they replace what the revert put back', () => {
  expect([weigh(2, 2), weigh(2, 2, { swaps: true }), weigh(3, 3)].map((each) => isReland(each, 400))).toEqual([
    false,
    true,
    true,
  ]);
});

test('lines that the revert moved to another file were not taken out', () => {
  const others = [{ shifts: keys(5).map((key) => [key, 0, 1]), present: new Map() }];
  expect(weigh(5, 5, { others })).toMatchObject({ lines: 0, restored: [] });
});
