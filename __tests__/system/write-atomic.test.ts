import { mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { writeAtomic } from '../../src/system/write-atomic.js';
import { tempDir } from '../support/temp-dir.js';

test("writers that race leave one writer's whole content, in a folder that they made", async () => {
  const dir = join(tempDir(), 'a', 'b');
  const contents = ['x', 'y', 'z'].map((letter, i) => letter.repeat(1e6 + i));
  await Promise.all(contents.map((content) => writeAtomic(join(dir, 'file'), content)));
  expect(contents.includes(readFileSync(join(dir, 'file'), 'utf8'))).toBe(true);
  expect(readdirSync(dir)).toEqual(['file']);
});

test('a failed write leaves nothing behind', async () => {
  const dir = tempDir();
  mkdirSync(join(dir, 'taken'));
  await expect(writeAtomic(join(dir, 'taken'), 'text')).rejects.toMatchObject({ code: 'EISDIR' });
  expect(readdirSync(dir)).toEqual(['taken']);
});
