import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { removeOldWorkspaces, workspaceRoots } from '../../../src/sandbox/workspace-folders.js';
import { TestRepo, createRepo } from '../../support/repo.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';
import { sampledTest, slowTest } from '../../support/tiers.js';
import { startRun } from './harness.js';

test("a workspace is a clean clone on the source's branch, with its branches and no credential", async () => {
  const repo = createRepo().branch('topic');
  repo.commit('Topic', { 'topic.txt': 'a' });
  repo.git('remote', 'add', 'origin', 'https://me:hunter2@example.invalid/a/b.git');
  repo.git('config', 'http.extraHeader', 'Authorization: hunter2');
  const box = await (await startRun(repo)).open();
  expect(await box.sh('git status --short; git branch --show-current; git diff --name-only main')).toBe(
    'topic\ntopic.txt',
  );
  expect(await box.sh('git remote get-url origin')).toBe('https://example.invalid/a/b.git');
  expect(await box.sh('git fsck --no-progress; grep -r hunter2 .git || true')).toBe('');
});

slowTest("a run leaves the user's branches, index, files and settings as they were", async () => {
  const repo = createRepo({ a: 'a' }).write({ a: 'uncommitted' });
  const state = () => ['.git/index', '.git/config', '.git/HEAD', 'a'].map((path) => readFileSync(join(repo.dir, path)));
  const before = state();
  const run = await startRun(repo);
  const commit = await run.step('test $(cat a) = a; echo b > a; git checkout -qb other; git commit -qam mine');
  repo.write({ '.git/refs/review-swarm/work/run1/result.lock': '' });
  for (const label of ['result', 'steps/a b/..lock']) await run.sandboxes.keep(label, commit);
  await run.sandboxes.close(false);
  expect(state()).toEqual(before);
  expect(repo.git('for-each-ref', '--format=%(refname) %(objectname)').split('\n')).toEqual([
    `refs/heads/main ${run.base}`,
    `refs/review-swarm/work/run1/base ${run.base}`,
    `refs/review-swarm/work/run1/result ${commit}`,
    `refs/review-swarm/work/run1/steps/a%20b%2f%2e%2elock ${commit}`,
  ]);
});

sampledTest.each<any>([
  ['shallow', (repo) => repo.clone('--depth=1')],
  ['bare', (repo) => repo.clone('--bare')],
  ['borrowing', (repo) => repo.clone('--reference', repo.dir)],
  [
    'linked and detached',
    (repo) => {
      const linked = new TestRepo(tempDir());
      repo.git('worktree', 'add', '--quiet', '--detach', linked.dir);
      return linked;
    },
  ],
  [
    'SHA-256',
    () => {
      const repo = new TestRepo(tempDir());
      repo.git('init', '--quiet', '--object-format=sha256');
      repo.commit('Second', { gone: 'a' });
      return repo;
    },
  ],
])('parallel work is merged in a %s source', async (_, derive) => {
  const origin = createRepo();
  origin.commit('Second', { gone: 'a' });
  const run = await startRun(derive(origin));
  const [a, b] = await Promise.all([run.step('git log --format=%s | grep Second > a'), run.step('rm gone')]);
  const merged = await run.sandboxes.join(await run.sandboxes.join(run.base, a, 'a'), b, 'b');
  expect(run.changes(merged)).toEqual(['A\ta', 'D\tgone']);
  expect(await run.sandboxes.join(merged, run.base, 'nothing')).toBe(merged);
});

test('a conflict names its files', async () => {
  const run = await startRun(createRepo({ 'a b': '0', c: '0' }));
  const [one, two] = await Promise.all([run.step('echo 1 > "a b"; echo 1 > c'), run.step('echo 2 > "a b"; rm c')]);
  await expect(run.sandboxes.join(one, two, 'two')).rejects.toMatchObject({
    name: 'StepFailure',
    message: expect.stringContaining('conflicts in a b, c.'),
  });
});

slowTest("a later attempt finds an earlier one's work, uncommitted", async () => {
  const run = await startRun(createRepo());
  const box = await run.open(run.base, { from: await run.step('echo 1 > a') });
  expect(await box.sh('git status --short; echo 2 > b')).toBe('A  a');
  expect(run.changes(await box.snapshot('step'))).toEqual(['A\ta', 'A\tb']);
});

test('workspaces are private and outside the source, even when the cache folder is in it', async () => {
  const repo = createRepo();
  const env = cleanEnv({ XDG_CACHE_HOME: join(repo.dir, '.cache'), TMPDIR: tempDir() });
  const run = await startRun(repo, { env });
  const box = await run.open();
  const [root] = await workspaceRoots(run.clone, env);
  expect([root.startsWith(env.TMPDIR), box.workspace.startsWith(root)]).toEqual([true, true]);
  expect(statSync(root).mode & 0o777).toBe(0o700);
  await box.sh('mkdir -p locked/in; chmod 500 locked');
  await box.close();
  await run.sandboxes.close(true);
  expect(readdirSync(root)).toEqual([]);
  await expect(startRun(repo, { env: { ...env, TMPDIR: repo.dir } })).rejects.toThrow('Set XDG_CACHE_HOME');
});

test('workspaces keep out of hidden folders, where file servers would not find their files', async () => {
  const place = { commonDir: '/repo/.git', workTree: '/repo' };
  const firstFor = async (env) => (await workspaceRoots(place, env))[0];
  expect(await firstFor({ HOME: '/home/ann' })).toMatch(/^\/var\/tmp\/review-swarm-[\w-]+$/);
  expect(await firstFor({ HOME: '/home/ann', XDG_CACHE_HOME: '/cache' })).toMatch(/^\/cache\//);
});

slowTest('old workspaces are removed, and those of kept runs stay', async () => {
  const repo = createRepo();
  const old = await startRun(repo, { runId: 'old' });
  const kept = await startRun(repo, { runId: 'kept', env: old.env });
  const boxes = [await old.open(), await kept.open()];
  await removeOldWorkspaces({ ...old, isKept: (id) => id === 'kept' });
  expect(boxes.map(({ workspace }) => existsSync(workspace))).toEqual([false, true]);
});
