import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { resolveInside } from '../../src/sandbox/paths.js';
import { TestRepo } from '../support/repo.js';
import { tempDir } from '../support/temp-dir.js';

const outside = tempDir();
const { dir } = new TestRepo(tempDir()).write({
  'src/a': '',
  '.git/config': '',
  in: { link: 'src' },
  out: { link: outside },
  up: { link: '..' },
  git: { link: '.git' },
  dangling: { link: join(outside, 'new') },
  loop: { link: 'loop' },
});

test.each([
  ['.', ''],
  ['./src//a', 'src/a'],
  ['new/deep/..file', 'new/deep/..file'],
  ['in/b', 'src/b'],
  ['in', 'in'],
  ['.github/a', '.github/a'],
])('%s is inside', async (path, expected) => {
  expect(await resolveInside(dir, path)).toBe(join(dir, expected));
});

test.each([
  [outside, 'absolute'],
  ['src/../a', '".."'],
  ['src/.GIT/hooks', 'in .git'],
  ['git/config', 'into .git'],
  ['out', 'outside'],
  ['out/new/file', 'outside'],
  ['up/a', 'outside'],
  ['dangling', 'nowhere'],
  ['loop/a', 'ELOOP'],
  ['a\0', 'NUL'],
])('a path is refused (%#)', async (path, why) => {
  await expect(resolveInside(dir, path)).rejects.toMatchObject({
    name: 'StepFailure',
    message: expect.stringContaining(why),
  });
});
