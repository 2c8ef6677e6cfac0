import { expect, test } from '@jest/globals';
import { nearest, unknownName } from '../../src/system/words.js';

const KNOWN = ['history', 'structure', 'structure/file-size', 'none'];

test('names the nearest valid name, then all of them', () => {
  expect(unknownName('lens', 'histroy', ['history', 'structure'])).toBe(
    'Unknown lens "histroy". Did you mean "history"? Known: history, structure.',
  );
  expect(unknownName('lens', 'speed', ['history'])).toBe('Unknown lens "speed". Known: history.');
});

test.each([
  ['HISTORY', 'history'],
  ['file-size', 'structure/file-size'],
  ['structur', 'structure'],
  ['performance', undefined],
  ['', undefined],
])('the nearest to %j is %j', (name, expected) => {
  expect(nearest(name, KNOWN)).toBe(expected);
});
