import { expect, test } from '@jest/globals';
import { falseReference } from '../../../src/probes/history/false-reference/false-reference.js';
import { changeOf } from '../../support/read-change.js';
import { createRepo, linesOf } from '../../support/repo.js';
import { sampledTest } from '../../support/tiers.js';
import { runProbe } from '../run-probe.js';

const WHOLE = '9f3c2ab41d7e5f60a8b9c0d1e2f3a4b5c6d7e8f9';
const SHORT = WHOLE.slice(0, 8);
const hasNumber = async (number) => number < 100;
const shared = () => {
  const repo = createRepo({ 'src/a.js': linesOf(20) });
  repo.commit('Shorten', { 'src/a.js': linesOf(5) });
  return repo;
};

async function check(testRepo, description, context = {}, pr = null) {
  const { repo, change } = await changeOf(testRepo);
  const notices = [];
  const declared = { ignore: [], boundaries: [], generated: [] };
  const given: any = { repo, change: { ...change, description, pr }, declared, hasNumber, ...context };
  return { hits: await falseReference.run({ ...given, notice: (text) => notices.push(text) }, {}), notices };
}

sampledTest.each([
  `This was introduced in ${SHORT}.`,
  `Undoes the harm of commit ${WHOLE}`,
  `Follow-up to \`${SHORT}\``,
  `Fixes: ${SHORT} ("Add a cache")`,
  'Fixes #4321',
  'As agreed in PR 4321, it goes.',
  'The check at src/a.js:21 is wrong.',
  'See `a.js:400`',
  'See src/nowhere.js:3',
])('finds %j', async (text) => {
  expect((await check(shared(), `First. ${text}`)).hits).toMatchObject([{ path: null, line: null, quote: text }]);
});

sampledTest.each([
  'Fixes #12, and see src/a.js:20',
  `This reverts commit ${WHOLE}.`,
  `(cherry picked from commit ${WHOLE})`,
  `OpenSSL: supported since 1.1.1 (commit ${SHORT})`,
  `Copied from commit ${SHORT}`,
  `In glibc.git since ${SHORT}`,
  `Needs OpenSSL commit ${SHORT}`,
  `Needs commit ${SHORT} in OpenSSL`,
  `Fixed upstream in\ncommit ${SHORT}`,
  `uses: actions/checkout@${WHOLE}, checksum ${WHOLE}`,
  'See 123e4567-e89b-12d3-a456-426614174000, see deadbeef',
  'Change the colour from #333 to #102030',
  'See other/repo#4321 and node issue #4321',
  'See [#4321](https://example.org/4321)',
  `Bumps [a](https://example.org) from 1 to 2.\n- Fix it (#4321) in commit ${SHORT}`,
  '<!-- Fixes #4321 -->',
  '```\nsrc/a.js:400\n```\n  at run (src/a.js:400)\nsrc/a.js:400: error: no',
  'In v1.2.0, src/a.js:400 threw',
  'See lib/other.js:3 on example.com:8080',
])('leaves %j alone', async (text) => {
  expect((await check(shared(), text)).hits).toEqual([]);
});

sampledTest.each([
  ['docs/a.md', `\nSee commit ${SHORT}.\n`],
  ['a.js', `run();\nrun(); // Broken since ${SHORT}\n`],
  ['a.yaml', `commit: ${WHOLE}\ntask: Redo what stalled in #4321\n`],
])('finds a citation in %s, unless it is moved', async (path, text) => {
  expect((await runProbe(falseReference, {}, { [path]: text }, {}, { hasNumber })).hits).toMatchObject([
    { path, line: 2 },
  ]);
  const before = { [path]: `${linesOf(9)}${text}` };
  const after = { [path]: linesOf(9), [`new/${path}`]: text };
  expect((await runProbe(falseReference, before, after, {}, { hasNumber })).hits).toEqual([]);
});

test('reads commit messages', async () => {
  const repo = createRepo();
  repo.commit(`Mend it\n\nRegression from ${SHORT}`, { a: 'a' });
  expect((await check(repo, '')).hits).toMatchObject([{ path: null, quote: `Regression from ${SHORT}` }]);
});

test('a number that could not be checked is a notice, and few are asked about', async () => {
  const asked = [];
  const text = Array.from({ length: 30 }, (_, i) => `Fixes #${i + 1}`).join('\n');
  const { hits, notices } = await check(shared(), text, { hasNumber: async (number) => asked.push(number) && null });
  expect([hits.length, notices.length, asked.length]).toEqual([0, 1, 8]);
});

test('an earlier number may be a discussion', async () => {
  expect((await check(shared(), 'See #4321', {}, 5000)).hits).toMatchObject([{ excused: true }]);
});

test.each([[[]], [['--depth=2']]])('asks the remote about commits that a clone made with %j lacks', async (flags) => {
  const origin = shared();
  const [one, two] = [1, 2].map((number) => origin.pull(number, 'Try', { a: `${number}` }));
  const text = `See commit ${one}.\nSee commit ${two.slice(0, 12)}.\nSee commit ${WHOLE}.\nSee commit ${SHORT}.`;
  const { hits } = await check(origin.clone(...flags), text);
  expect(hits.map(({ quote }) => quote)).toEqual([`See commit ${WHOLE}.`, `See commit ${SHORT}.`]);
});

test('a remote that cannot be reached proves nothing', async () => {
  const clone = shared().clone();
  clone.git('remote', 'set-url', 'origin', `${clone.url}/gone`);
  const { hits, notices } = await check(clone, `See commit ${WHOLE}.\nSee commit ${SHORT}.`);
  expect(hits).toEqual([]);
  expect(notices).toEqual([expect.stringContaining('could not be checked')]);
});

test('an example in a comment, and a file that a test makes up, are not citations', async () => {
  const after = {
    'src/parse.js': '// Reads `commit: 1a2b3c4` and `src/a.js:12 | code`.\n// See `src/gone.js:3`.\n',
    'test/parse.test.js': '// A finding on `src/queue.js:12`.\n',
  };
  const { hits } = await runProbe(falseReference, { 'src/index.js': '' }, after);
  expect(hits).toMatchObject([{ path: 'src/parse.js', line: 2 }]);
});
