import { expect, test } from '@jest/globals';
import { trackAttempts } from '../../../src/drive/journal/attempts.js';
import { applyEntry } from '../../../src/drive/journal/apply-entry.js';
import { initialState } from '../../../src/drive/journal/state.js';

test('attempts have their outcomes, on a clock that leaves out pauses', () => {
  const about = { step: 'a', output: '', start: 's', work: 'w' };
  const tracker = trackAttempts();
  let state = initialState({ steps: [{ name: 'a', dependsOn: [] }], at: 0 });
  for (const [at, type, more] of [
    [10, 'attempt-started'],
    [20, 'attempt-failed', { reason: 'Exit 1' }],
    [25, 'attempt-started'],
    [30, 'ended', { status: 'interrupted', reason: null }],
    [1000, 'resumed'],
    [1005, 'attempt-started'],
    [1010, 'step-rejected', { backTo: 'a', feedback: '', counts: true }],
    [1010, 'rewound'],
    [1020, 'attempt-started'],
  ]) {
    const entry = { ...about, at, type, ...more };
    tracker.see((state = applyEntry(state, entry)), entry);
  }
  const attempts = (status) =>
    tracker.attempts({ status, durationMs: 70 }).map((each) => [each.startMs, each.endMs, each.outcome, each.reason]);
  expect(attempts('running')).toEqual([
    [10, 20, 'failed', 'Exit 1'],
    [25, 30, 'interrupted', null],
    [35, 40, 'sent back', null],
    [50, 70, 'running', null],
  ]);
  expect(tracker.attempts({}).map(({ number }) => number)).toEqual([1, 2, 2, 3]);
  expect(attempts('interrupted').at(-1)).toEqual([50, 70, 'interrupted', null]);
});
