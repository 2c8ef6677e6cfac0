import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, utimesSync } from 'node:fs';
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
  const patch = (tree, edits) => {
    repo.write(edits);
    return patcher.patch(tree, Object.keys(edits).map(toBytePath));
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
  repo.write({ '.git/info/exclude': '.gitattributes', '.gitattributes': '* text ident\n' });
  expect(await patch(tree, { 'a b/tool': 'b\n', ...edit })).toBeNull();
  repo.git('reset', '--quiet', '--hard');
  repo.git('clean', '--quiet', '-fd');
  expect(await patch(tree, { 'a b/é/deep': 'b\n' })).toBe(byGit());
});

test('a file under rules that name an encoding is left to git', async () => {
  const { repo, patch, tree } = await start();
  repo.write({ 'a b/.gitattributes': 'tool working-tree-encoding=UTF-16LE\n' });
  expect(await patch(tree, { 'a b/tool': 'ab' })).toBeNull();
});

test('a folder whose name ends like the output of git describe is itself', async () => {
  const { repo, store, patch, byGit } = await start();
  const folder = `v1-g${repo.git('rev-parse', 'HEAD:a b').slice(0, 8)}`;
  const tree = await store.treeOf(repo.commit('Add', { [`${folder}/old`]: 'a\n' }));
  expect(await patch(tree, { [`${folder}/new`]: 'b\n' })).toBe(byGit());
});

test('a tree with a mode that git no longer writes is left to git', async () => {
  const { repo, store, patch } = await start();
  const folder = Buffer.from(repo.git('rev-parse', 'HEAD:a b'), 'hex');
  const tree = await store.write('tree', Buffer.concat([Buffer.from('040000 a b\0'), folder]));
  expect(await patch(tree, { 'a b.txt': 'b\n' })).toBeNull();
});

test('nothing is read through a folder that has become a link', async () => {
  const { repo, store, tree } = await start();
  repo.write({ 'a b': { link: new TestRepo(tempDir()).write({ tool: 'outside\n' }).dir } });
  expect(await new TreePatcher(store, repo.dir).patch(tree, ['a b/tool'])).toBeNull();
});

test('an object that is there is not replaced, and counts as new for git prune', async () => {
  const { repo, store } = await start();
  const id = repo.git('rev-parse', 'HEAD:top');
  const path = join(repo.dir, '.git/objects', id.slice(0, 2), id.slice(2));
  utimesSync(path, 1, 1);
  const { ino } = statSync(path);
  expect(await store.write('blob', Buffer.from('a\n'))).toBe(id);
  expect([statSync(path).ino, statSync(path).mtimeMs > 1000]).toEqual([ino, true]);
});

test('where an object cannot be written, a packed copy serves, and otherwise git says why', async () => {
  const { repo, store } = await start();
  repo.git('gc', '--quiet');
  const [packed, fresh] = ['top', 'new'].map((name) => repo.write({ new: 'b\n' }).git('hash-object', name));
  for (const id of [packed, fresh]) repo.write({ [`.git/objects/${id.slice(0, 2)}`]: 'In the way of its folder' });
  expect(await store.write('blob', Buffer.from('a\n'))).toBe(packed);
  await expect(store.write('blob', Buffer.from('b\n'))).rejects.toMatchObject({ name: 'GitError' });
});

test('no ref is made to a commit that is missing', async () => {
  const { repo, clone } = await start();
  await expect(keepCommit(clone, 'refs/review-swarm/work/run/base', '1'.repeat(40))).rejects.toThrow('nonexistent');
  expect(existsSync(join(repo.dir, '.git/refs/review-swarm/work/run/base'))).toBe(false);
});

test('an empty folder in the place of a ref gives way, and no lock stays', async () => {
  const { repo, clone, head } = await start();
  const folder = join(repo.dir, '.git/refs/review-swarm/work/run');
  mkdirSync(join(folder, 'result'), { recursive: true });
  await keepCommit(clone, 'refs/review-swarm/work/run/result', head);
  expect([readdirSync(folder), readFileSync(join(folder, 'result'), 'utf8')]).toEqual([['result'], `${head}\n`]);
});

test('a commit made from a linked work tree is kept for the whole repository', async () => {
  const { repo, head, tree } = await start();
  const linked = join(tempDir(), 'linked');
  repo.git('worktree', 'add', '--quiet', '--detach', linked);
  const clone: any = await findClone(linked, cleanEnv(), new AbortController().signal);
  const commit = await (await openWorkStore(clone, join(tempDir(), 'git'))).commit(tree, [head], 'Step');
  await keepCommit(clone, 'refs/review-swarm/work/run/result', commit);
  repo.git('gc', '--quiet', '--prune=now');
  expect(repo.git('rev-parse', 'refs/review-swarm/work/run/result^')).toBe(head);
});
