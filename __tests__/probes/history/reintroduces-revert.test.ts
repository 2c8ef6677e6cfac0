import { describe, expect, test } from '@jest/globals';
import { createRepo, linesOf } from '../../support/repo.js';
import { sampledTest, slowTest } from '../../support/tiers.js';
import { PLAIN, RETRY, probe, revertsFound, withRevert } from './scenario.js';

const QUEUE = 'src/queue.ts';
const againstMain = { target: { kind: 'local', base: 'main', head: 'HEAD' } };

describe('a change that brings back reverted lines', () => {
  test('is told the revert, its reason, the original and the cure', async () => {
    const { repo, original, revert } = withRevert();
    repo.commit('Make delivery sturdier', { [QUEUE]: PLAIN + RETRY });
    const { hits, notices } = await probe(repo);
    expect(hits).toMatchObject([{ path: QUEUE, line: 13, commits: [revert, original], excused: false }]);
    expect(hits[0].title).toContain('Retry failed jobs');
    expect(hits[0].body).toContain('6 of the 6 distinctive lines');
    expect(hits[0].body).toContain('\n> Each job was sent twice.\n');
    expect(hits[0].body).toContain(`It undid ${original.slice(0, 8)}`);
    expect(hits[0].body).toContain(`Re-lands what ${revert.slice(0, 8)} reverted`);
    expect(notices).toEqual([]);
  });

  sampledTest.each([
    ['reformatted', { [QUEUE]: PLAIN + RETRY.replaceAll(';', '').replaceAll(' = ', '=') }],
    ['half rewritten', { [QUEUE]: PLAIN + linesOf(3, 'retriedDelivery') + linesOf(3, 'somethingElse') }],
    ['buried in other work', { [QUEUE]: PLAIN + linesOf(300, 'unrelatedWork') + RETRY }],
    ['in a file that it renames', { [QUEUE]: null, 'lib/jobs.ts': PLAIN + RETRY }],
  ])('is found when they are %s', async (_, files) => {
    const { repo, revert } = withRevert();
    repo.commit('Change', files);
    expect(await revertsFound(repo)).toEqual([revert]);
  });

  sampledTest.each(['lib/queue.ts', 'src/queue.js', 'src/jobs.ts', 'lib/jobs.ts'])(
    'is found after the file became %s',
    async (path) => {
      const { repo, revert } = withRevert();
      repo.commit('Move', { [QUEUE]: null, [path]: PLAIN });
      repo.commit('Change', { [path]: PLAIN + RETRY });
      expect(await revertsFound(repo)).toEqual([revert]);
    },
  );

  test('gets one hit over several files, on code rather than a comment, an import or a test', async () => {
    const aside =
      "// Sends each job again when the broker does not answer\nimport { retry } from './retry-policy.js';\n";
    const files = { 'a.test.ts': linesOf(4, 'expectedDeliveryCount'), 'src/é\t*.ts': aside + RETRY };
    const repo = createRepo();
    repo.commit('Retry', files);
    repo.git('revert', '--no-edit', 'HEAD');
    repo.commit('Change', files);
    const { hits } = await probe(repo);
    expect(hits).toMatchObject([{ path: 'src/é\t*.ts', line: 3 }]);
    expect(hits[0].body).toContain('gives no reason');
  });

  test("does not block for a test's snapshot alone", async () => {
    const repo = createRepo();
    repo.commit('Retry', { 'tests/snapshots/queue.ts': RETRY });
    repo.git('revert', '--no-edit', 'HEAD');
    repo.commit('Change', { 'tests/snapshots/queue.ts': RETRY });
    expect((await probe(repo)).hits).toMatchObject([{ excused: true }]);
  });

  test('gets a hit for each revert', async () => {
    const { repo, revert } = withRevert();
    repo.commit('Cache', { 'cache.ts': linesOf(5, 'cachedAnswer') });
    repo.git('revert', '--no-edit', 'HEAD');
    const second = repo.git('rev-parse', 'HEAD');
    repo.commit('Change', { [QUEUE]: PLAIN + RETRY, 'cache.ts': linesOf(5, 'cachedAnswer') });
    expect(await revertsFound(repo)).toEqual([second, revert]);
  });

  test('is found when a merge was reverted', async () => {
    const repo = createRepo({ [QUEUE]: PLAIN });
    repo.branch('retry').commit('Retry', { [QUEUE]: PLAIN + RETRY });
    repo.git('checkout', 'main');
    repo.git('merge', '--no-ff', '--no-edit', 'retry');
    repo.git('revert', '--no-edit', '--mainline=1', 'HEAD');
    const [revert, merge] = repo.git('rev-parse', 'HEAD', 'HEAD~1').split('\n');
    repo.commit('Change', { [QUEUE]: PLAIN + RETRY });
    expect((await probe(repo)).hits).toMatchObject([{ commits: [revert, merge] }]);
  });

  slowTest('is found when the revert names no commit, or one that is gone', async () => {
    for (const message of [
      'fix: revert the retries (#42)',
      `Revert "Retry"\n\nThis reverts commit ${'a1'.repeat(20)}.`,
    ]) {
      const { repo, revert } = withRevert({ message: () => message });
      repo.commit('Change', { [QUEUE]: PLAIN + RETRY });
      expect((await probe(repo)).hits).toMatchObject([{ commits: [revert] }]);
    }
  });

  test('is found on a branch that is older than the revert', async () => {
    const { repo, revert } = withRevert();
    repo.branch('old', 'HEAD~2').commit('Change', { [QUEUE]: PLAIN + RETRY });
    expect(await revertsFound(repo, againstMain)).toEqual([revert]);
  });
});

