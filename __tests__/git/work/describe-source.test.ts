import { expect, test } from '@jest/globals';
import { withoutCredential } from '../../../src/git/work/describe-source.js';

test.each([
  ['https://token@example.invalid/a.git', 'https://example.invalid/a.git'],
  ['https://me:p@ss@example.invalid/a@b.git?token=x', 'https://example.invalid/a@b.git'],
  ['helper::https://me:pass@example.invalid/a', 'helper::https://example.invalid/a'],
  ['ssh://git:pass@example.invalid:22/a', 'ssh://git@example.invalid:22/a'],
  ['git@example.invalid:a/b.git', 'git@example.invalid:a/b.git'],
  ['../other', '/home/other'],
])('the origin %s is %s in a workspace', (url, shown) => {
  expect(withoutCredential(url, '/home/repo')).toBe(shown);
});
