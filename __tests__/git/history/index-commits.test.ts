import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { indexCommits } from '../../../src/git/history/index-commits.js';
import { changeOf } from '../../support/read-change.js';
import { createRepo } from '../../support/repo.js';

/** `ask` gives the subjects in the index at a tip, and those that had to be read for it. */
async function setUp() {
  const source = createRepo();
  const [one, , two] = ['Mark one', 'Other', 'MARK two'].map((subject) => source.commit(subject));
  const { repo } = await changeOf(source);
  async function ask(tip, version = 1) {
    const read = [];
    const describe = async (_, commits) => (read.push(...commits.map(({ subject }) => subject)), [...commits]);
    const entries = await indexCommits<any>(repo, { name: 'marks', version, words: ['mark'], describe }, tip);
    return { found: entries.map(({ subject }) => subject), read };
  }
  const folder = join(repo.dir, 'history', 'marks');
  return { source, one, two, ask, folder };
}

const BOTH = ['MARK two', 'Mark one'];

test('reads each commit once as the branch grows', async () => {
  const { one, two, ask } = await setUp();
  expect(await ask(one)).toEqual({ found: ['Mark one'], read: ['Mark one'] });
  expect(await ask(two)).toEqual({ found: BOTH, read: ['MARK two'] });
  expect(await ask(two)).toEqual({ found: BOTH, read: [] });
});

test('forgets later commits when the tip goes back', async () => {
  const { one, two, ask } = await setUp();
  await ask(two);
  expect(await ask(one)).toEqual({ found: ['Mark one'], read: [] });
});

test.each([
  ['is still there', false, ['Mark three']],
  ['has been pruned', true, ['Mark three', 'Mark one']],
])('follows a rewritten branch whose old tip %s', async (_, prune, read) => {
  const { source, one, two, ask } = await setUp();
  await ask(two);
  source.git('reset', '--hard', one);
  const three = source.commit('Mark three');
  if (prune) {
    source.git('reflog', 'expire', '--expire=now', '--all');
    source.git('gc', '--prune=now');
  }
  expect(await ask(three)).toEqual({ found: ['Mark three', 'Mark one'], read });
});

test('takes in old commits that a merge brings', async () => {
  const { source, one, ask } = await setUp();
  const side = source.pull(1, 'Mark aside', {}, one);
  await ask(source.commit('Other'));
  source.git('merge', '--message', 'Merge a mark', side);
  expect(await ask(source.git('rev-parse', 'HEAD'))).toEqual({ found: ['Mark aside', ...BOTH], read: ['Mark aside'] });
});

test.each([
  ['emptied', () => ''],
  ['cut short', (text) => text.slice(0, -20)],
  ['altered but still JSON', (text) => text.replaceAll('Mark one', 'Mark won')],
])('is rebuilt when its file is %s', async (_, damage) => {
  const { two, ask, folder } = await setUp();
  await ask(two);
  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(file, damage(readFileSync(file, 'utf8')));
  expect(await ask(two)).toEqual({ found: BOTH, read: BOTH });
  expect(await ask(two)).toEqual({ found: BOTH, read: [] });
});

test('is rebuilt for another version', async () => {
  const { two, ask } = await setUp();
  await ask(two);
  expect(await ask(two, 2)).toEqual({ found: BOTH, read: BOTH });
});

test('answers when it cannot be saved', async () => {
  const { two, ask, folder } = await setUp();
  await ask(two);
  rmSync(folder, { recursive: true });
  writeFileSync(folder, 'in the way');
  expect((await ask(two)).found).toEqual(BOTH);
});

test('gives reviews that run at once each the history of its own tip', async () => {
  const { one, two, ask, folder } = await setUp();
  for (let round = 0; round < 3; round++) {
    const answers = await Promise.all([one, two, one, two].map((tip) => ask(tip)));
    expect(answers.map(({ found }) => found)).toEqual([['Mark one'], BOTH, ['Mark one'], BOTH]);
  }
  expect(readdirSync(folder)).toHaveLength(1);
});
