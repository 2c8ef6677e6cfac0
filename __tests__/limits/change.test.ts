import { execFileSync } from 'node:child_process';
import v8 from 'node:v8';
import { afterAll, beforeEach, expect, jest, test } from '@jest/globals';
import { ChangeMeter, changeLimit, tooManyListed } from '../../src/git/change/change-limits.js';
import { MAX_FILE_BYTES } from '../../src/git/objects/read-blobs.js';
import { MAX_COMPARED_LINES, withinLimit } from '../../src/probes/structure/duplicate/duplicate.js';
import { generatedEdit } from '../../src/probes/structure/generated-edit.js';
import { lens } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { planOf } from '../support/review.js';
import { runCli } from '../support/run-bundle.js';
import { cleanEnv } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';

/** A last commit that adds `count` files of one content to `big/`. They are never written to disk. */
function repoWith(count, content, { ending = 'ts', base = {}, message = 'Add' } = {}) {
  const repo = createRepo({ 'README.md': '# Test\n', ...base });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  const git = (input, ...args) =>
    execFileSync('git', [...identity, ...args], { cwd: repo.dir, env: cleanEnv(), input, encoding: 'utf8' }).trim();
  const blob = git(content, 'hash-object', '-w', '--stdin');
  const folder = git(
    Array.from({ length: count }, (_, i) => `100644 blob ${blob}\t${i}.${ending}\n`).join(''),
    'mktree',
  );
  const tree = git(`${repo.git('ls-tree', 'HEAD')}\n040000 tree ${folder}\tbig\n`, 'mktree');
  repo.git('update-ref', 'HEAD', git(message, 'commit-tree', '-p', 'HEAD', tree));
  return repo;
}

const filesOf = async (repo) => (await planOf(repo)).change.files;
const IGNORED = { base: { '.review-swarm/config.yaml': 'ignore: big' } };
const FULL = 'a'.repeat(MAX_FILE_BYTES);

const setHeap = (mebibytes) =>
  jest.spyOn(v8, 'getHeapStatistics').mockReturnValue({ heap_size_limit: mebibytes * 2 ** 20 } as any);
// The limits of a tiny heap are cheap to reach.
beforeEach(() => void setHeap(32));
afterAll(() => void jest.restoreAllMocks());

slowTest('files are read up to the limit', async () => {
  const most = changeLimit('readFiles');
  expect(await filesOf(repoWith(most, 'a\n'))).toHaveLength(most);
  await expect(filesOf(repoWith(most + 1, 'a\n'))).rejects.toThrow(
    /1,563 files to read, and the limit is 1,562 files.*in "big\/".*`ignore`.*--base.*more memory/,
  );
});

test.each([
  [4096, 128, 4_000_000],
  [2048, 128, 4_000_000],
  [2047, 64, 2_000_000],
  [304, 16, 500_000],
])('a heap of %i MiB takes %i MiB and %i lines', (heap, size, lines) => {
  setHeap(heap);
  const full = () => {
    const meter = new ChangeMeter([]);
    meter.add('vendor/a/b.go', size * 2 ** 20, lines);
    return meter;
  };
  expect(() => full().add('a.go', 1, 0)).toThrow(`than ${size} MiB. Of what was read, the most is in "vendor/"`);
  expect(() => full().add('a.go', 0, 1)).toThrow(`than ${lines.toLocaleString('en-US')} lines`);
  expect(tooManyListed(1).message.includes('more memory')).toBe(heap < 2048);
});

test('too many lines', async () => {
  await expect(filesOf(repoWith(2, '\n'.repeat(changeLimit('lines') / 2 + 1)))).rejects.toThrow('62,500 lines');
});

slowTest('what is ignored, generated or binary does not count', async () => {
  const skipped = async (...args: [any, any, any]) => [
    ...new Set((await filesOf(repoWith(...args))).map((file) => file.skipped)),
  ];
  expect(await skipped(changeLimit('readFiles') + 1, 'a\n', IGNORED)).toEqual(['ignored']);
  expect(await skipped(2, Buffer.alloc(changeLimit('bytes')), { ending: 'png' })).toEqual(['binary']);

  const generated = `// @generated\n${'\n'.repeat(changeLimit('lines'))}`;
  const repo = createRepo({ 'a.ts': generated });
  repo.commit('Generate', { 'a.ts': `${generated}a\n` });
  expect(await filesOf(repo)).toMatchObject([{ skipped: 'generated' }]);
});

test('nor does the search for edits by hand fail on them, unless it gates', async () => {
  const generated = `// @generated\n${'\n'.repeat(changeLimit('lines'))}`;
  const repo = createRepo({ 'a.ts': generated });
  repo.commit('Generate', { 'a.ts': `${generated}a\n` });
  const notices = [];
  const { repo: opened, change } = await planOf(repo);
  const context: any = { repo: opened, change, declared: { generated: [] }, notice: (text) => notices.push(text) };
  expect(await generatedEdit.run({ ...context, severity: 'concern' }, {})).toEqual([]);
  expect(notices).toEqual([expect.stringContaining('too much generated text')]);
  await expect(generatedEdit.run({ ...context, severity: 'blocker' }, {})).rejects.toThrow('under `generated`');
});

test('too many files to list', async () => {
  await expect(filesOf(repoWith(changeLimit('listedFiles') + 1, 'a\n', IGNORED))).rejects.toThrow('than 6,250 files');
});

slowTest('commit messages are read whole, or the change is refused', async () => {
  const message = 'a'.repeat(changeLimit('logBytes') - 200);
  expect((await planOf(repoWith(1, 'a\n', { message }))).change.commits[0].message).toHaveLength(message.length);
  await expect(filesOf(repoWith(1, 'a\n', { message: message + 'a'.repeat(200) }))).rejects.toThrow('squash');
});

slowTest('400 MiB of code is exit 2, in a small heap', async () => {
  const env = { NODE_OPTIONS: '--max-old-space-size=256' };
  const { code, stderr, report } = await lens(repoWith(100, FULL), ['--base', 'HEAD~1', '--head', 'HEAD'], env, {
    via: runCli,
  });
  expect({ code, report }).toEqual({ code: 2, report: null });
  expect(stderr).toMatch(/too large to review.*16 MiB.*max-old-space-size=2048/);
});

test('files in which no copies were looked for are named, and a rule that gates does not pass them', () => {
  const added = (path, newCount): any => ({ path, after: { length: newCount }, hunks: [{ newCount }] });
  const files = [added('a.ts', MAX_COMPARED_LINES - 10), added('b.ts', 11), added('c.ts', 10)];
  const notices = [];
  const context: any = { severity: 'concern', notice: (text) => notices.push(text) };
  expect(withinLimit(files, context).map(({ path }) => path)).toEqual(['a.ts', 'c.ts']);
  expect(notices).toEqual([expect.stringContaining('not looked for in b.ts')]);
  expect(() => withinLimit(files, { ...context, severity: 'blocker' })).toThrow('Split the change');
});
