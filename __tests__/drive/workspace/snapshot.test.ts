import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { TestRepo, createRepo } from '../../support/repo.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';
import { slowTest } from '../../support/tiers.js';
import { startRun } from './harness.js';

describe.each(['per-step', 'shared'])('a snapshot of a %s workspace', (workspace) => {
  test('is the start itself when nothing differs', async () => {
    const run = await startRun(createRepo({ 'a.txt': 'a\n' }), { workspace });
    expect(await run.step('touch a.txt; mkdir empty; mkfifo pipe')).toBe(run.base);
  });

  test('holds modes, links, deletions and changes of kind', async () => {
    const repo = createRepo({
      tool: 'x',
      gone: 'x',
      file: 'x',
      'folder/a': 'x',
      'linked/a': 'x',
      link: { link: 'tool' },
    });
    const run = await startRun(repo, { workspace });
    const commit = await run.step(`chmod +x tool; rm -r gone file folder linked; mkdir file; echo y > file/a
      echo y > folder; ln -s file linked; ln -sf /etc link`);
    expect(repo.git('ls-tree', '-r', '--format=%(objectmode) %(path)', commit).split('\n')).toEqual([
      '100644 file/a',
      '100644 folder',
      '120000 link',
      '120000 linked',
      '100755 tool',
    ]);
    expect(run.read(commit, 'link')).toBe('/etc');
    expect(repo.git('rev-parse', `${commit}^`)).toBe(run.base);
  });

  slowTest('holds odd names, and they reach the next step', async () => {
    const run = await startRun(createRepo({ 'é/ü': 'x' }), { workspace });
    const names = String.raw`$'a\nb' $'t\tb' -x ':(top)y' '*' 'b\c' 'git~1' é/ß $'\xff'`;
    const commit = await run.step(`for name in ${names}; do echo 1 > "./$name"; done`);
    expect(run.changes(commit)).toHaveLength(9);
    expect(await (await run.open(commit)).sh(`cat -- ${names} | wc -l`)).toBe('9');
  });

  slowTest('holds tracked files that are ignored, and no other ignored file', async () => {
    const repo = createRepo({ '.gitignore': '*.log\nout/\n', 'kept.log': 'a', 'out/kept': 'a' });
    const run = await startRun(repo, { workspace });
    const commit = await run.step(
      'mkdir -p new/deep/out; for f in kept.log new.log out/kept out/new new/deep/{a,b.log,out/c}; do echo b > $f; done',
    );
    expect(run.changes(commit)).toEqual(['M\tkept.log', 'A\tnew/deep/a', 'M\tout/kept']);
  });

  test('sees an edit that keeps the size and the time of a file', async () => {
    const run = await startRun(createRepo({ a: '1' }), { workspace });
    const box = await run.open();
    for (const text of ['2', '3']) {
      await box.sh(`touch -r a "$TMPDIR/a"; printf ${text} > a; touch -r "$TMPDIR/a" a`);
      expect(run.read(await box.snapshot('step'), 'a')).toBe(text);
    }
  });

  test('converts line endings only in files that the step changed', async () => {
    const repo = createRepo({ 'old.txt': 'a\r\n', 'edited.txt': 'a\n', 'run.bat': 'a\n' });
    repo.write({ '.gitattributes': '*.txt text\n*.bat text eol=crlf\n' }).git('add', '.gitattributes');
    repo.git('commit', '--quiet', '-m', 'Attributes');
    const run = await startRun(repo, { workspace });
    const commit = await run.step(String.raw`grep -q $'\r' run.bat; touch *; printf 'b\r\n' > edited.txt`);
    expect(run.changes(commit)).toEqual(['M\tedited.txt']);
    expect(run.read(commit, 'edited.txt')).toBe('b\n');
  });

  test('keeps submodule pointers, and takes a nested repository as plain files', async () => {
    const repo = createRepo();
    repo.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
    repo.git('commit', '--quiet', '-m', 'Submodule');
    const run = await startRun(repo, { workspace });
    const commit = await run.step(
      'for d in module nested; do git init -q $d; echo a > $d/a; git -C $d add a; git -C $d -c user.name=a -c user.email=a@example.invalid commit -qm a; done',
    );
    expect(run.changes(commit)).toEqual(['A\tnested/a']);
    expect(run.modeOf(commit, 'module')).toBe('160000');
  });

  slowTest('runs no filter, hook or monitor of the step or of the user, and needs no .git', async () => {
    const marker = join(tempDir(), 'ran');
    const repo = createRepo({ '.gitattributes': '* filter=mark\n', a: 'a' });
    const settings = ['filter.mark.clean', 'filter.mark.smudge', 'core.fsmonitor'];
    for (const key of settings) repo.git('config', key, `touch ${marker}; cat`);
    repo.write({ '.git/hooks/reference-transaction': { executable: `#!/bin/sh\ntouch ${marker}\n` } });
    const run = await startRun(repo, { workspace });
    const box = await run.open();
    await box.sh(`${settings.map((key) => `git config ${key} 'touch ${marker}; cat'`).join(';')}; echo b > a`);
    await run.sandboxes.keep('result', await box.snapshot('step'));
    await box.sh('rm -rf .git; echo c > a');
    expect(run.read(await box.snapshot('step'), 'a')).toBe('c\n');
    expect(existsSync(marker)).toBe(false);
  });

  test('fails the step, rather than hang, when .gitignore is a pipe', async () => {
    const run = await startRun(createRepo(), { workspace });
    await expect(run.step('mkfifo .gitignore; touch new')).rejects.toMatchObject({
      name: 'StepFailure',
      message: expect.stringContaining('.gitignore is not a file'),
    });
  });
});

test('a snapshot reads only the files that the step wrote', async () => {
  const log = join(tempDir(), 'given');
  const bin = new TestRepo(tempDir()).write({
    git: {
      executable: `#!/bin/sh\nPATH=\${PATH#*:}\n[ "$1" = update-index ] || exec git "$@"\ntee -a ${log} | git "$@"\n`,
    },
  });
  const env = cleanEnv({ PATH: `${bin.dir}:${process.env.PATH}` });
  const names = Array.from({ length: 120 }, (_, i) => `folder/${'n'.repeat(i % 9)}${i}`);
  const run = await startRun(createRepo(Object.fromEntries(names.map((name) => [name, name]))), { env });
  await run.step('echo 1 > folder/0; mkdir new; echo 1 > new/a');
  expect(readFileSync(log, 'utf8')).toBe('folder/0\0new/a\0');
});
