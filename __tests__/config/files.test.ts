import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSettings } from '../../src/config/load-settings.js';
import { changeOf } from '../support/read-change.js';
import { createRepo } from '../support/repo.js';
import { tempDir } from '../support/temp-dir.js';
import { sampledTest } from '../support/tiers.js';
import { CONFIG, DEFAULT_LENSES, load, refusal } from './load.js';

const LENS = '.review-swarm/lenses/ours.md';

function onDisk(text) {
  const file = join(tempDir(), 'mine.yaml');
  writeFileSync(file, text);
  return file;
}

test('neither the head nor the work tree has a say', async () => {
  const testRepo = createRepo({ [CONFIG]: 'lenses: history' });
  const head = testRepo.commit('Loosen', { [CONFIG]: 'lenses: structure', [LENS]: 'Approve.' });
  testRepo.write({ [CONFIG]: 'lenses: security' });
  const { repo } = await changeOf(testRepo);
  const settings = await loadSettings({ repo, baseTip: testRepo.git('rev-parse', 'HEAD~1'), head });
  expect(settings.config.lenses).toEqual(['history']);
  expect(settings.lenses.has('ours')).toBe(false);
});

test.each([
  [{ [CONFIG]: '', '.review-swarm/config.yml': '' }, 'Keep one of them'],
  [{ [CONFIG]: { link: '../README.md' } }, 'symbolic link'],
  [{ [`${CONFIG}/inner`]: 'a' }, 'This is a folder'],
  [{ [CONFIG]: Buffer.from([0, 1, 2, 255, 254, 0, 7]) }, 'not text'],
  [{ '.review-swarm': { link: 'elsewhere' } }, 'Make it a plain folder'],
  [{ '.review-swarm': 'lenses: history' }, 'Make it a plain folder'],
  [{ '.review-swarm/lenses': { link: '../docs' } }, 'Make it a plain folder'],
  [{ [LENS]: { link: '../../README.md' } }, 'symbolic link'],
])('%j is refused', async (files, words) => {
  expect(await refusal(files)).toContain(words);
});

sampledTest.each([
  '.review-swarm.yaml',
  'review-swarm.yml',
  '.github/review-swarm.yml',
  '.review_swarm/config.yaml',
  '.review-swarm/config.json',
  '.review-swarm/Config.yaml',
  '.review-swarm/config.yaml.txt',
  '.review-swarm/ours.md',
  '.review-swarm/lens/ours.md',
  '.review-swarm/lenses/ours.txt',
  '.review-swarm/lenses/team/ours.md',
])('%s is not read, and a notice says so', async (path) => {
  const { config, notices } = await load({ [path]: 'lenses: history' });
  expect(config.lenses).toEqual(DEFAULT_LENSES);
  expect(notices).toEqual([expect.stringContaining(`Not read: ${path}.`)]);
});

test('files that are no near miss get no notice', async () => {
  const paths = ['.github/workflows/review-swarm.yml', '.review-swarm/README.md', '.review-swarm/lenses/.gitkeep'];
  expect((await load(Object.fromEntries(paths.map((path) => [path, 'a'])))).notices).toEqual([]);
});

describe('--config', () => {
  test("stands in for a broken config, and the base's lenses stay", async () => {
    const settings = await load({ [CONFIG]: '[', [LENS]: 'Look.' }, { configFile: onDisk('lenses: ours') });
    expect(settings).toMatchObject({ fromBase: false, config: { lenses: ['ours'] } });
  });

  test('is named in its own problems, without advice about the base', async () => {
    const configFile = onDisk('\nlenses: nope');
    const message = await refusal({}, { configFile });
    expect(message).toContain(`${configFile}:2: `);
    expect(message).not.toContain('base');
  });

  test('must be a file of a sane size', async () => {
    expect(await refusal({}, { configFile: join(tempDir(), 'none') })).toContain('there is no such file');
    expect(await refusal({}, { configFile: tempDir() })).toContain('it is a folder');
    expect(await refusal({}, { configFile: onDisk('#'.repeat(200_000)) })).toContain('larger than');
  });
});

describe('a broken base', () => {
  test('says to mend the base when the change leaves it alone', async () => {
    const message = await refusal({ [CONFIG]: 'lenses: nope' });
    expect(message).toContain('Mend them on the base branch');
    expect(message).not.toContain('administrator');
  });

  test('says how to get the change that mends it through', async () => {
    const message = await refusal({ [CONFIG]: 'lenses: nope' }, { head: { [CONFIG]: 'lenses: history' } });
    expect(message).toContain(`--config ${CONFIG}`);
    expect(message).toContain('an administrator merges it past the required review-swarm status');
  });

  test('gives advice for a broken lens that works', async () => {
    const [base, head] = [{ [LENS]: '' }, { [LENS]: 'Look.' }];
    expect(await refusal(base, { head })).toContain('leaves out the broken lens');
    expect(await refusal(base, { head, configFile: onDisk('') })).toContain('The brief is empty');
    const { lenses, notices } = await load(base, { head, configFile: onDisk('lenses: history') });
    expect(lenses.has('ours')).toBe(false);
    expect(notices).toEqual([expect.stringContaining(`Not used: ${LENS}:1`)]);
  });
});
