import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { findClone } from '../../src/git/clone.js';
import { readBundle, writeBundle } from '../../src/git/work/bundles.js';
import { createRepo } from '../support/repo.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';

const cloneOf = ({ dir }) => findClone(dir, cleanEnv(), new AbortController().signal);

test('a bundle carries work to another clone, and is refused for any other head', async () => {
  const source = createRepo();
  const target = source.clone();
  const base = source.idOf('HEAD');
  const head = source.commit('Work', { 'a.txt': 'work\n' });
  const path = join(tempDir(), 'work.bundle');
  await writeBundle(await cloneOf(source), path, { base, head, ref: 'refs/review-swarm/work' });

  const clone = await cloneOf(target);
  await expect(readBundle(clone, path, base, base)).rejects.toThrow('does not hold');
  await readBundle(clone, path, base, head);
  expect(target.git('show', `${head}:a.txt`)).toBe('work');
});
