import { describe, expect, test } from '@jest/globals';
import { createRepo } from '../support/repo.js';
import { sampledTest, slowTest } from '../support/tiers.js';
import { fingerprint, pathsOf, pullRef } from './inspect.js';

/** Pull request 7 has two commits on `base`, which has moved on since. The origin is left on `base`. */
function withPull(base = 'main') {
  const origin = createRepo();
  if (base !== 'main') origin.branch(base).commit('Release work', { 'release.ts': 'r\n' });
  const first = origin.pull(7, 'First', { 'a.ts': 'a\n' });
  const head = origin.pull(7, 'Second', { 'b.ts': 'b\n' }, first);
  const baseTip = origin.commit('Meanwhile', { 'other.ts': 'o\n' });
  return { origin, first, head, baseTip };
}

const OUTCOMES = {
  open: () => {},
  'open with a trial merge': ({ origin, head, baseTip }) => {
    const merge = origin.git('commit-tree', '-p', baseTip, '-p', head, '-m', 'Trial', `${head}^{tree}`);
    origin.git('update-ref', 'refs/pull/7/merge', merge);
  },
  'open beside its own branch': ({ origin, head }) => origin.git('branch', 'own', head),
  merged: ({ origin, head }) => origin.git('merge', '--no-ff', '-m', 'Merge pull request #7 from a/b', head),
  'merged by hand': ({ origin, head }) => origin.git('merge', '--no-ff', '-m', 'Merge', head),
  squashed: ({ origin }) => origin.commit('Add a and b (#7)', { 'a.ts': 'a\n', 'b.ts': 'b\n' }),
  rebased: ({ origin, first, head }) => origin.git('cherry-pick', first, head),
};

describe.each(['main', 'v2'])('a pull request against %s', (base) => {
  sampledTest.each(Object.keys(OUTCOMES))('that is %s is compared with the base it had', async (outcome) => {
    const pull = withPull(base);
    const { origin, head, baseTip } = pull;
    OUTCOMES[outcome](pull);
    if (!outcome.startsWith('open')) origin.commit('Afterwards', { 'after.ts': 'x\n' });
    origin.git('checkout', 'main');
    const read = await pullRef(origin.clone(), 7);
    expect(pathsOf(read)).toEqual(['a.ts', 'b.ts']);
    expect(read.change).toMatchObject({ pr: 7, head, baseTip, commits: [{ subject: 'First' }, { subject: 'Second' }] });
  });
});

slowTest('one that was merged into a release branch, and that branch into main, keeps its own commits', async () => {
  const pull = withPull('v2');
  OUTCOMES.merged(pull);
  pull.origin.git('checkout', 'main');
  pull.origin.git('merge', '--no-ff', '-m', 'Merge v2', 'v2');
  pull.origin.git('branch', '-D', 'v2');
  expect((await pullRef(pull.origin, 7)).change).toMatchObject({ baseTip: pull.baseTip, commits: { length: 2 } });
});

slowTest('the trial merge of an earlier head finds a base branch that is gone', async () => {
  const pull = withPull('v2');
  OUTCOMES['open with a trial merge']({ ...pull, head: pull.first });
  pull.origin.git('checkout', 'main');
  pull.origin.git('branch', '-D', 'v2');
  expect(pathsOf(await pullRef(pull.origin, 7))).toEqual(['a.ts', 'b.ts']);
});

slowTest('a long one is reviewed whole, though another branch builds on it', async () => {
  const origin = createRepo().branch('stacked');
  for (let i = 0; i < 51; i++) origin.git('commit', '--allow-empty', '-m', `Step ${i}`);
  origin.git('update-ref', 'refs/pull/7/head', 'HEAD');
  origin.commit('Afterwards');
  origin.git('checkout', 'main');
  const { change, notices } = await pullRef(origin, 7);
  expect(change.commits).toHaveLength(51);
  expect(notices.at(-1)).toContain('51 commits to review; pass --base');
});

slowTest('a guessed branch is named, and --base wins', async () => {
  const { origin } = withPull('v2');
  origin.git('checkout', 'main');
  expect((await pullRef(origin, 7)).notices.at(-1)).toMatch(/nearest is v2, which leaves 2 commits/);
  expect(pathsOf(await pullRef(origin, 7, { base: 'main' }))).toEqual(['a.ts', 'b.ts', 'release.ts']);
});

slowTest('with a trial merge, another branch cannot shorten the review', async () => {
  const pull = withPull();
  OUTCOMES['open with a trial merge'](pull);
  pull.origin.branch('decoy', pull.first).commit('Landed (#7)');
  pull.origin.git('checkout', 'main');
  expect(pathsOf(await pullRef(pull.origin, 7))).toEqual(['a.ts', 'b.ts']);
});

slowTest('after a fast-forward, it says that only the last commit is known', async () => {
  const { origin, head } = withPull();
  origin.git('reset', '--hard', head);
  const read = await pullRef(origin, 7);
  expect(pathsOf(read)).toEqual(['b.ts']);
  expect(read.notices.at(-1)).toContain('Only its last commit');
});

sampledTest.each([[[]], [['--depth=1']], [['--mirror']], [['--filter=blob:none']], [['--filter=tree:0']]])(
  "a fork's pull request is read by its ref from a clone made with %j, which stays as it was",
  async (flags) => {
    const { origin, head } = withPull();
    const clone = origin.clone(...flags);
    origin.pull(7, 'Pushed after the clone', { 'c.ts': 'c\n' }, head);
    const before = fingerprint(clone);
    const { change, notices } = await pullRef(clone, 7);
    expect(change.files.map((file) => file.after)).toEqual([['a'], ['b'], ['c']]);
    expect(notices).toEqual([expect.stringContaining('was not read')]);
    expect(fingerprint(clone)).toEqual(before);
  },
);

slowTest('a mirror whose remote is out of reach uses its own refs, and says so', async () => {
  const mirror = withPull().origin.clone('--mirror');
  mirror.git('remote', 'set-url', 'origin', `${mirror.url}/absent`);
  const read = await pullRef(mirror, 7);
  expect(pathsOf(read)).toEqual(['a.ts', 'b.ts']);
  expect(read.notices.at(-1)).toContain('could not be reached');
  await expect(pullRef(mirror, 8)).rejects.toThrow('Could not fetch the change');
});

test('a missing pull request names where it was looked for', async () => {
  const { origin } = withPull();
  const failure = pullRef(origin.clone(), 70);
  await expect(failure).rejects.toThrow(`no pull request #70 (refs/pull/70/head) in ${origin.url}`);
  await expect(failure).rejects.toThrow(/--repo OWNER\/NAME.*--base REF/);
});
