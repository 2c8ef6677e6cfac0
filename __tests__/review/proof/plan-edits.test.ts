import { applyReplacements } from '../../../src/review/proof/edits/edit.js';
import { planEdits } from '../../../src/review/proof/edits/plan-edits.js';
import { changeOf } from '../../support/read-change.js';
import { createRepo } from '../../support/repo.js';

/** Each edit comes with the `text` that it leaves. */
async function plan(path, before, after, title = 'Change it') {
  const testRepo = createRepo({ 'README.md': '# Test\n', ...(before === null ? {} : { [path]: before }) });
  testRepo.commit(title, { [path]: after });
  const shown = (edit) => ({
    ...edit,
    text: applyReplacements(after, edit.replacements),
    finer: edit.finer.map(shown),
  });
  return (await planEdits((await changeOf(testRepo)).change)).map(shown);
}

const lines = (...all) => `${all.join('\n')}\n`;
const py = (...body) => lines('def run(a, b):', ...body.map((line) => `    ${line}`));
const ts = (...body) => lines('export function run(a, b) {', ...body.map((line) => `  ${line}`), '}');
const goRun = (...body) => lines('func run(a string) string {', ...body.map((line) => `\t${line}`), '}');
const go = (imports, ...body) =>
  lines('package p', 'import (', ...imports.map((name) => `\t"${name}"`), ')') + goRun(...body);
const rs = (...body) => lines('fn run(a: u8) -> u8 {', ...body.map((line) => `    ${line}`), '}');

describe('undoing', () => {
  test('a function is one edit, with a finer one for each hunk', async () => {
    const before = py('open(a)', 'work(a)', 'close(a)');
    const [edit, ...others] = await plan('a.py', before, py('open(a, b)', 'work(a)', 'if b:', '    close(a)'));
    expect(others).toEqual([]);
    expect(edit).toMatchObject({ kind: 'undo', subject: 'run', line: 4, endLine: 5, doubtful: false, text: before });
    expect(edit.finer.map(({ text }) => text)).toEqual([
      py('open(a, b)', 'work(a)', 'close(a)'),
      py('open(a)', 'work(a)', 'if b:', '    close(a)'),
    ]);
  });

  test('hunks that share a new variable go together', async () => {
    const after = ts('const c = pick(b);', 'work(a);', 'send(a, c);');
    expect(await plan('a.ts', ts('work(a);', 'send(a);'), after)).toMatchObject([{ finer: [] }]);
  });

  test('a script in a string is one edit, named after its variable', async () => {
    const script = (first, last) => lines('_FISH = """\\', first, 'for each in $all;', last, '"""');
    const before = script('split ","', 'echo $a');
    expect(await plan('a.py', before, script('split ";"', 'echo $b'))).toMatchObject([
      { subject: '_FISH', doubtful: false, text: before },
    ]);
  });

  test.each([
    ['a.sh', lines('cd src', 'cp a b'), lines('cd src', 'cp -r a b')],
    ['a.rb', lines('def run(a)', '  go(a)', 'end'), lines('def run(a)', '  return if a.nil?', '  go(a)', 'end')],
    ['a.rs', rs('a + 1'), rs('a - 1')],
    ['a.py', py('go(a)').replaceAll('\n', '\r\n'), py('go(a, b)').replaceAll('\n', '\r\n')],
  ])('%s gets its old text back', async (path, before, after) => {
    expect(await plan(path, before, after)).toMatchObject([{ kind: 'undo', doubtful: false, text: before }]);
  });

  test('a new parameter stays, so that callers still run', async () => {
    const after = lines('def run(a, b, c=None):', '    go(a, c)');
    expect(await plan('a.py', py('go(a)'), after)).toMatchObject([
      { text: lines('def run(a, b, c=None):', '    go(a)') },
    ]);
  });

  test('Go gets back the import that it needs, and loses the one that it does not', async () => {
    const [edit] = await plan(
      'a.go',
      go(['path'], 'return path.Clean(a)'),
      go(['html'], 'return html.Escape(a)'),
      'Fix it',
    );
    expect(edit.text).toBe(lines('package p', 'import (', ')', 'import "path"') + goRun('return path.Clean(a)'));
    expect(edit.tripwire).toMatchObject({ line: 6, count: 0 });
  });

  test('JavaScript gets back one name of an import', async () => {
    const [before, after] = [`import { x, y } from 'm';\n${ts('x(y(a));')}`, `import { x } from 'm';\n${ts('x(a);')}`];
    const [edit] = await plan('a.js', before, after, 'Fix it');
    expect(edit.text).toBe(`import { x } from 'm';\nimport { y } from 'm';\n${ts('x(y(a));')}`);
  });

  test('old code that calls what is gone gives way to a break', async () => {
    const before = lines('def old(a):', '    return a.strip()') + py('return old(a)');
    expect(await plan('a.py', before, py('if b:', '    return b', 'return a'), 'Fix it')).toMatchObject([
      { kind: 'break', text: py('if not (b):', '    return b', 'return a') },
    ]);
  });
});

