import { describe, expect, test } from '@jest/globals';
import { preparation, startRun } from '../../drive/workspace/harness.js';
import { createRepo } from '../../support/repo.js';
import { slowTest } from '../../support/tiers.js';

const FILES = { '.gitignore': 'deps/\n', 'src/in': '1\n', 'a-cli': 'one\n', list: 'a\nb\nc\n', old: 'x' };
const start = (prepare, options = {}) => startRun(createRepo(FILES), { prepare, ...options });

test('preparations run in order, with their variables, and export to later ones and to the step', async () => {
  const run = await start(
    [
      preparation('tool', {
        command: String.raw`mkdir "$BUILD_DIR/bin"; printf '#!/bin/sh\necho %s' {{word}}-$OWN > "$BUILD_DIR/bin/say"; chmod +x "$BUILD_DIR/bin/say"`,
        env: { OWN: 'own' },
        exports: { BIN: '$BUILD_DIR/bin', PATH: '${BIN}:$PATH' },
        produces: ['$BIN/say'],
      }),
      preparation('use', { command: 'say > said', produces: ['said'] }),
    ],
    { values: { word: 'hello' } },
  );
  expect(await (await run.open()).sh('cat said; say; echo "[$OWN]"')).toBe('hello-own\nhello-own\n[]');
  expect(await (await run.open(run.base, { prepare: [] })).sh('echo "[$BIN]"; ls "$BUILD_DIR"')).toBe('[]');
});

test.each<any>([
  [{ command: 'echo early; echo the cause >&2; exit 3' }, /exited with code 3:\n.*the cause/s],
  [{ command: 'true', produces: ['$BUILD_DIR/kernel'] }, /did not produce \$BUILD_DIR\/kernel/],
  [{ command: 'true', inputs: ['src', 'kernle/**'] }, /"kernle\/\*\*", which matches no file/],
  [{ command: 'sleep 60', timeoutMs: 50 }, /timeoutMs of 50/],
  [{ action: { type: 'fs.chmod', params: { paths: 'none-*', mode: '+x' } } }, /none-\*/],
])('%j fails, and names the preparation', async (fields, why) => {
  const error = await (await start([preparation('kernel', fields)])).open().catch((failure) => failure);
  expect(error.name).toBe('StepFailure');
  expect(error.message).toMatch(/^Preparation "kernel"/);
  expect(error.message).toMatch(why);
});

test('the first sandbox goes to the next step only if it is untouched', async () => {
  const run = await start([preparation('once', { command: 'true' })]);
  await (await run.open()).close();
  await run.step('touch mine');
  expect(await (await run.open()).sh('ls mine 2> /dev/null || true')).toBe('');
  expect(run.events()).toEqual(['once: run', 'once: ready', 'once: run']);
});

describe.each(['per-step', 'shared'])('in a %s workspace, what preparation changes', (workspace) => {
  const prepare = [
    preparation('mode', { action: { type: 'fs.chmod', params: { paths: '*-cli', mode: '+x' } } }),
    preparation('edit', {
      command: 'sed -i s/a/A/ list; echo prepared >> list; rm old; seq 3 > made; mkdir deps; touch deps/x',
    }),
  ];

  slowTest('is no part of the work, even if the step commits it or stops ignoring it', async () => {
    const run = await start(prepare, { workspace });
    const commit = await run.step('test -x a-cli; rm .gitignore; git add -A; git commit -qm all');
    expect(run.changes(commit)).toEqual(['D\t.gitignore']);
  });

  slowTest('is taken out of files that the step edits too', async () => {
    const run = await start(prepare, { workspace });
    const commit = await run.step('echo two >> a-cli; sed -i s/^b/B/ list; echo step >> list');
    expect(run.changes(commit)).toEqual(['M\ta-cli', 'M\tlist']);
    expect([run.modeOf(commit, 'a-cli'), run.read(commit, 'a-cli')]).toEqual(['100644', 'one\ntwo\n']);
    expect(run.read(commit, 'list')).toBe('a\nB\nc\nstep\n');
  });

  test('can be undone by the step with no effect on the work', async () => {
    const run = await start(prepare, { workspace });
    expect(await run.step('git checkout -q .; git clean -qfd')).toBe(run.base);
  });

  slowTest('fails the step when the two cannot be told apart', async () => {
    const run = await start(prepare, { workspace });
    await expect(run.step('sed -i s/2/two/ made')).rejects.toThrow('lines that a preparation wrote in made');
  });

  slowTest('stays out of the work when a refresh changes it again', async () => {
    const command = 'cp src/in made; cp src/in "$BUILD_DIR/out"';
    const run = await start([preparation('copy', { command, inputs: ['src'] })], { workspace });
    const box = await run.open();
    await box.sh('echo 2 > other');
    await box.refresh();
    expect(run.events()).toEqual(['copy: run']);
    await box.sh('echo 2 > src/in');
    await box.refresh();
    expect(await box.sh('cat made "$BUILD_DIR/out"')).toBe('2\n2');
    expect(run.changes(await box.snapshot('step'))).toEqual(['A\tother', 'M\tsrc/in']);
  });
});

test('a product that a step overwrote is built again, even by a tool that goes by times', async () => {
  const command = '[ "$BUILD_DIR/out" -nt src/in ] || cp src/in "$BUILD_DIR/out"';
  const box = await (await start([preparation('make', { command, produces: ['$BUILD_DIR/out'] })])).open();
  await box.sh('echo other > "$BUILD_DIR/out"; touch -t 200001010000 src/in');
  await box.refresh();
  expect(await box.sh('cat "$BUILD_DIR/out"')).toBe('1');
});
