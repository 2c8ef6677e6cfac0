import { expect, test } from '@jest/globals';
import { globProblem, matchGlobs } from '../../src/system/match-globs.js';

test.each([
  [['vendor/**'], 'vendor/.hidden/a.ts', true],
  [['vendor'], 'vendor/a/b.ts', true],
  [['./vendor/'], 'vendor/a.ts', true],
  [['/vendor'], 'vendor/a.ts', true],
  [['vendor'], 'vendored/a.ts', false],
  [['vendor'], 'src/vendor/a.ts', false],
  [['vendor'], 'vendor\\a.ts', false],
  [['*.md'], 'docs/a.md', false],
  [['**/*.{md,txt}'], 'a.md', true],
  [['vendor/**'], 'vendor/a\nb.ts', true],
  [['app/[id]'], 'app/[id]/page.ts', true],
  [['app/(shop)/**'], 'app/(shop)/page.ts', true],
  [['app/(shop)/**'], 'app/shop/page.ts', false],
  [['**/*.@(md|txt)'], 'docs/a.txt', true],
  [['src', '!src/keep'], 'src/keep/a.ts', false],
  [['!src'], 'a.ts', false],
  [[], 'a.ts', false],
])('%j on %j is %j', (globs, path, expected) => {
  expect(matchGlobs(globs)(path)).toBe(expected);
});

test.each(['', '!', '/', '../a', 'src\\lib', 'a/[b', 'a/{b,c', 'a/@(b'])('%j is refused', (glob) => {
  expect(globProblem(glob)).toEqual(expect.any(String));
});

test.each(['**', '!a/*.{b,c}', 'app/[id]/**', 'a\\[b'])('%j is accepted', (glob) => {
  expect(globProblem(glob)).toBeNull();
});
