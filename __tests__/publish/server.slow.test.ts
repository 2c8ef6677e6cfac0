import { expect, test } from '@jest/globals';
import { openPull } from './open-pull.js';

test('the loopback GitHub refuses the reviews that the real one refuses', async () => {
  const { head, reach, comments } = await openPull();
  const github = await reach();
  const good = { path: 'cart.ts', line: 10, body: 'Hm.' };
  const review = { ...github.at, pull_number: 7, commit_id: head, event: 'COMMENT' as const, body: 'One.' };
  const send = (over) =>
    github.call({ to: 'review', needs: '' }, (api) =>
      api.rest.pulls.createReview({ ...review, comments: [good, { ...good, ...over }] }),
    );
  for (const over of [
    { line: 14 },
    { line: 9, side: 'LEFT' },
    { line: 40, start_line: 10, start_side: 'RIGHT' },
    { start_line: 10, start_side: 'RIGHT' },
    { path: 'old.ts' },
    { side: 'head' },
    { subject_type: 'file' },
    { body: 'x'.repeat(65_537) },
  ]) {
    await expect(send(over)).rejects.toMatchObject({ status: 422 });
  }
  expect(comments).toEqual([]);
  await send({ side: 'LEFT' });
  expect(comments).toHaveLength(2);
});
