import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { findClone } from '../../../src/git/clone.js';
import { foldersOf } from '../../../src/git/work/byte-paths.js';
import { WorkFiles } from '../../../src/git/work/work-files.js';
import { openWorkStore } from '../../../src/git/work/work-store.js';
import { TestRepo, createRepo } from '../../support/repo.js';
import { seeded } from '../../support/seeded.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';

const START = { a0: 'start\n', 'a/a': 'start\n', 'a/é/a': 'start\n', 'b c/a.txt': 'start\n', 'b c/x.log': 'start\n' };
/** Those around `a` sort differently as files and as folders. */
const NAMES = ['a', 'a.txt', 'a-', 'a0', 'b c', 'é', 'x.log', '-n', ':x', '*', 'q"\\', 'l\nf', 'git~2', 'a^{tree}'];
const RULES = [
  {},
  { '.gitattributes': '* text\n' },
  { '.gitattributes': '*.txt ident\n', 'a/.gitattributes': '* text eol=crlf\n' },
  { '.gitattributes': '* text\n', '.gitignore': '.*\n' },
  { '.gitignore': '*.log\né/\n' },
];

const path = fc
  .tuple(fc.constantFrom('', '', 'a/', 'a/', 'a/é/', 'b c/', 'a0/', 'new/'), fc.constantFrom(...NAMES))
  .map((parts) => parts.join(''));
const text = fc.constantFrom('', 'one\n', 'two\n', 'crlf\r\n', '$Id: 1 $\n', '\0é\r\n');
const content = fc.oneof(
  { weight: 8, arbitrary: text },
  { weight: 2, arbitrary: text.map((executable) => ({ executable })) },
  { weight: 1, arbitrary: fc.constantFrom(null, { link: 'a' }) },
);
const steps = fc.array(fc.array(fc.tuple(path, content), { minLength: 1, maxLength: 3 }), {
  minLength: 6,
  maxLength: 8,
});

async function checkOut(source) {
  const clone: any = await findClone(source.dir, cleanEnv(), new AbortController().signal);
  const store = await openWorkStore(clone, join(tempDir(), 'git'));
  const workspace = new TestRepo(tempDir());
  workspace.git('clone', '--quiet', '--no-checkout', source.dir, '.');
  const files = new WorkFiles(store, workspace.dir);
  await files.checkOut(await store.treeOf(source.git('rev-parse', 'HEAD')));
  const read = async () => {
    const tree = await files.read(new Set());
    files.track();
    return tree;
  };
  return { workspace, read };
}

function edit(workspace, [name, value]) {
  for (const folder of foldersOf(name).reverse()) {
    const full = join(workspace.dir, folder);
    if (lstatSync(full, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(full);
  }
  workspace.write({ [name]: value });
}

test.each(['sha1', 'sha256'])('after any edits, the %s tree is that of git add --all', async (format) => {
  const property = fc.asyncProperty(fc.constantFrom(...RULES), steps, async (rules, sequence) => {
    const source = new TestRepo(tempDir());
    source.git('init', '--quiet', `--object-format=${format}`);
    source.commit('Start', START);
    const { workspace, read } = await checkOut(source);
    workspace.write(rules);
    for (const edits of [[], ...sequence]) {
      for (const each of edits) edit(workspace, each);
      const tree = await read();
      workspace.git('add', '--all');
      expect(tree).toBe(workspace.git('write-tree'));
    }
    source.git('update-ref', 'refs/heads/work', source.git('commit-tree', '-m', 'Work', await read()));
    expect(source.git('fsck', '--strict', '--no-dangling')).toBe('');
  });
  await fc.assert(property, { ...seeded(5), seed: format.length, endOnFailure: true });
});

test('a folder that takes the place of a submodule that is gone holds plain files', async () => {
  const source = createRepo();
  source.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
  source.git('commit', '--quiet', '-m', 'Submodule');
  const { workspace, read } = await checkOut(source);
  workspace.write({ module: 'A file\n' });
  await read();
  workspace.write({ module: null, 'module/a': 'a\n' });
  expect(source.git('ls-tree', '-r', '--name-only', await read())).toBe('README.md\nmodule/a');
});
