import { expect, test } from '@jest/globals';
import { languages } from '../../../src/languages/all-languages.js';
import { ProjectFiles } from '../../../src/languages/imports/project.js';
import { edgesIn } from './edges-in.js';

const json = JSON.stringify;
const tsconfig = {
  'app/tsconfig.json': '{ // shared\n "extends": "../config/base", /* "x": 1 */ }',
  'config/base.json': json({ compilerOptions: { paths: { '@/*': ['../app/src/*'], db: ['../app/store.ts'] } } }),
};
const workspace = (fields) => ({
  'package.json': json({ workspaces: ['p/*'] }),
  'p/ui/package.json': json({ name: '@x/ui', ...fields }),
});
const cargo = { 'Cargo.toml': '[package]\nname = "my-app"', 'src/lib.rs': '' };
const goMod = { 'go.mod': 'module x.org/m', 'sub/go.mod': 'module y.org/n/v2' };

const cases = [
  ['a.ts', "import './b.js'", 'b.ts'],
  ['a.ts', "import type { B } from './b'", 'b.d.ts'],
  ['a.tsx', "export * from './b'", 'b/index.tsx'],
  ['d/a.js', "require('..')", 'index.js'],
  ['d/a.js', "require('../')", 'lib/main.js', { 'package.json': json({ main: 'lib/main' }) }],
  ['a.mts', 'await import(`./b.mjs`)', 'b.mts'],
  ['a.ts', "import b = require('./b')", 'b.json'],
  ['a.js', "import url from './a (1).svg?url'", 'a (1).svg'],
  ['app/a.ts', "import '@/x/y'", 'app/src/x/y.ts', tsconfig],
  ['app/a.ts', "import 'db'", 'app/store.ts', tsconfig],
  ['a.js', "import 'x/y'", 'src/x/y.js', { 'jsconfig.json': json({ compilerOptions: { baseUrl: 'src' } }) }],
  ['a.js', "import '#db'", 'store.js', { 'package.json': json({ imports: { '#db': { node: './store.js' } } }) }],
  ['a.ts', "import '@x/ui'", 'p/ui/main.js', workspace({ main: 'main.js' })],
  ['a.ts', "import '@x/ui/b'", 'p/ui/src/b.ts', workspace({ exports: { './*': { import: './src/*.ts' } } })],
  ['p/a.py', 'from . import b', 'p/b.py', { 'p/__init__.py': '' }],
  ['p/q/a.py', 'from ..b import name', 'p/b/__init__.py'],
  ['tests/a.py', 'from p import (\n    b as c,\n)', 'src/p/b.py', { 'src/p/__init__.py': '' }],
  ['tools/a.py', 'import b', 'tools/b.py'],
  ['a.py', 'import p.b as c', 'lib/p/b.py', { 'pyproject.toml': 'where = ["lib"]' }],
  ['a.go', 'package a\nimport "x.org/m/b"', 'b/c.go', { ...goMod, 'b/c_test.go': '' }],
  ['a.go', 'package a\nimport (\n\tn "y.org/n/v2/b"\n)', 'sub/b/c.go', goMod],
  ['src/a.rs', 'pub mod b;', 'src/a/b.rs', cargo],
  ['src/main.rs', 'mod a { mod b; }', 'src/a/b/mod.rs', cargo],
  ['src/a.rs', '#[cfg(unix)]\n#[path = "sys/u.rs"]\nmod b;', 'src/sys/u.rs', cargo],
  ['src/a/mod.rs', 'cfg_net! {\n  #[path = "c.rs"]\n  pub(crate) mod b;\n}', 'src/a/c.rs', cargo],
  ['tests/a.rs', 'mod common;', 'tests/common/mod.rs', cargo],
  ['src/a.rs', 'use crate::{b::{Thing as T}};', 'src/b.rs', cargo],
  ['src/a/c.rs', 'mod tests { use super::super::b::*; }', 'src/a/b.rs', { ...cargo, 'src/a.rs': '' }],
  ['src/a.rs', 'fn f() { crate::b::run(); }', 'src/b.rs', cargo],
  ['other/src/lib.rs', 'use my_app::b::Thing;', 'src/b.rs', cargo],
  ['src/main/java/a/A.java', 'package a;\nimport b.c.B;', 'lib/src/main/java/b/c/B.java'],
  ['a/A.java', 'package a;\nimport static b.B.Inner.run;', 'b/B.java'],
  ['code/a/A.java', 'package a;\nimport b.*;', 'code/b/B.java'],
  ['d/a.c', '#ifdef X\n#include "../b.h"\n#endif', 'b.h'],
  ['d/a.sh', 'source "$(dirname "$0")/b.sh"', 'd/b.sh'],
  ['d/a.sh', 'DIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\n. "$DIR/../b.sh"', 'b.sh'],
].map(([from, code, target, others = {}]: any) => ({
  from,
  code,
  target,
  files: { ...others, [from]: code, [target]: '' },
}));

