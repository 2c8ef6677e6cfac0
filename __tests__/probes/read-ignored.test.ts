import { expect, test } from '@jest/globals';
import { readIgnored } from '../../src/probes/build-outputs.js';
import { changeOf } from '../support/read-change.js';
import { createRepo } from '../support/repo.js';

test('leaves out the paths that git leaves out', async () => {
  const testRepo = createRepo();
  testRepo.commit('Ignore', {
    '.gitignore': 'build/\n*.log\n!keep.log\n/top\n\\#hash\n(a|b)\ndoc/**/*.pdf\n spaced\ntrailing  \n# note\n',
    'a/.gitignore': '!build/\n/here\nx/y\nany\n',
    '[id]/.gitignore': 'out\n',
  });
  const paths = [
    ...'build/f b/build/f a/build/f e.log E.LOG d/keep.log build/keep.log top d/top #hash (a|b) b doc/f.pdf'.split(' '),
    ...'doc/d/f.pdf spaced trailing a/here a/d/here a/x/y a/d/x/y a/d/any any [id]/out i/out build'.split(' '),
  ];
  const { repo, change } = await changeOf(testRepo);
  const isIgnored = await readIgnored(repo, change.head, paths);
  const ignored = testRepo.git('-c', 'core.ignoreCase=false', 'check-ignore', '--', ...paths).split('\n');
  expect(paths.filter((path) => isIgnored(path))).toEqual(ignored);
  expect(isIgnored('build', true)).toBe(true);
  expect(['', '../build', '/build'].some((path) => isIgnored(path))).toBe(false);
});
