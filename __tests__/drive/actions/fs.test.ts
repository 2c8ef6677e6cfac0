// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync, readdirSync, realpathSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { changeMode } from '../../../src/drive/actions/fs/fs-chmod.js';
import { withPinnedFolder } from '../../../src/drive/actions/fs/workspace-files.js';
import { tempDir } from '../../support/temp-dir.js';
import { openActions } from './harness.js';

const read = (dir, path) => readFileSync(join(dir, path), 'utf8');
const isRunnable = (dir, path) => (statSync(join(dir, path)).mode & 0o100) !== 0;

test('writes and appends exact text, and keeps a mode', async () => {
  const { run, dir } = await openActions(null, { tool: { executable: 'a long script' }, alias: { link: 'tool' } });
  await run('fs.write', { path: 'new/é.txt', content: '  one\n' });
  await run('fs.append', { path: './new/é.txt', content: 2 });
  await run('fs.write', { path: 'alias', content: '' });
  expect([read(dir, 'new/é.txt'), read(dir, 'tool'), isRunnable(dir, 'tool')]).toEqual(['  one\n2', '', true]);
});

test('replaces literal text, leaves other bytes alone, and fails on absent or repeated text', async () => {
  const { run, dir } = await openActions(null, { a: Buffer.from('\xe9 x.y x.y', 'latin1') });
  const params = { path: 'a', find: 'x.y', replace: '$&' };
  await expect(run('fs.replace', { ...params, find: 'xzy' })).rejects.toThrow('a does not hold "xzy"');
  await expect(run('fs.replace', params)).rejects.toThrow('2 times');
  await expect(run('fs.replace', { ...params, path: 'b' })).rejects.toThrow('b does not exist');
  await run('fs.replace', { ...params, all: true });
  expect(readFileSync(join(dir, 'a'), 'latin1')).toBe('\xe9 $& $&');
});

test('moves files, folders and links, and replaces nothing unasked', async () => {
  const { run, dir } = await openActions(null, { 'd/a': 'a', b: 'b', c: 'c', link: { link: 'c' } });
  await run('fs.move', { from: 'd', to: 'x/y' });
  await expect(run('fs.move', { from: 'b', to: 'x/y/a' })).rejects.toThrow('overwrite: true');
  await expect(run('fs.move', { from: 'x', to: 'x/y/z' })).rejects.toThrow('into itself');
  await expect(run('fs.move', { from: 'gone', to: 'z' })).rejects.toThrow('does not exist');
  await run('fs.move', { from: 'b', to: 'x/y/a', overwrite: 'yes' });
  await run('fs.move', { from: 'link', to: 'moved' });
  expect([read(dir, 'x/y/a'), read(dir, 'c'), lstatSync(join(dir, 'moved')).isSymbolicLink()]).toEqual([
    'b',
    'c',
    true,
  ]);
});

test('chmod takes patterns, and changes nothing if one of them matches nothing', async () => {
  const files = { 't/a-cli': '', 't/b-cli': '', 't/c.txt': '', 'app/(shop)/run': '', '.git/x-cli': '' };
  const { run, dir } = await openActions(null, files);
  const runnable = () => Object.keys(files).filter((path) => isRunnable(dir, path));
  await expect(run('fs.chmod', { paths: ['t/*-cli', 'u/*'], mode: '+x' })).rejects.toThrow('"u/*" matches no file');
  expect(runnable()).toEqual([]);
  await run('fs.chmod', { paths: ['**/*-cli', '!t/b-*', './app/(shop)/run'], mode: 755 });
  expect(runnable()).toEqual(['t/a-cli', 'app/(shop)/run']);
  for (const mode of ['u+s', '4755', '+t']) await expect(run('fs.chmod', { paths: 't', mode })).rejects.toThrow('mode');
});

test.each([
  [0o644, '+x', 0o755],
  [0o444, '+w', 0o644],
  [0o777, 'go-w,u-x', 0o655],
  [0o777, 'g=r', 0o747],
  [0o4755, 'a-x', 0o644],
  [0o644, '0700', 0o700],
])('mode %d with %s is %d', (current, mode, wanted) => expect(changeMode(current, mode)).toBe(wanted));

test('nothing reaches outside the workspace or into .git', async () => {
  const outside = (await openActions(null, { file: 'kept' })).dir;
  const links = { out: { link: outside }, file: { link: `${outside}/file` }, new: { link: `${outside}/new` } };
  const { run, dir } = await openActions(null, { ...links, git: { link: '.git' }, '.git/config': 'kept', own: 'x' });
  for (const path of ['../x', `${outside}/file`, 'out/file', 'file', 'new', '.git/config', '.GIT/x', 'git/config']) {
    const calls = [
      ['fs.write', { path, content: 'x' }],
      ['fs.append', { path, content: 'x' }],
      ['fs.replace', { path, find: 'kept', replace: 'x' }],
      ['fs.move', { from: path, to: 'taken' }],
      ['fs.move', { from: 'own', to: path, overwrite: true }],
      ['fs.chmod', { paths: path, mode: '+x' }],
    ];
    for (const [type, params] of calls) await expect(run(type, params)).rejects.toThrow(/workspace|\.git|nowhere/);
  }
  expect((await run('fs.chmod', { paths: '**', mode: '+x' })).output).toBe('Set +x on 1 file: own.');
  expect([readdirSync(outside), read(outside, 'file'), read(dir, '.git/config')]).toEqual([['file'], 'kept', 'kept']);
});

test('a pipe or a folder is refused, and not waited on', async () => {
  const { run, dir } = await openActions(null, { 'folder/a': '' });
  execFileSync('mkfifo', [join(dir, 'pipe')]);
  for (const path of ['pipe', 'folder']) {
    await expect(run('fs.write', { path, content: 'x' })).rejects.toThrow('not a plain file');
    await expect(run('fs.replace', { path, find: 'x', replace: '' })).rejects.toThrow('not a plain file');
  }
  await expect(run('fs.write', { path: 'folder/a/b', content: '' })).rejects.toMatchObject({ name: 'StepFailure' });
});

test('a path through a file says so', async () => {
  const { run } = await openActions(null, { a: '' });
  await expect(run('fs.write', { path: 'a/b', content: '' })).rejects.toThrow('a/b needs a folder');
});

const testOnLinux = process.platform === 'linux' ? test : test.skip;

testOnLinux('a folder that becomes a link after it was checked leads nowhere else', async () => {
  const [{ dir }, outside] = [await openActions(null, { 'd/a': '' }), tempDir()];
  const pinned = (path, use) => withPinnedFolder(dir, join(realpathSync(dir), path), { create: true }, use);
  await pinned('d/new', (name) => {
    renameSync(join(dir, 'd'), join(dir, 'moved'));
    symlinkSync(outside, join(dir, 'd'));
    return writeFile(name, 'x');
  });
  await expect(pinned('d/deep/new', (name) => writeFile(name, 'x'))).rejects.toThrow('needs a folder');
  expect([read(dir, 'moved/new'), readdirSync(outside)]).toEqual(['x', []]);
});
