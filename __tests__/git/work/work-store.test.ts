import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { findClone } from '../../../src/git/clone.js';
import { WorkFiles } from '../../../src/git/work/work-files.js';
import { keepCommit } from '../../../src/git/work/work-refs.js';
import { openWorkStore } from '../../../src/git/work/work-store.js';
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
  const tree = await store.treeOf(head);
  const files = new WorkFiles(store, repo.dir);
  await files.checkOut(tree);
  const edit = (edits) => {
    repo.write(edits);
    return files.read(new Set());
  };
  const byGit = () => `${repo.git('add', '--all')}${repo.git('write-tree')}`;
  return { repo, clone, store, head, edit, byGit, tree };
}

test.each(['--object-format=sha1', '--object-format=sha256', '--shared=group'])(
  'after git init %s, trees, commits and refs are those of git',
  async (flag) => {
    const { repo, clone, store, head, edit, byGit } = await start(flag);
    const first = await edit({ 'a b/é/deep': { executable: 'b\r\n\0é' }, 'a b/tool': 'b\n' });
    const commit = await store.commit(first, [head, head], 'Edit\0 é\n\n');
    await keepCommit(clone, 'refs/review-swarm/work/run/result', commit);
    expect(repo.git('fsck', '--strict', '--no-dangling')).toBe('');
    expect(repo.git('log', '-1', '--format=%T %P %s', 'refs/review-swarm/work/run/result')).toBe(
      `${first} ${head} Edit é`,
    );
    expect(first).toBe(byGit());
    expect(await edit({ top: '', 'a b/tool': 'c\n', 'a b-': '', 'a b0': '', 'a b/ü': '', A: '', z: '' })).toBe(byGit());
  },
);

// A delivery that is made again must be the same commit, whichever release made it first.
test.each([1_700_000_000_999, 5000])('a commit dated %d has exactly these bytes, whatever the settings', async (at) => {
  const { repo, clone, head, tree } = await start();
  const settings = { 'i18n.commitEncoding': 'latin1', 'commit.gpgSign': 'true', 'author.name': 'Someone' };
  for (const [key, value] of Object.entries(settings)) repo.git('config', key, value);
  const git = clone.git.with({ GIT_AUTHOR_NAME: 'Someone', EMAIL: 'someone@example.invalid', TZ: 'Asia/Tokyo' });
  const store = await openWorkStore({ ...clone, git }, join(tempDir(), 'git'));
  const message = '# A títle  \n\n\nMade by a run.';
  const commit = await store.commit(tree, [head], message, at);
  const who = `review-swarm <review-swarm@localhost> ${Math.floor(at / 1000)} +0000`;
  expect(
    execFileSync('git', ['cat-file', 'commit', commit], { cwd: repo.dir, env: cleanEnv(), encoding: 'utf8' }),
  ).toBe(`tree ${tree}\nparent ${head}\nauthor ${who}\ncommitter ${who}\n\n${message}\n`);
  await expect(store.commit(tree, ['HEAD'], message)).rejects.toThrow('needs full ids');
});

test.each<[string, any]>([
  ['a file in a new folder', { 'n e w/file': 'b\n' }],
  ['a file that became a link', { top: { link: 'a b.txt' } }],
  ['a link that became a file', { link: 'b\n' }],
  ['line ends that an attribute converts', { top: 'b\r\n' }],
  ['a keyword that an attribute converts', { top: '$Id: 1 $\n' }],
  ['an encoding', { 'a b/.gitattributes': 'tool working-tree-encoding=UTF-16LE\n', 'a b/tool': 'ab' }],
])('with %s, the tree is that of git', async (_, edits) => {
  const { edit, byGit } = await start();
  expect(await edit({ '.gitattributes': '* text ident\n', 'a b/tool': 'b\n', ...edits })).toBe(byGit());
});

test('nothing is read through a folder that has become a link', async () => {
  const { repo, edit } = await start();
  const tree = await edit({ 'a b': { link: new TestRepo(tempDir()).write({ tool: 'outside\n' }).dir } });
  expect(repo.git('ls-tree', '-r', '--name-only', tree)).toBe('a b\na b.txt\nlink\ntop');
});

test('an object that is there is not replaced, and counts as new for git prune', async () => {
  const { repo, store } = await start();
  const id = repo.git('rev-parse', 'HEAD:top');
  const path = join(repo.dir, '.git/objects', id.slice(0, 2), id.slice(2));
  utimesSync(path, 1, 1);
  const { ino } = statSync(path);
  expect(await store.writeBlob(Buffer.from('a\n'))).toBe(id);
  expect([statSync(path).ino, statSync(path).mtimeMs > 1000]).toEqual([ino, true]);
});

test('where an object cannot be written, a packed copy serves, and otherwise git says why', async () => {
  const { repo, store } = await start();
  repo.git('gc', '--quiet');
  const [packed, fresh] = ['top', 'new'].map((name) => repo.write({ new: 'b\n' }).git('hash-object', name));
  for (const id of [packed, fresh]) repo.write({ [`.git/objects/${id.slice(0, 2)}`]: 'In the way of its folder' });
  expect(await store.writeBlob(Buffer.from('a\n'))).toBe(packed);
  await expect(store.writeBlob(Buffer.from('b\n'))).rejects.toMatchObject({ name: 'GitError' });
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
