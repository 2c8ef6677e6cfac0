import { expect, test } from '@jest/globals';
import { clip, clipStart } from '../../src/system/words.js';

const TEXT = 'log in with key_aB3dE5gH7jK9mN1pQ3sT and go on';

test('a cut leaves no part of what may be a secret', () => {
  expect(clip(TEXT, 30)).toBe('log in with …');
  expect(clipStart(TEXT, 30)).toBe('… and go on');
});

test('other text is cut where it must be', () => {
  expect([clip(TEXT, 6), clipStart(TEXT, 5), clip(TEXT, 99)]).toEqual(['log i…', '…o on', TEXT]);
});
