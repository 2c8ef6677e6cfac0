import { expect, test } from '@jest/globals';
import { staleReference } from '../../src/probes/maintainability/stale-reference.js';
import { sampledTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const hitsOf = async (before, after) => (await runProbe(staleReference, before, after)).hits;
const removing = (gone, path, text, others = {}) =>
  hitsOf({ [gone]: 'content\n', [path]: `\n${text}\n`, ...others }, { [gone]: null });

sampledTest.each([
  ['scripts/build.sh', 'README.md', 'Run scripts/build.sh.'],
  ['scripts/build.sh', 'docs/a.md', 'Run `build.sh` first'],
  ['scripts/build.sh', 'package.json', '{ "scripts": { "build": "./scripts/build.sh --all" } }'],
  ['scripts/build.sh', '.github/workflows/ci.yml', 'run: ${{ github.workspace }}/scripts/build.sh'],
  ['scripts/build.sh', 'ci.sh', '"$ROOT/scripts/build.sh"'],
  ['docs/index.md', 'docs/api/a.md', 'See [the start](../index.md#top)'],
  ['docs/my café.md', 'README.md', 'See [it](docs/my%20caf%C3%A9.md)'],
  ['docs/my café.md', 'README.md', 'See `docs/my café.md`'],
  ['tools/a.py', 'README.md', 'Look in `tools/`'],
  ['tools/a.py', 'Makefile', '\tcd tools && make'],
  ['tools/a.py', 'CODEOWNERS', '/tools/ @team'],
  ['pkg/src/a.ts', 'pkg/docs/a.md', 'See src/a.ts'],
])('%s is still named by %s: %s', async (gone, path, text) => {
  expect(await removing(gone, path, text)).toMatchObject([{ path, line: 2 }]);
});

test('says where a renamed file went', async () => {
  const hits = await hitsOf(
    { 'a/run.sh': 'run\n', 'README.md': 'a/run.sh' },
    { 'a/run.sh': null, 'b/run.sh': 'run\n' },
  );
  expect(hits).toMatchObject([{ path: 'README.md', line: 1, body: expect.stringContaining('is now `b/run.sh`') }]);
});

sampledTest.each([
  ['a changelog', 'CHANGELOG.md', 'Add lib/old.js', {}],
  ['release notes', 'docs/releases/1.md', 'Add lib/old.js', {}],
  ['an ignore file', 'scripts/.eslintignore', 'lib/old.js', {}],
  ['an import', 'scripts/a.js', "import a from '../lib/old.js';", {}],
  ['a name that another file has', 'README.md', 'Edit old.js', { 'src/old.js': '' }],
  ['a longer path', 'README.md', 'lib/old.json, lib/old.js.map, other/lib/old.js', {}],
  ['a nearer file', 'pkg/README.md', 'lib/old.js', { 'pkg/lib/old.js': '' }],
  ['another site', 'README.md', 'https://example.org/lib/old.js', {}],
  ['a file that is now built', 'README.md', 'lib/old.js', { '.gitignore': 'lib/\n' }],
  ['a word', 'README.md', 'The lib is in /lib', {}],
  ['a note on the removal', 'README.md', 'lib/old.js was removed', {}],
  ['an ignore list', 'ci.yml', 'paths-ignore:\n  - docs\n  - lib/old.js', {}],
  ['a wildcard', 'Makefile', 'ALL = $(wildcard lib/old.js)\nall:\n\tnode lib/old.js', {}],
  ['a script that asks first', 'run.sh', 'if [ -f lib/old.js ]; then\n  node lib/old.js\nfi', {}],
  ['a clean-up', 'Makefile', '\trm -f lib/old.js', {}],
])('leaves %s alone', async (_, path, text, others) => {
  expect(await removing('lib/old.js', path, text, others)).toEqual([]);
});

test('a script that asks for a renamed file would miss it', async () => {
  const before = { 'a/env.sh': 'A=1\n', 'run.sh': 'if [ -f a/env.sh ]; then . a/env.sh; fi\n' };
  expect(await hitsOf(before, { 'a/env.sh': null, 'b/env.sh': 'A=1\n' })).toMatchObject([{ path: 'run.sh' }]);
});

test('a name of one letter could be any file', async () => {
  expect(await removing('example/d.ts', 'README.md', 'It emits d.ts files')).toEqual([]);
});
