import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { createProgressView } from '../../src/cli/progress/review-progress.js';
import { aFinding, aLens } from '../support/sample-report.js';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** A view, and the lines that a terminal would be showing. */
function watch(stream, env = { NO_COLOR: '1' } as any) {
  const screen = [];
  const write = (text) => {
    // oxlint-disable-next-line no-control-regex -- the one escape sequence that the view may use
    const [erase = '', up = 0] = /^\r\x1b\[(\d+)A\x1b\[J/.exec(text) ?? [];
    screen.splice(screen.length - Number(up), Infinity, ...text.slice(erase.length).split('\n').slice(0, -1));
  };
  return { screen, view: createProgressView({ ...stream, write }, env) };
}

const done = { kind: 'lens-done', result: aLens({ findings: [aFinding()] }) } as const;

test('redraws a line for each lens, and clears them', () => {
  const { screen, view } = watch({ isTTY: true, columns: 80 });
  view.update({ kind: 'step', text: 'Reading the change' });
  expect(screen).toEqual(['⠋ 0.0s · Reading the change']);
  view.update({ kind: 'lens', lens: 'history', text: 'probing' });
  view.update({ kind: 'lens', lens: 'structure', text: 'probing' });
  jest.advanceTimersByTime(1000);
  view.update({ kind: 'lens', lens: 'structure', text: 'grep retry' });
  view.update(done);
  jest.advanceTimersByTime(200);
  expect(screen).toEqual(['✗ history   · 0.4s · fail · 1 blocker', '⠹ structure · 1.2s · grep retry']);
  view.stop();
  view.stop();
  view.update(done);
  expect(screen).toEqual([]);
  expect(jest.getTimerCount()).toBe(0);
});

test('keeps within the screen, wide characters included', () => {
  const { screen, view } = watch({ isTTY: true, columns: 20, rows: 2 });
  for (const lens of ['a', 'b']) view.update({ kind: 'lens', lens, text: '漢字\n'.repeat(20) });
  expect(screen).toEqual(['⠋ b · 0.0s · 漢字 …']);
});

test.each([
  [{}, {}],
  [{ isTTY: true }, { TERM: 'dumb' }],
])('logs steps and results for %j with %j', (stream, env) => {
  const { screen, view } = watch(stream, env);
  view.update({ kind: 'step', text: '::error::Fetching' });
  view.update({ kind: 'lens', lens: 'history', text: 'probing' });
  view.update(done);
  view.stop();
  expect(screen).toEqual(['·::error::Fetching', 'history · 0.4s · fail · 1 blocker']);
});
