import { afterEach, expect, jest, test } from '@jest/globals';
import { Queue } from '../../../src/drive/serve/queue.js';

afterEach(() => void jest.useRealTimers());

test('a task that a fault has stopped lets others pass, still counts, and gets its next try after the rest', async () => {
  jest.useFakeTimers();
  const turns: string[] = [];
  const queue = new Queue(
    1,
    async (id, { tries }) => (turns.push(id + tries), id === 'a' && tries < 3 ? 60_000 : null),
  );
  queue.add('a');
  queue.add('b');
  queue.open();
  await jest.advanceTimersByTimeAsync(1);
  expect([turns, queue.length, queue.placeOf('a')]).toEqual([['a1', 'b1'], 1, 'resting']);

  await jest.advanceTimersByTimeAsync(600_000);
  expect([turns, queue.length]).toEqual([['a1', 'b1', 'a2', 'a3'], 0]);
});

test('an id that is added while it is being worked on gets its turn afterwards', async () => {
  const ends: (() => void)[] = [];
  const queue = new Queue(2, () => new Promise((resolve) => ends.push(() => resolve(null))));
  queue.open();
  queue.add('a');
  queue.add('a');
  expect(ends).toHaveLength(1);

  ends[0]();
  await Promise.resolve();
  expect(ends).toHaveLength(2);
});
