import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { findClone } from '../../../src/git/clone.js';
import { openSourceRepository, withoutCredential } from '../../../src/git/work/source-repository.js';
import { TestRepo, createRepo } from '../../support/repo.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';

async function cloneOf(repo, head) {
  const clone: any = await findClone(repo.dir, cleanEnv(), new AbortController().signal);
  const workspace = new TestRepo(tempDir());
  await (await openSourceRepository(clone, join(tempDir(), 'template'))).initClone(workspace.dir, head);
  return workspace;
}

const refsOf = (repo) => repo.git('for-each-ref', '--format=%(refname) %(objectname)').split('\n');

test('a clone has the branches, the tags and the remote as origin, with its own branch at the given commit', async () => {
  const repo = createRepo();
  const [first, second] = [repo.git('rev-parse', 'HEAD'), repo.commit('Second', { a: 'a' })];
  repo.git('remote', 'add', 'up', 'https://example.invalid/a.git');
  for (const ref of ['refs/remotes/up/main', 'refs/tags/v1', 'refs/notes/other']) repo.git('update-ref', ref, second);
  repo.write({ '.git/refs/tags/lost': `${'1'.repeat(40)}\n` });
  const workspace = await cloneOf(repo, first);
  expect(refsOf(workspace)).toEqual([
    `refs/heads/main ${first}`,
    `refs/remotes/origin/main ${second}`,
    `refs/tags/v1 ${second}`,
  ]);
  expect(workspace.git('symbolic-ref', 'HEAD')).toBe('refs/heads/main');
  expect(workspace.git('reflog')).toBe('');
  expect(readFileSync(join(workspace.dir, '.git/config'), 'utf8')).not.toContain('worktree');
});

test('the clone of a detached HEAD is detached', async () => {
  const repo = createRepo();
  repo.git('checkout', '--quiet', '--detach');
  const head = repo.git('rev-parse', 'HEAD');
  expect(readFileSync(join((await cloneOf(repo, head)).dir, '.git/HEAD'), 'utf8')).toBe(`${head}\n`);
});

test('where file names ignore case, the current branch wins over one that differs only in case', async () => {
  const repo = createRepo();
  repo.git('branch', 'MAIN');
  repo.git('config', 'core.ignoreCase', 'true');
  const head = repo.git('rev-parse', 'HEAD');
  expect(refsOf(await cloneOf(repo, head))).toEqual([`refs/heads/main ${head}`]);
});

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