test.each(cases)('$from: $code leads to $target', async ({ from, target, files }) => {
  expect((await edgesIn(files, from)).map(({ to }) => to)).toMatchObject([{ files: [target], certain: true }]);
});

test.each(cases)('$from: $code is found by a search for $target', ({ from, code, target, files }) => {
  const rules = languages.find(({ extensions }) => extensions.test(from)).imports;
  const texts = new Map<string, string>(Object.entries(files));
  const manifests = new Map([...texts].filter(([path]) => /\.(json|mod|toml)$/.test(path)));
  const patterns = rules.mentions([target], new ProjectFiles(texts, manifests));
  const pattern = patterns.join('|').replaceAll('[:space:]', ' \\t').replaceAll('[:alnum:]', 'a-zA-Z0-9');
  expect(patterns).not.toEqual([]);
  expect(code).toMatch(new RegExp(pattern, 'm'));
});

test('the source of a built entry point is only a guess', async () => {
  const files = { ...workspace({ main: 'dist/index.js' }), 'p/ui/src/index.ts': '', 'a.ts': "import '@x/ui'" };
  expect(await edgesIn(files, 'a.ts')).toMatchObject([{ to: { files: ['p/ui/src/index.ts'], certain: false } }]);
});

test.each([
  ['a.ts', "import 'b'", { 'b.ts': '', 'tsconfig.json': '{ "extends": "./tsconfig.json" }' }],
  ['a.ts', "import 'b'", { 'b.ts': '', 'tsconfig.json': '{ broken' }],
  ['a.js', "import '../../b.js'", { 'b.js': '' }],
  ['p/a.py', 'import json', { 'p/__init__.py': '', 'p/json.py': '' }],
  ['a/A.java', 'import util.List;', { 'com/x/util/List.java': '' }],
  ['a.c', '#include <b.h>', { 'b.h': '' }],
])('%s: %s is not in the repository', async (from, code, others) => {
  expect(await edgesIn({ ...others, [from]: code }, from)).toMatchObject([{ to: { files: [] } }]);
});

test.each([
  ['a.ts', "import { type A, type B } from './b'", 'never'],
  ['a.ts', "import { type A, b } from './b'", 'load'],
  ['a.ts', "export type * from './b'", 'never'],
  ['a.ts', "import { A } from './b'\nlet a: A", 'never'],
  ['a.ts', "import { A } from './b'\nlet a: A = new A()", 'load'],
  ['a.ts', "import { A } from './b'\nclass C extends A {}\nlet a: A", 'load'],
  ['a.ts', "type A = import('./b').A", 'never'],
  ['a.js', "import type from './b'", 'load'],
  ['a.js', "const f = () => require('./b')", 'later'],
  ['a.js', "import('./b')", 'later'],
  ['a.py', 'if t.TYPE_CHECKING:\n    import b', 'never'],
  ['a.py', 'if TYPE_CHECKING:\n    pass\nelse:\n    import b', 'load'],
  ['a.py', 'def f():\n    import b', 'later'],
  ['a.py', 'if __name__ == "__main__":\n    import b', 'later'],
  ['a.go', '//go:build ignore\n\npackage a\nimport "b"', 'later'],
])('%s: %s runs %s', async (from, code, runs) => {
  expect(await edgesIn({ [from]: code }, from)).toMatchObject([{ runs }]);
});

test.each([
  ['[dependencies]\nmy-app = "1"', false],
  ['[dependencies.my-app]\nversion = "1"', false],
  ['[target."cfg(unix)".dev-dependencies]\n  my-app = { git = "https://example.com/x" }', false],
  ['[dependencies]\nmy-app = { version = "1", path = ".." }', true],
  ['[dependencies]\nmy-app.workspace = true', true],
  ['[dependencies', true],
])('with %j, that a crate is the copy in this repository is certain: %s', async (manifest, certain) => {
  const files = { ...cargo, 'src/b.rs': '', 'o/Cargo.toml': manifest, 'o/src/lib.rs': 'use my_app::b::Thing;' };
  expect(await edgesIn(files, 'o/src/lib.rs')).toMatchObject([{ to: { files: ['src/b.rs'], certain } }]);
});

test('every language has rules for its imports', () => {
  expect(languages.filter(({ imports }) => !imports)).toEqual([]);
});
