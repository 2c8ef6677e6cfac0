import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { isUnread } from '../../src/git/change/describe-file.js';
import { readCommits } from '../../src/git/objects/read-commits.js';
import { readFile } from '../../src/git/objects/read-tree.js';
import { changeOf } from '../support/read-change.js';
import { TestRepo, createRepo, linesOf } from '../support/repo.js';
import { tempDir } from '../support/temp-dir.js';
import { sampledTest, slowTest } from '../support/tiers.js';
import { fingerprint, hosted, local, pathsOf, pullRef } from './inspect.js';

function project() {
  const origin = createRepo({ 'old.ts': 'ancient\n', 'a.ts': '0\n' });
  const first = origin.git('rev-parse', 'HEAD');
  origin.commit('Drop old', { 'old.ts': null, 'a.ts': '1\n' });
  const head = origin.pull(7, 'Edit', { 'a.ts': '2\n' });
  const baseTip = origin.commit('Meanwhile', { 'b.ts': 'b\n' });
  origin.git('checkout', '--detach');
  origin.git('merge', '--no-ff', '-m', 'Trial', head);
  origin.git('update-ref', 'refs/pull/7/merge', 'HEAD');
  origin.git('checkout', 'main');
  return { origin, first, head, baseTip };
}

/** What actions/checkout leaves for a pull request. */
function checkout(origin, depth = 1) {
  const repo = new TestRepo(tempDir());
  repo.git('init');
  repo.git('remote', 'add', 'origin', origin.url);
  repo.git('fetch', '--no-tags', `--depth=${depth}`, 'origin', '+refs/pull/7/merge:refs/remotes/pull/7/merge');
  repo.git('checkout', '--force', 'refs/remotes/pull/7/merge');
  return repo;
}

const EDIT = [{ path: 'a.ts', before: ['1'], after: ['2'] }];

describe('a depth-1 merge checkout', () => {
  sampledTest.each([
    ['as the host describes it', (clone, { origin, head }) => hosted(clone, origin, head)],
    ['by its number', (clone) => pullRef(clone, 7)],
    ['by its parents', (clone) => local(clone, { base: 'HEAD^1', head: 'HEAD^2' })],
    ['by a branch that it lacks', (clone) => local(clone, { base: 'origin/main' })],
    ['by default', (clone) => local(clone)],
  ])('is read %s, with all history and no old files', async (_, read) => {
    const made = project();
    const clone = checkout(made.origin);
    const before = fingerprint(clone);
    const { repo, change } = await read(clone, made);

    expect(change).toMatchObject({ baseTip: made.baseTip, files: EDIT });
    expect(repo.historyGap).toBeNull();
    expect(await readCommits(repo, [change.baseTip])).toHaveLength(3);
    const objects = await repo.git.text(['cat-file', '--batch-all-objects', '--batch-check']);
    expect(objects).not.toContain(made.origin.git('rev-parse', `${made.first}:old.ts`));
    expect(await readFile(repo, made.first, 'old.ts')).toEqual(['ancient']);
    expect(clone.git('rev-parse', '--is-shallow-repository')).toBe('true');
    expect(fingerprint(clone)).toEqual(before);
  });

  slowTest('with no way to fetch, names the cure', async () => {
    const { origin } = project();
    const [one, two] = [checkout(origin), checkout(origin, 2)];
    rmSync(origin.dir, { recursive: true });
    await expect(changeOf(one)).rejects.toThrow('fetch-depth: 0');
    const { repo, change } = await changeOf(two);
    expect(change.files).toMatchObject(EDIT);
    expect(repo.historyGap).toMatch(/could not be fetched.*fetch-depth: 0/s);
    expect(await readCommits(repo, [change.baseTip])).toHaveLength(1);
  });

  slowTest('fetches its history once', async () => {
    const { origin, first } = project();
    const clone = checkout(origin);
    await changeOf(clone);
    rmSync(origin.dir, { recursive: true });
    const { repo, change } = await changeOf(clone);
    expect(change.files).toMatchObject(EDIT);
    expect(repo.historyGap).toBeNull();
    expect(await readFile(repo, first, 'old.ts')).toBe('missing');
    expect([...repo.unavailable]).toEqual(['old.ts']);
  });
});

test.each(['blob:none', 'tree:0'])('a clone with the filter %s gets what the change needs', async (filter) => {
  const clone = project().origin.clone(`--filter=${filter}`);
  clone.commit('Not pushed', { 'c.ts': 'c\n' });
  const before = fingerprint(clone);
  const { change } = await local(clone, { base: 'HEAD~3' });
  expect(change.files.map((file) => file.before)).toEqual([['0'], [], [], ['ancient']]);
  expect(fingerprint(clone)).toEqual(before);
});