describe('nothing is reported for', () => {
  test('a branch that merely still holds the lines', async () => {
    const { repo } = withRevert();
    repo.branch('old', 'HEAD~1').commit('Change', { [QUEUE]: `${RETRY}${PLAIN}export const more = another(1);\n` });
    expect(await revertsFound(repo, againstMain)).toEqual([]);
  });

  test('a revert that is later than the base, even once it has been indexed', async () => {
    const { repo, original, revert } = withRevert();
    repo.commit('Change', { [QUEUE]: PLAIN + RETRY });
    expect(await revertsFound(repo)).toEqual([revert]);
    expect(await revertsFound(repo, { target: { kind: 'local', base: `${original}~1`, head: original } })).toEqual([]);
  });

  test('lines that are moved in from another file', async () => {
    const { repo } = withRevert();
    repo.commit('Retry elsewhere', { 'src/worker.ts': linesOf(30, 'worker') + RETRY });
    repo.commit('Move', { 'src/worker.ts': linesOf(30, 'worker'), [QUEUE]: PLAIN + RETRY });
    expect(await revertsFound(repo)).toEqual([]);
  });

  test('the same lines in another file, even one that has the name of a file that is gone', async () => {
    const { repo } = withRevert();
    repo.commit('Replace', { [QUEUE]: null, 'lib/queue.ts': linesOf(12, 'other') });
    repo.commit('Change', { 'lib/queue.ts': linesOf(12, 'other') + RETRY, 'src/new.ts': RETRY });
    expect(await revertsFound(repo)).toEqual([]);
  });

  test('a second copy of what has been re-landed', async () => {
    const { repo } = withRevert();
    repo.commit('Retry safely', { [QUEUE]: PLAIN + RETRY });
    repo.commit('Change', { [QUEUE]: RETRY + PLAIN + RETRY });
    expect(await revertsFound(repo)).toEqual([]);
  });

  test.each(['CHANGELOG.md', 'Cargo.lock', 'vendor/queue/queue.go'])('lines in %s', async (path) => {
    const { repo } = withRevert({ path });
    repo.commit('Change', { [path]: PLAIN + RETRY });
    expect(await revertsFound(repo)).toEqual([]);
  });

  test('a small part of a large revert', async () => {
    const { repo } = withRevert({ lines: linesOf(60, 'retriedDelivery') });
    repo.commit('Change', { [QUEUE]: PLAIN + linesOf(4, 'retriedDelivery') });
    expect(await revertsFound(repo)).toEqual([]);
  });
});

describe('reverts of reverts', () => {
  test('cancel the revert, and are no revert themselves', async () => {
    const old = linesOf(5, 'sentOnlyOnce');
    const { repo } = withRevert({ before: PLAIN + old });
    repo.git('revert', '--no-edit', 'HEAD');
    repo.commit('Tidy', { [QUEUE]: PLAIN });
    repo.commit('Change', { [QUEUE]: PLAIN + RETRY + old });
    expect(await revertsFound(repo)).toEqual([]);
  });

  slowTest.each(['Revert "Revert "Retry""', 'Retry again'])(
    'leave the latest revert standing, after %s',
    async (subject) => {
      const { repo } = withRevert();
      repo.commit(subject, { [QUEUE]: PLAIN + RETRY });
      repo.git('revert', '--no-edit', 'HEAD');
      const latest = repo.git('rev-parse', 'HEAD');
      repo.commit('Change', { [QUEUE]: PLAIN + RETRY });
      expect(await revertsFound(repo)).toEqual([latest]);
    },
  );
});

