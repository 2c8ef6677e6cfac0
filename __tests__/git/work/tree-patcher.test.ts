import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { findClone } from '../../../src/git/find-clone.js';
import { toBytePath } from '../../../src/git/work/byte-paths.js';
import { keepCommit } from '../../../src/git/work/keep-commit.js';
import { openWorkStore } from '../../../src/git/work/open-work-store.js';
import { TreePatcher } from '../../../src/git/work/tree-patcher.js';
import { TestRepo } from '../../support/repo.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';

const FILES = {
  top: 'a\n',
  'a b/é/deep': 'a\n',
  'a b/tool': { executable: 'a\n' },
  'a b.txt': 'a\n',
  link: { link: 'top' },
};

async function start(...flags) {
  const repo = new TestRepo(tempDir());
  repo.git('init', '--quiet', ...flags);
  const head = repo.commit('Start', FILES);
  const clone: any = await findClone(repo.dir, cleanEnv(), new AbortController().signal);
  const store = await openWorkStore(clone, join(tempDir(), 'git'));
  const patcher = new TreePatcher(store, repo.dir);
  const patch = (tree, edits, hasAttributes = false) => {
    repo.write(edits);
    return patcher.patch(tree, Object.keys(edits).map(toBytePath), hasAttributes);
  };
  const byGit = () => `${repo.git('add', '--all')}${repo.git('write-tree')}`;
  return { repo, clone, store, head, patch, byGit, tree: await store.treeOf(head) };
}

test.each(['--object-format=sha1', '--object-format=sha256', '--shared=group'])(
  'after git init %s, trees, commits and refs are those of git',
  async (flag) => {
    const { repo, clone, store, head, patch, byGit, tree } = await start(flag);
    const first = await patch(tree, { 'a b/é/deep': { executable: 'b\r\n\0é' }, 'a b/tool': 'b\n' });
    const commit = await store.commit(first!, [head, head], 'Edit\0 é\n\n');
    await keepCommit(clone, 'refs/review-swarm/work/run/result', commit);
    expect(repo.git('fsck', '--strict', '--no-dangling')).toBe('');
    expect(repo.git('log', '-1', '--format=%T %P %s', 'refs/review-swarm/work/run/result')).toBe(
      `${first} ${head} Edit é`,
    );
    expect(first).toBe(byGit());
    expect(await patch(first, { top: '', 'a b/tool': 'c\n', 'a b-': '', 'a b0': '', 'a b/ü': '', A: '', z: '' })).toBe(
      byGit(),
    );
  },
);

test.each([
  ['a name that git may refuse', { 'GIT~1': 'b\n' }],
  ['a file in a new folder', { 'n e w/file': 'b\n' }],
  ['a file that became a link', { top: { link: 'a b.txt' } }],
  ['a link that became a file', { link: 'b\n' }],
  ['line ends that an attribute may convert', { top: 'b\r\n' }],
  ['a keyword that an attribute may convert', { top: '$Id: 1 $\n' }],
])('%s is left to git, and leaves no trace', async (_, edit) => {
  const { repo, patch, byGit, tree } = await start();
  expect(await patch(tree, { 'a b/tool': 'b\n', ...edit }, true)).toBeNull();
  repo.git('reset', '--quiet', '--hard');
  repo.git('clean', '--quiet', '-fd');
  expect(await patch(tree, { 'a b/é/deep': 'b\n' }, true)).toBe(byGit());
});
