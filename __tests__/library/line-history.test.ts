import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { lineHistory } from '../../src/library/index.js';
import { MAX_LINE_COMMITS } from '../../src/probes/history/line-history/read-line-history.js';
import { skipWaits } from '../support/clock.js';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { createRepo, linesOf } from '../support/repo.js';
import { CACHED, PLAIN, revertedCache } from '../support/reverted-cache.js';
import { FAKE_TOKEN } from '../support/review.js';
import { cleanEnv } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';

skipWaits();

const ask = (repo, path, start?, end?, env = {}) =>
  lineHistory({ cwd: repo.dir, path, start, end, env: cleanEnv(env), signal: new AbortController().signal });
const shas = (commits) => commits.map(({ sha }) => sha);
const { repo, fix, original, revert } = revertedCache();

test('lines that uncommitted edits have shifted show their fix, and the revert that blame cannot see', async () => {
  repo.write({ 'load.js': linesOf(30, 'fresh') + PLAIN });
  const { commits, lines } = await ask(repo, join(repo.dir, 'load.js'), 51, 55);
  expect(lines).toEqual([51, 55]);
  expect(commits).toMatchObject([
    { sha: revert, kind: 'revert', reason: 'Stale rows were served.', isBack: 'no', undid: [{ sha: original }] },
    { sha: original, revertedBy: revert },
    { sha: fix, kind: 'fix', reason: 'The driver hangs.', wrote: [[52, 52]] },
    { subject: 'Start' },
  ]);
  expect(commits[0].removed).toContain('  memoryCache.set(key, structuredClone(row));');
  const fresh = await ask(repo, 'load.js', 2, 3);
  expect([fresh.commits, shas(fresh.otherReverts)]).toEqual([[], [revert]]);
});

test('new lines that repeat a revert are known for it, wherever in the file they are', async () => {
  repo.write({
    'load.js': `${PLAIN}${CACHED.split('\n')
      .filter((line) => /cache/i.test(line))
      .join('\n')}\n`,
  });
  expect((await ask(repo, 'load.js', 46, 999)).commits).toMatchObject([{ sha: revert, isBack: 'uncommitted' }]);
});

slowTest('renames are followed, committed or not, whatever the name', async () => {
  const { repo: moved, revert: its } = revertedCache();
  moved.commit('Move', { 'load.js': null, 'a "b": é.js': PLAIN });
  moved.write({ 'a "b": é.js': null, 'c.js': PLAIN });
  const [first] = (await ask(moved, 'c.js', 23)).commits;
  expect(first).toMatchObject({
    sha: its,
    isBack: 'no',
    removed: expect.arrayContaining([expect.stringContaining('memoryCache')]),
  });
});

test('a file that a revert deleted has a history, in which secrets are masked', async () => {
  const gone = createRepo();
  const added = gone.commit(`Add ${FAKE_TOKEN}`, { '.env': 'DATABASE=plainwordsnobodyguesses\n' });
  gone.commit(`Revert "Add"\n\nThis reverts commit ${added}.\n\nIt held ${FAKE_TOKEN}.`, { '.env': null });
  const history = await ask(gone, '.env');
  expect(history).toMatchObject({
    lines: null,
    commits: [{ kind: 'revert', removed: [expect.stringContaining('DATABASE=')] }],
  });
  expect(JSON.stringify(history)).not.toMatch(new RegExp(`${FAKE_TOKEN}|plainwords`));
});

slowTest('of many commits, an old revert is kept, and the rest are counted', async () => {
  const { repo: busy, revert: its } = revertedCache();
  for (let i = 0; i < MAX_LINE_COMMITS; i++)
    busy.commit(`Tune ${i}`, { 'load.js': PLAIN.replace('find(key)', `find(key, ${i})`) });
  const { commits, notices } = await ask(busy, 'load.js', 21, 25);
  expect(commits).toHaveLength(MAX_LINE_COMMITS);
  expect(shas(commits)).toContain(its);
  expect(notices).toEqual([expect.stringContaining('4 more commits')]);
});

slowTest.each([['--depth=1'], ['--filter=blob:none'], ['--bare']])(
  'a clone made with %s gives the same commits',
  async (flag) => {
    expect(shas((await ask(repo.clone(flag), 'load.js', 21, 25)).commits).slice(0, 3)).toEqual([revert, original, fix]);
  },
);

test('a revert that gives no reason has the words of its pull request, or a notice', async () => {
  const { repo: silent } = revertedCache({ subject: 'Revert "Cache rows" (#7)', reason: '' });
  silent.pull(7, 'Revert', {});
  silent.git('remote', 'add', 'origin', 'https://github.com/acme/shop.git');
  const github = await startGitHub({ repo: silent });
  github.addPull(7, { body: 'Reverts acme/shop#6\r\n<!-- Say why -->\r\nIt serves stale rows.' });
  github.addComment(7, 'carol', `Seen with ${FAKE_TOKEN}`);
  const env = { ...github.env, GITHUB_TOKEN: TOKENS.user };
  const { discussion } = (await ask(silent, 'load.js', 23, 23, env)).commits[0];
  expect(discussion).toMatch(/^bob: It serves stale rows\. \| carol: Seen with (?!ghp_)/);
  github.fault('GET /issues/7', 'hour-limit');
  const { commits, notices } = await ask(silent, 'load.js', 23, 23, env);
  expect([commits[0].pr, notices]).toEqual([7, [expect.stringMatching(/not read.*rate limit/)]]);
});

const odd = createRepo({ 'src/a.js': 'a();\n', 'logo.png': Buffer.alloc(64), '.gitignore': '.env\n' }).write({
  '.env': 'A=1\n',
});
test.each([
  ['../other.js', 1, 1, 'not a file of the repository'],
  ['src', 1, 1, 'is a folder'],
  ['logo.png', 1, 1, 'is binary'],
  ['.env', 1, 1, 'does not ignore it'],
  ['src/a.js', 2, 2, 'has 1 line, so there is no line 2'],
  ['src/a.js', 3, 1, 'before they start'],
])('%s from %d to %d is refused', async (path, start, end, message) => {
  await expect(ask(odd, path, start, end)).rejects.toThrow(message);
});
