import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { buildCacheDir, pruneBuildCache } from '../../../src/sandbox/prepare/build-cache.js';
import { preparation, startRun } from '../../drive/workspace/harness.js';
import { createRepo } from '../../support/repo.js';
import { slowTest } from '../../support/tiers.js';

const FILES = { '.gitignore': 'node_modules/\n', 'src/in': '1\n', other: 'a\n' };
const build = (fields = {}) =>
  preparation('build', { command: 'cp src/in "$BUILD_DIR/out"', inputs: ['src/**'], ...fields });

/** What a new run's first sandbox logs. */
async function eventsOf(repo, options) {
  const run = await startRun(repo, options);
  await run.open();
  return run.events();
}

test('two sandboxes that want a build at once get one, each as its own copy', async () => {
  const run = await startRun(createRepo(FILES), { prepare: [build()] });
  const boxes = await Promise.all([run.open(), run.open()]);
  expect(run.events()).toEqual(['build: run', 'build: cached']);
  for (const box of boxes) await box.sh('grep -x 1 "$BUILD_DIR/out"; echo poison > "$BUILD_DIR/out"');
  expect(await (await run.open()).sh('cat "$BUILD_DIR/out"')).toBe('1');
});

slowTest('the key is the inputs, their modes, the filled command, the variables and earlier preparations', async () => {
  const repo = createRepo(FILES);
  const prepare = [build({ command: 'echo {{word}} > "$BUILD_DIR/out"' })];
  const options = { prepare, values: { word: 'a' } };
  const last = async (changed = {}) => (await eventsOf(repo, { ...options, ...changed })).at(-1);
  expect(await last()).toBe('build: run');
  repo.commit('Elsewhere', { other: 'b' });
  expect(await last({ runId: 'run2' })).toBe('build: cached');
  expect(await last({ values: { word: 'b' } })).toBe('build: run');
  expect(await last({ variables: { CC: 'clang' } })).toBe('build: run');
  repo.commit('Mode', { 'src/in': { executable: '1\n' } });
  expect(await last()).toBe('build: run');

  const chained = { prepare: [preparation('first', { command: 'true', inputs: ['other'] }), ...prepare] };
  await last(chained);
  expect(await last(chained)).toBe('build: cached');
  repo.commit('Earlier input', { other: 'c' });
  expect(await last(chained)).toBe('build: run');
});

slowTest("a refresh fills no cache, and a build of a step's work serves only its run", async () => {
  const repo = createRepo(FILES);
  const run = await startRun(repo, { prepare: [build()] });
  const box = await run.open();
  await box.sh('echo 2 > src/in');
  await box.refresh();
  const commit = await box.snapshot('step');
  await run.open(commit);
  await run.open(commit);
  expect(run.events()).toEqual(['build: run', 'build: run', 'build: run', 'build: cached']);
  repo.git('merge', '--quiet', '--ff-only', commit);
  expect(await eventsOf(repo, { prepare: [build()], runId: 'run2' })).toEqual(['build: run']);
});

slowTest(
  'a hit brings the files that the command added to the workspace, and points paths at its own sandbox',
  async () => {
    const command = `mkdir -p node_modules/a "$BUILD_DIR/empty"; echo dep > node_modules/a/x; echo lock > new.lock
    printf '#!/bin/sh\\necho %s' "$BUILD_DIR/empty" > "$BUILD_DIR/where"; chmod +x "$BUILD_DIR/where"
    ln -s "$BUILD_DIR/where" node_modules/where`;
    const run = await startRun(createRepo(FILES), { prepare: [build({ command })] });
    await run.open();
    const box = await run.open();
    expect(run.events()).toEqual(['build: run', 'build: cached']);
    expect(await box.sh('cat node_modules/a/x new.lock; ls -d $(node_modules/where)')).toBe(
      `dep\nlock\n${box.buildDir}/empty`,
    );
    expect(await box.snapshot('step')).toBe(run.base);
  },
);

slowTest("a hit does not overwrite a step's file", async () => {
  const run = await startRun(createRepo(FILES), { prepare: [build({ command: 'test -e lock || echo new > lock' })] });
  await run.open();
  const bare = await run.open(run.base, { prepare: [] });
  await bare.sh('echo mine > lock');
  expect(await (await run.open(await bare.snapshot('step'))).sh('cat lock')).toBe('mine');
});

test.each([
  ['echo b >> other', 'other', 'grep b other'],
  ['git config my.key 1', '.git/config', 'git config my.key'],
])('`%s` edits the workspace, so it runs every time and says why', async (command, path, check) => {
  const run = await startRun(createRepo(FILES), { prepare: [build({ command })] });
  await run.open();
  await (await run.open()).sh(check);
  expect(run.events()).toEqual([
    'build: run',
    `build: not cached, because it changed ${path} in the workspace`,
    'build: run',
  ]);
});

slowTest('a failed build is not cached, and a damaged entry is built again', async () => {
  const repo = createRepo(FILES);
  const failing = await startRun(repo, { prepare: [build({ produces: ['missing'] })] });
  await expect(failing.open()).rejects.toThrow('did not produce');
  const run = await startRun(repo, { prepare: [build()] });
  await run.open();
  const dir = buildCacheDir(run.stateDir);
  rmSync(join(dir, readdirSync(dir)[0], '0'));
  await run.open();
  await run.open();
  expect(run.events()).toEqual(['build: run', 'build: run', 'build: cached']);
});

test('the cache is bounded in age and in size', async () => {
  const prepare = ['a', 'b', 'c'].map((name) => build({ name, command: `echo 123456789 > "$BUILD_DIR/${name}"` }));
  const run = await startRun(createRepo(FILES), { prepare });
  await run.open();
  const dir = buildCacheDir(run.stateDir);
  const [newest, older, oldest] = readdirSync(dir);
  const age = (name, days) => utimesSync(join(dir, name), 0, Date.now() / 1000 - days * 86400);
  age(older, 1);
  age(oldest, 15);
  await pruneBuildCache(dir, run.env);
  expect(readdirSync(dir)).toEqual([newest, older]);
  await pruneBuildCache(dir, run.env, 15);
  expect(readdirSync(dir)).toEqual([newest]);
});

test("a compiler's cache is never made from a step's work", async () => {
  const prepare = [build({ command: 'cp other "$BUILD_DIR/out"', warmsCache: true })];
  const run = await startRun(createRepo(FILES), { prepare });
  const edited = await run.step('echo poison | tee other > "$BUILD_DIR/out"');
  expect(await (await run.open(edited)).sh('cat "$BUILD_DIR/out"')).toBe('a');
  const box = await run.open(await run.step('echo 2 > src/in', edited));
  expect(await box.sh('ls "$BUILD_DIR"')).toBe('');
  expect(run.events()).toEqual(['build: run', 'build: cached', 'build: cached', 'build: skipped']);
});
