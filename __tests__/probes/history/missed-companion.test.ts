import { expect, test } from '@jest/globals';
import { missedCompanion } from '../../../src/probes/history/missed-companion.js';
import { createRepo } from '../../support/repo.js';
import { sampledTest, slowTest } from '../../support/tiers.js';
import { probeHistory } from './probe-history.js';

const hitsOf = async (repo, options?) => (await probeHistory(missedCompanion, repo, options)).hits;
const LAST = 'field(9);\n';

function paired({ path = 'schema.ts', companion = 'schema.md', subject = (i) => `Add field ${i}` } = {}) {
  const repo = createRepo();
  for (let i = 0; i < 10; i++) repo.commit(subject(i), { [path]: `field(${i});\n`, [companion]: `${i}\n` });
  return repo;
}

test('names the file that did not change, with the evidence, at the thresholds that are set', async () => {
  const repo = paired();
  repo.commit('Change', { 'schema.ts': `${LAST}more();\n` });
  expect(await hitsOf(repo)).toMatchObject([
    {
      title: 'schema.md nearly always changes with this file, and did not',
      body: expect.stringContaining('10 of the last 10 changes to `schema.ts`'),
      path: 'schema.ts',
      line: 2,
      excused: false,
    },
  ]);
  expect(await hitsOf(repo, { options: { support: 11 } })).toEqual([]);
  expect(await hitsOf(repo, { declared: { generated: [{ path: 'schema.md', from: ['*.ts'] }] } })).toEqual([]);
});

sampledTest.each([
  ['changes both', { 'schema.ts': 'more();\n', 'schema.md': 'more\n' }],
  ['adds a comment', { 'schema.ts': `// Why.\n${LAST}` }],
  ['sets the version', { 'schema.ts': `${LAST}version = '1.2.0';\n` }],
  ['deletes the companion', { 'schema.ts': 'more();\n', 'schema.md': null }],
])('a change that %s owes nothing', async (_, files) => {
  const repo = paired();
  repo.commit('Change', files);
  expect(await hitsOf(repo)).toEqual([]);
});

slowTest('a companion that is gone, or that often changes alone, is not missed', async () => {
  const repo = paired();
  repo.commit('Drop the page', { 'schema.md': null });
  repo.commit('Change', { 'schema.ts': 'more();\n' });
  expect(await hitsOf(repo)).toEqual([]);
  const other = paired();
  for (const text of ['a\n', 'b\n', 'c\n']) other.commit('Reword', { 'schema.md': text });
  expect(await hitsOf(other)).toEqual([]);
});

slowTest.each(['Release 1.2.0', 'chore(deps): update all'])('commits like %j make no companions', async (subject) => {
  const repo = paired({ subject: () => subject });
  repo.commit('Change', { 'schema.ts': 'more();\n' });
  expect(await hitsOf(repo)).toEqual([]);
});

slowTest('a lock file is owed only for a dependency', async () => {
  const repo = paired({ path: 'package.json', companion: 'package-lock.json' });
  repo.commit('Add a script', { 'package.json': `${LAST}"lint": "eslint"\n` });
  expect(await hitsOf(repo)).toEqual([]);
  repo.commit('Add a package', { 'package.json': `${LAST}"lint": "eslint"\n"yaml": "^2.1.0"\n` });
  expect(await hitsOf(repo)).toHaveLength(1);
});

slowTest('files that change in different commits of one merged branch are companions', async () => {
  const repo = createRepo();
  for (let i = 0; i < 10; i++) {
    repo.branch(`topic${i}`).commit('Code', { 'schema.ts': `field(${i});\n` });
    repo.commit('Page', { 'schema.md': `${i}\n` });
    repo.git('checkout', '--quiet', 'main');
    repo.git('merge', '--no-ff', '--no-edit', `topic${i}`);
  }
  repo.commit('Change', { 'schema.ts': 'more();\n' });
  expect(await hitsOf(repo)).toHaveLength(1);
});

test('a page that is improved without its code is a note', async () => {
  const repo = paired();
  repo.commit('Reword', { 'schema.md': 'Better words.\n' });
  expect(await hitsOf(repo)).toMatchObject([{ path: 'schema.md', excused: true }]);
});

test('one list of versions that moves without another is a note', async () => {
  const repo = paired({ path: 'requirements/docs.txt', companion: 'requirements/dev.txt' });
  repo.commit('Change', { 'requirements/docs.txt': `${LAST}# via docs.in\nsphinx==7.0.1\n` });
  expect(await hitsOf(repo)).toMatchObject([{ excused: true }]);
});

test('a test is only a note when nothing but imports changed', async () => {
  const repo = paired({ companion: 'schema.test.ts' });
  repo.commit('Change', { 'schema.ts': `import './a.js';\n${LAST}` });
  expect(await hitsOf(repo)).toMatchObject([{ excused: true }]);
});