test.each([
  ['annotations', 'a.py', py('c = go(a)'), py('c: int = t.cast("int", go(a))')],
  ['TypeScript types', 'a.ts', ts('go(a);'), `type A = 1;\n${ts('go<A>(a! as A);')}`],
  ['comments', 'a.py', py('go(a)'), py('"""Goes."""', 'go(a)  # now')],
  ['a coverage mark that goes', 'a.py', py('go(a)  # pragma: no cover'), py('go(a)')],
  ['logging', 'a.ts', ts('go(a);'), ts('if (b) {', '  console.warn(b);', '}', 'go(a);')],
  ['assertions', 'a.rs', rs('a'), rs('debug_assert!(a > 0);', 'a')],
  ['messages', 'a.py', py('raise KeyError(f"No {a}")'), py('raise KeyError(_("Bad {x}").format(x=b))')],
  ['formatting', 'a.js', ts("go(a, 'x')"), ts('go(', '  a,', '  "x",', ');')],
  ['a string in two parts', 'a.py', py('go(r"a+b")'), py('go(r"a+" r"b")')],
  ['another way to fill in a string', 'a.py', py('go("x{}".format(a))'), py('go(f"x{a}")')],
  ['a benchmark', 'performance/run.py', py('go(a)'), py('go(a, b)')],
  ['a renamed variable', 'a.py', py('c = go(a)', 'return c'), py('done = go(a)', 'return done')],
  ['a new variable for an old value', 'a.ts', ts('go(f(a));'), ts('const c = f(a);', 'go(c);')],
  ['another order', 'a.py', py('f(a)', 'g(a)', 'h(b)'), py('h(b)', 'f(a)', 'g(a)')],
  ['a version', 'a.go', lines('package p', 'const Version = "v1.2"'), lines('package p', 'const Version = "v1.3"')],
  ['a guard for another system', 'a.py', py('go(a)'), py('if sys.platform == "win32":', '    fix(a)', 'go(a)')],
  ['a fast path', 'a.ts', ts('go(a);'), ts('// Fast path', 'if (!a) return;', 'go(a);')],
  ['a Go file for another system', 'a_windows.go', go([], 'return a'), go([], 'return a + a + "x"')],
  ['a Go file behind a tag', 'a.go', null, `//go:build linux && (cbor || !unix)\n${go([], 'send(a)')}`],
  ['Rust for another system', 'a.rs', `#[cfg(windows)]\n${rs('a + 1')}`, `#[cfg(windows)]\n${rs('a - 1')}`],
  ['inline tests', 'a.rs', rs('a'), `${rs('a')}#[cfg(test)]\nmod checks {\n${rs('go(a);', 'a')}}\n`],
  ['examples', 'examples/a.py', py('go(a)'), py('go(a, b)')],
  ['configuration', 'vite.config.ts', ts('go(a);'), ts('go(a, b);')],
  ['a renamed function', 'a.py', py('if a:', '    go(b)'), py('if a:', '    go(b)').replace('run', '_run')],
  ['a return to a pool', 'a.go', go([], 'return a'), go([], 'bufferPool.Put(a)', 'return a')],
  ['trivia', 'a.py', null, lines('def __repr__(self):', '    return self.name')],
  ['passing on an error', 'a.go', null, go([], 'if err != nil {', '\treturn a', '}', 'return a')],
])('leaves out %s', async (_, path, before, after) => {
  expect(await plan(path, before, after, 'Fix it')).toEqual([]);
});

describe('what may do the same as before', () => {
  const [loop, comprehension] = [py('for c in a:', '    b.append(c)'), py('b.extend(a)')];

  test.each([
    ['Change it', [true]],
    ['Fix a crash', [true]],
    ['refactor: shorten it', []],
  ])('a rewrite in "%s"', async (title, doubtful) => {
    expect((await plan('a.py', loop, comprehension, title)).map((edit) => edit.doubtful)).toEqual(doubtful);
  });

  test.each([
    ['a.py', py('zip(a, b)'), py('zip(a, b, strict=False)'), true],
    ['a.js', ts('go(a);'), ts('this.ended = false;', 'go(a);'), true],
    ['a.py', py('zip(a, b)'), py('zip(a, b, strict=True)'), false],
    ['a.js', ts('go(a);'), ts('go(a);', 'return false;'), false],
  ])('an empty value for a name may be its default: %s, %j to %j', async (path, before, after, doubtful) => {
    expect(await plan(path, before, after)).toMatchObject([{ doubtful }]);
  });

  test('a rewrite that rides along with a fix is not tried', async () => {
    const other = (call) => lines('def other(a):', `    ${call}`);
    const edits = await plan('a.py', loop + other('go(a)'), comprehension + other('go(a, 1)'), 'Fix a crash');
    expect(edits).toMatchObject([{ subject: 'other' }]);
  });

  test('half of a rewrite is no addition', async () => {
    const before = py('a.x = None', 'go(a)', 'if b:', '    a.x = f(b)');
    const after = py('go(a)', 'if b:', '    x = f(b)', 'else:', '    x = None', 'a.x = x');
    expect((await plan('a.py', before, after)).filter(({ doubtful }) => !doubtful)).toEqual([]);
  });

  test('code that moves into a helper is no concern', async () => {
    const body = ['if a.closed:', '    a.open(b)'];
    const after = py('ready(a, b)', 'go(a)') + py(...body).replace('run', 'ready');
    expect(await plan('a.py', py(...body, 'go(a)'), after, 'Fix it')).toEqual([]);
  });
});

describe('breaking new code', () => {
  test.each([
    ['a.ts', ts('if (a < b) go(a);'), ts('if (a >= b) go(a);')],
    ['a.ts', ts('return go(a);'), ts('return undefined;')],
    ['a.py', py('go(a)'), py('pass')],
    ['a.go', go([], 'send(a)', 'return a'), go([], 'if false { send(a) }', 'return a')],
    ['a.rs', rs('if a.is_odd() { 1 } else { 2 }'), rs('if !(a.is_odd()) { 1 } else { 2 }')],
  ])('%s', async (path, code, text) => {
    expect(await plan(path, null, code)).toMatchObject([{ kind: 'break', subject: 'run', doubtful: false, text }]);
  });

  test('a check that raises is then turned off', async () => {
    const [edit] = await plan('a.py', null, py('if a < 0:', '    raise ValueError(a)'));
    expect(edit.finer).toMatchObject([{ text: py('if False and (a < 0):', '    raise ValueError(a)') }]);
  });
});