test('a missing file of the change is unread, and the others are still compared', async () => {
  const repo = createRepo({ 'a.ts': linesOf(9), 'z.ts': 'a\nb\n' });
  repo.commit('Change', { 'a.ts': null, 'b.ts': `${linesOf(9)}x\n`, 'z.ts': 'a\nc\n' });
  rmSync(join(repo.dir, '.git/objects', repo.git('rev-parse', 'HEAD~1:a.ts').replace(/^../, '$&/')));
  const { files } = (await changeOf(repo)).change;
  expect(files.filter(isUnread)).toMatchObject([{ path: 'a.ts', skipped: 'missing' }]);
  expect(files.at(-1).hunks).toEqual([{ oldStart: 2, oldCount: 1, newStart: 2, newCount: 1 }]);
});

describe('a hosted pull request', () => {
  test('is read from outside any clone', async () => {
    const { origin, head, baseTip } = project();
    const { change } = await hosted({ dir: tempDir() }, origin, head);
    expect(change).toMatchObject({ pr: 7, title: 'Title', description: 'Text', head, baseTip, files: EDIT });
  });

  test('leaves a full clone as it was, and is compared with the base it had', async () => {
    const { origin, head, baseTip } = project();
    const clone = origin.clone();
    origin.git('merge', '--no-ff', '-m', 'Merge', head);
    const before = fingerprint(clone);
    expect((await hosted(clone, origin, head, { baseSha: baseTip })).change).toMatchObject({ baseTip, files: EDIT });
    expect(fingerprint(clone)).toEqual(before);
  });

  slowTest('is the commit that was asked for after a force-push, or an error if that is gone', async () => {
    const { origin, head } = project();
    origin.pull(7, 'Replaced', { 'c.ts': 'c\n' });
    expect((await hosted(origin.clone(), origin, head)).change).toMatchObject({ head, files: EDIT });
    await expect(hosted(origin.clone(), origin, 'e'.repeat(40))).rejects.toThrow('force-push');
  });

  test("sends its token in place of the checkout's, and keeps it out of the error", async () => {
    const seen = [];
    const server = createServer((request, response) => {
      seen.push(request.headersDistinct.authorization);
      response.writeHead(403).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const host = `http://127.0.0.1:${(server.address() as any).port}/`;
    const clone = createRepo();
    clone.git('config', `http.${host}.extraheader`, 'AUTHORIZATION: basic stale');
    const remote = { url: `${host}acme/shop.git`, token: 'loopback-token' };
    const error = await hosted(clone, clone, 'e'.repeat(40), { remote }).catch((failure) => failure);
    server.close();
    expect(seen[0]).toEqual([`Basic ${btoa('x-access-token:loopback-token')}`]);
    expect(error.message).toContain('contents: read');
    expect(error.message).not.toContain('loopback-token');
  });
});

describe('the store', () => {
  slowTest.each([[[]], [['--depth=1']]])('serves several reviews at once in a clone made with %j', async (flags) => {
    const { origin, head } = project();
    const clone = origin.clone(...flags);
    origin.pull(8, 'Other', { 'c.ts': 'c\n' });
    const reads = [pullRef(clone, 7), pullRef(clone, 7), hosted(clone, origin, head), pullRef(clone, 8)];
    expect((await Promise.all(reads)).map(pathsOf)).toEqual([['a.ts'], ['a.ts'], ['a.ts'], ['c.ts']]);
  });

  slowTest('recovers from a lock that a killed review left', async () => {
    const { origin, head } = project();
    const clone = origin.clone();
    const { repo } = await pullRef(clone, 7);
    new TestRepo(repo.storeDir).write({ 'refs/fetched/pull/7/head/tip.lock': '' });
    const pushed = origin.pull(7, 'More', { 'c.ts': 'c\n' }, head);
    expect((await pullRef(clone, 7)).change.head).toBe(pushed);
  });

  slowTest('recovers when the clone prunes objects that it borrowed', async () => {
    const { origin, head } = project();
    const clone = origin.clone();
    clone.git('fetch', 'origin', 'refs/pull/7/head');
    origin.pull(7, 'More', { 'c.ts': 'c\n' }, head);
    await pullRef(clone, 7);
    clone.git('gc', '--prune=now');
    expect(pathsOf(await pullRef(clone, 7))).toEqual(['a.ts', 'c.ts']);
  });
});
