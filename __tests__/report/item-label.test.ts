import { expect, test } from '@jest/globals';
import { itemLabel } from '../../src/report/index.js';

test.each([
  ['old.js', 'old.js'],
  [{ title: 'Use const', how: 'Everywhere' }, 'Use const'],
  [{ item: 'pen', count: 2 }, '{"item":"pen","count":2}'],
  [{ item: 'old.js', status: 'completed', answer: 'yes' }, 'old.js'],
  [{ item: { title: 'Use const' }, status: 'undone' }, 'Use const'],
])('the item %j is shown as %s', (item, label) => {
  expect(itemLabel(item)).toBe(label);
});