describe('a squashed branch that holds a revert', () => {
  const squashed = (sha) => `Rework the queue (#50)\n\n* Rework\n\n* Revert "Retry"\n\nThis reverts commit ${sha}.`;

  test('counts for the lines of the commit that it names, and no others', async () => {
    const repo = createRepo({ [QUEUE]: PLAIN });
    const original = repo.commit('Retry', { [QUEUE]: PLAIN + RETRY });
    const revert = repo.commit(squashed(original), { [QUEUE]: '' });
    repo.commit('Change', { [QUEUE]: PLAIN });
    expect(await revertsFound(repo)).toEqual([]);
    repo.commit('Change', { [QUEUE]: PLAIN + RETRY });
    expect(await revertsFound(repo)).toEqual([revert]);
  });

  test('does not count if what it undid was never merged', async () => {
    const { repo } = withRevert({ message: () => squashed('a1'.repeat(20)) });
    repo.commit('Change', { [QUEUE]: PLAIN + RETRY });
    expect(await revertsFound(repo)).toEqual([]);
  });
});

describe('a revert of one line', () => {
  sampledTest.each([
    ['a rare line', true, '', 'socket.setKeepAlive(true, KEEP_ALIVE_MS);\n'],
    ['a swapped setting', true, 'retries = 0\n', 'retries = 5\n'],
    ['an upgraded dependency', true, '"esbuild": "^0.19.3",\n', '"esbuild": "^0.20.1",\n'],
    ['a common line', false, '', 'return result;\n'],
    ['a line that the file has already', false, '', 'export const existingSetting3 = compute(3);\n'],
    ['an import', false, '', "import { readFileSync } from 'node:fs';\n"],
    ["the project's version", false, '"version": "1.4.0",\n', '"version": "1.5.0",\n'],
  ])('%s: fires is %s', async (_, fires, old, lines) => {
    const { repo, revert } = withRevert({ before: PLAIN + old, lines });
    repo.commit('Change', { [QUEUE]: PLAIN + lines });
    expect(await revertsFound(repo)).toEqual(fires ? [revert] : []);
  });
});

sampledTest.each([
  ['with no reason is a note', () => 'Revert the http-client dependency to ^2.2.3', true],
  ['with a reason blocks', () => 'Revert the http-client dependency to ^2.2.3\n\nIt drops the proxy settings.', false],
  ['with git revert blocks', (sha) => `Revert "Upgrade"\n\nThis reverts commit ${sha}.`, false],
])('raising a version that was put back %s', async (_, message, excused) => {
  const manifest = (version) => ({ 'package.json': `{\n  "@actions/http-client": "^${version}"\n}\n` });
  const repo = createRepo(manifest('2.2.3'));
  repo.commit(message(repo.commit('Upgrade', manifest('3.0.1'))), manifest('2.2.3'));
  repo.commit('Change', manifest('3.0.1'));
  expect((await probe(repo)).hits).toMatchObject([{ excused }]);
});

const KEEP_ALIVE = 'socket.setKeepAlive(true, KEEP_ALIVE_MS);\n';
test.each([
  ['alone is a concern', '', '', { excused: false, unsure: true }],
  ['among other work is a note', '', linesOf(6, 'otherWork'), { excused: true }],
  [
    'in place of the one that was put back blocks',
    'socket.setKeepAlive(false);\n',
    '',
    { excused: false, unsure: false },
  ],
])('one line that comes back %s', async (_, old, more, expected) => {
  const { repo } = withRevert({ before: PLAIN + old, lines: KEEP_ALIVE });
  repo.commit('Change', { [QUEUE]: PLAIN + KEEP_ALIVE + more });
  expect((await probe(repo)).hits).toMatchObject([expected]);
});

test.each([
  ['never reached the base branch are a note', false, true],
  ['were on the base branch block', true, false],
])('lines that a merged branch reverted, and that %s', async (_, hasLanded, excused) => {
  const repo = createRepo({ [QUEUE]: PLAIN });
  if (!hasLanded) repo.branch('topic');
  repo.commit('Retry', { [QUEUE]: PLAIN + RETRY });
  if (hasLanded) repo.branch('topic');
  repo.git('revert', '--no-edit', 'HEAD');
  repo.commit('Other', { 'other.ts': PLAIN });
  repo.git('checkout', 'main');
  repo.git('merge', '--no-ff', '--no-edit', 'topic');
  repo.commit('Change', { [QUEUE]: PLAIN + RETRY });
  expect((await probe(repo)).hits).toMatchObject([{ excused }]);
});
