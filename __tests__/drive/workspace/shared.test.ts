import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { WorkFiles } from '../../../src/git/work/work-files.js';
import { createRepo } from '../../support/repo.js';
import { slowTest } from '../../support/tiers.js';
import { preparation, startRun } from './harness.js';

const FILES = { '.gitignore': 'cache/\n', a: 'a\n', 'src/in': '1\n', tool: 'x' };
const prepare = [
  preparation('build', { command: 'cp src/in "$BUILD_DIR/out"', inputs: ['src'], produces: ['$BUILD_DIR/out'] }),
  preparation('mode', { command: 'chmod +x tool; echo made > generated' }),
];
const start = (options = {}) => startRun(createRepo(FILES), { workspace: 'shared', ...options });

async function land(run, script, onto = run.base) {
  return run.sandboxes.join(onto, await run.step(script, onto), 'step');
}

test('branches and ignored files carry over, and preparation runs once', async () => {
  const run = await start({ prepare });
  const first = await land(run, 'git checkout -qb topic; mkdir cache; echo 1 > cache/x; echo b > a');
  const second = await land(run, 'git branch --show-current | cat - cache/x generated > seen', first);
  expect(run.read(second, 'seen')).toBe('topic\n1\nmade\n');
  expect(run.changes(second)).toEqual(['M\ta', 'A\tseen']);
  expect(run.events()).toEqual(['build: run', 'mode: run', 'build: ready', 'mode: ready']);
});

slowTest.each(['a failed step', 'a kill'])('after %s the files are put back, as prepared', async (cause) => {
  let run = await start({ prepare });
  const first = await land(run, 'mkdir cache; echo 1 > cache/x; echo b > a');
  const box = await run.open(first);
  await box.sh(`echo junk > a; rm tool generated; mkdir -p new/deep; touch new/deep/x hid .git/index.lock
    echo hid > .gitignore`);
  if (cause === 'a kill') run = await run.again();
  else await box.close();
  run.events();
  const next = await run.open(first);
  expect(await next.sh('git add a; test -x tool; cat a cache/x generated; ls')).toBe(
    'b\n1\nmade\na\ncache\ngenerated\nsrc\ntool',
  );
  expect(run.events()).toEqual(['build: ready', 'mode: ready']);
  expect(await next.snapshot('step')).toBe(first);
});

slowTest('a resume does again what a killed preparation had begun', async () => {
  const hang = preparation('hang', {
    command: 'test -e "$BUILD_DIR/again" || { touch "$BUILD_DIR/again"; echo now; sleep 60; }',
  });
  const run = await start({ prepare: [prepare[1], hang] });
  const stop = new AbortController();
  await new Promise<void>((resolve) => {
    run.open(run.base, { signal: stop.signal, log: (text) => text.includes('now') && resolve() }).catch(() => null);
  });
  const resumed = await run.again();
  const box = await resumed.open().finally(() => stop.abort());
  expect(resumed.events()).toEqual(['mode: run', 'hang: run']);
  expect(await box.sh('test -x tool; cat generated')).toBe('made');
  expect(await box.snapshot('step')).toBe(run.base);
});

slowTest('a workspace that is gone is made again', async () => {
  const run = await start({ prepare });
  const first = await land(run, 'echo b > a');
  const box = await run.open(first);
  await run.sandboxes.close(true);
  rmSync(box.workspace, { recursive: true });
  const resumed = await run.again();
  expect(await (await resumed.open(first)).sh('cat a "$BUILD_DIR/out"')).toBe('b\n1');
  expect(resumed.events()).toEqual(['build: cached', 'mode: run']);
});

test.each([
  ['inputs', 'echo 2 > src/in', '2'],
  ['products', 'echo forged > "$BUILD_DIR/out"', '1'],
])('a preparation runs again when its %s have changed', async (_, script, built) => {
  const run = await start({ prepare });
  const first = await land(run, script);
  run.events();
  expect(await (await run.open(first)).sh('cat "$BUILD_DIR/out"')).toBe(built);
  expect(run.events()).toEqual(['build: run', 'mode: ready']);
});

slowTest('preparation waits for a running step, and two steps that both wait go on', async () => {
  const run = await start({ prepare });
  const [one, two] = [await run.open(), await run.open()];
  await one.sh('echo 2 > src/in');
  const stop = new AbortController();
  const log = (text) => text.includes('waiting') && stop.abort(new Error('waited'));
  await expect(run.open(run.base, { log, signal: stop.signal })).rejects.toThrow('waited');
  expect(await two.sh('cat "$BUILD_DIR/out"')).toBe('1');
  run.events();
  await Promise.all([one.refresh(), two.refresh()]);
  expect(await two.sh('cat "$BUILD_DIR/out"')).toBe('2');
  expect(run.events()).toEqual(['build: run']);
});

slowTest('joining an older snapshot takes back no work', async () => {
  const run = await start();
  const [one, two] = [await run.open(), await run.open()];
  await one.sh('echo 1 > one');
  const older = await one.snapshot('one');
  await two.sh('echo 2 > two');
  const result = await run.sandboxes.join(run.base, await two.snapshot('two'), 'two');
  expect(run.changes(await run.sandboxes.join(result, older, 'one'))).toEqual(['A\tone', 'A\ttwo']);
});

slowTest('a step that waited while another finished takes back none of its work', async () => {
  const run = await start();
  const first = await land(run, 'echo b > a');
  const late = await run.open(run.base);
  await late.sh('echo 1 > late');
  expect(run.changes(await run.sandboxes.join(first, await late.snapshot('late'), 'late'))).toEqual([
    'M\ta',
    'A\tlate',
  ]);
});

slowTest('what a failed step wrote after the snapshot of another is put back', async () => {
  const run = await start();
  const [one, two] = [await run.open(), await run.open()];
  await one.sh('echo 1 > one');
  const work = await one.snapshot('one');
  // As a command does that began before the snapshot.
  writeFileSync(join(two.workspace, 'junk'), '');
  await two.close();
  const result = await run.sandboxes.join(run.base, work, 'one');
  await one.close();
  expect(await (await run.open(result)).sh('ls')).toBe('a\none\nsrc\ntool');
});

slowTest('after a step that changed nothing, the files are not read a second time', async () => {
  const run = await start({ prepare });
  await run.step('true');
  const read = jest.spyOn(WorkFiles.prototype, 'read');
  await run.open();
  expect(read).not.toHaveBeenCalled();
  read.mockRestore();
});

const UNDOINGS = [
  'git reset -q --hard; git clean -qfd',
  'git checkout -qb x; git add -A; git commit -qm x; git checkout -q -',
];

slowTest.each(UNDOINGS)('the next step is prepared after `%s`', async (undo) => {
  const run = await start({ prepare });
  const first = await land(run, `${undo}; echo b > a`);
  const next = await run.open(first);
  expect(await next.sh('test -x tool; cat a generated')).toBe('b\nmade');
  expect(await next.snapshot('step')).toBe(first);
});

slowTest.each(['shared', 'per-step'])('%s: verification is prepared after a step undid that', async (workspace) => {
  const run = await start({ prepare, workspace });
  const box = await run.open();
  await box.sh(`${UNDOINGS[0]}; echo y > tool`);
  const work = await box.snapshot('step');
  await box.refresh();
  expect(await box.sh('test -x tool; cat tool generated')).toBe('y\nmade');
  expect(await box.snapshot('step')).toBe(work);
  expect([run.changes(work), run.modeOf(work, 'tool')]).toEqual([['M\ttool'], '100644']);
});
