import { describe, expect, test } from '@jest/globals';
import { weakenedTest } from '../../src/probes/maintainability/weakened-test/weakened-test.js';
import { sampledTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const JS = 'a.test.ts';
const body = (lines, indent) => lines.map((line) => `${indent}${line}\n`).join('');
const js = (head, ...lines) => `${head}('adds', () => {\n${body(lines, '  ')}});\n`;
const py = (mark, ...lines) => `${mark}\ndef test_adds():\n${body(lines, '    ')}`;
const go = (...lines) => `package a\nfunc TestAdds(t *testing.T) {\n${body(lines, '\t')}}\n`;
const rs = (mark, ...lines) => `#[test]\n${mark}\nfn adds() {\n${body(lines, '    ')}}\n`;
const java = (mark, ...lines) => `class ATest {\n  @Test ${mark}\n  void adds() {\n${body(lines, '    ')}  }\n}\n`;
const cpp = (name, ...lines) => `TEST(Sum, ${name}) {\n${body(lines, '  ')}}\n`;
const [ONE, TWO] = ['expect(add(1, 1)).toBe(2);', 'expect(add(0, 0)).toBe(0);'];
const GO = 'if add(1) != 2 { t.Fatal("no") }';

/** With a severity that the config names, so that only an excuse makes a note. */
async function found(before, after, title = '') {
  const probe = {
    ...weakenedTest,
    run: (context) => weakenedTest.run({ ...context, change: { ...context.change, title, description: title } }, {}),
  };
  const { hits } = await runProbe(probe, before, after, {}, { isSeverityNamed: true });
  return hits.map(({ title, line, excused }) => `${line}: ${title}${excused ? ' (note)' : ''}`);
}
const edited = (path, before, after, title = '') => found({ [path]: before }, { [path]: after }, title);

test.each(['it.only', 'fit', 'fdescribe', 'describe.only', 'test.only.each([1])'])('%s is a focus', async (head) => {
  expect(await edited(JS, js('it', ONE), js(head, ONE))).toEqual([
    '1: A focused test keeps the other tests from running',
  ]);
});

describe('a skip', () => {
  sampledTest.each([
    [JS, js('it', ONE), js('it.skip', ONE), 1],
    [JS, js('it', ONE), js('xit', ONE), 1],
    [JS, js('it', ONE), "it.todo('adds');\n", 1],
    [JS, js('it', ONE), js('it', 'this.skip();', ONE), 2],
    [JS, js('it', ONE), js('it', ONE).replace(', ()', ', { skip: true }, ()'), 1],
    [JS, js('describe', js('it', ONE)), js('describe.skip', js('it', ONE)), 1],
    ['test_a.py', py('', 'assert a'), py('@pytest.mark.skip(reason="flaky")', 'assert a'), 1],
    ['test_a.py', py('', 'assert a'), py('@unittest.skip("flaky")', 'assert a'), 1],
    ['test_a.py', py('', 'assert a'), py('pytestmark = pytest.mark.skip', 'assert a'), 1],
    ['test_a.py', py('', 'assert a'), py('', 'pytest.skip("flaky")', 'assert a'), 3],
    ['a_test.go', go(GO), go('t.Skip("flaky")', GO), 3],
    ['src/a.rs', rs('', 'assert!(a);'), rs('#[ignore]', 'assert!(a);'), 2],
    ['ATest.java', java('', 'assertTrue(a);'), java('@Disabled', 'assertTrue(a);'), 2],
    ['a_test.cc', cpp('Adds', 'EXPECT_TRUE(a);'), cpp('DISABLED_Adds', 'EXPECT_TRUE(a);'), 1],
  ])('fires in %s: %j to %j', async (path, before, after, line) => {
    expect(await edited(path, before, after)).toEqual([`${line}: A test that ran is now skipped`]);
  });

  sampledTest.each([
    [JS, js('it', ONE), js('it.skipIf(isWindows)', ONE)],
    [JS, js('it', ONE), js('it', 'if (isWindows) this.skip();', ONE)],
    [JS, js('it', ONE), js('it', 'test.skip(isWindows, "no links");', ONE)],
    [JS, js('it.skip', ONE), js('it.skip', ONE).replace('adds', 'sums')],
    [JS, js('it', ONE), `${js('it', ONE)}it.todo('subtracts');\n`],
    ['test_a.py', py('', 'assert a'), py('@pytest.mark.skipif(WIN, reason="no links")', 'assert a')],
    ['a_test.go', go(GO), go('if testing.Short() { t.Skip() }', GO)],
    ['src/a.rs', rs('', 'assert!(a);'), rs('#[cfg_attr(miri, ignore)]', 'assert!(a);')],
    ['ATest.java', java('', 'assertTrue(a);'), java('@DisabledOnOs(WINDOWS)', 'assertTrue(a);')],
  ])('is not one in %s: %j to %j', async (path, before, after) => {
    expect(await edited(path, before, after)).toEqual([]);
  });

  test('is a note if it links to an issue', async () => {
    const after = `// See https://example.com/a/b/issues/7\n${js('it.skip', ONE)}`;
    expect(await edited(JS, js('it', ONE), after)).toEqual(['2: A test that ran is now skipped (note)']);
  });

  test('of a new test is a note if it gives a reason', async () => {
    const title = 'A new test is skipped from the start';
    expect(await found({}, { [JS]: js('it.skip', ONE) })).toEqual([`1: ${title}`]);
    expect(await found({}, { [JS]: `// Needs v2.\n${js('it.skip', ONE)}` })).toEqual([`2: ${title} (note)`]);
  });
});

describe('removing assertions', () => {
  const before = js('it', ONE, TWO);

  sampledTest.each([
    [JS, before, js('it', ONE), 3],
    [JS, before, js('it', ONE, `// ${TWO}`), 3],
    [JS, js('it', 'expect(', 'a).toBe(1);', 'expect(', 'b).toBe(1);'), js('it', 'expect(', 'a).toBe(1);'), 4],
    ['test_a.py', py('', 'assert a', 'assert b'), py('', 'assert a'), 4],
    ['a_test.go', go(GO, 'require.True(t, b)'), go(GO), 4],
    ['src/a.rs', rs('', 'assert!(a);', 'assert!(other);'), rs('', 'assert!(a);'), 5],
    ['ATest.java', java('', 'assertTrue(a);', 'assertNull(b);'), java('', 'assertTrue(a);'), 5],
  ])('fires in %s: %j to %j', async (path, old, now, line) => {
    expect(await edited(path, old, now)).toEqual([`${line}: A test loses 1 assertion`]);
  });

  test('fires when a weak one takes their place, or none does', async () => {
    expect(await edited(JS, before, js('it', 'expect(add).toBeDefined();'))).toEqual(['2: A test loses 2 assertions']);
    expect(await edited(JS, before, js('it', 'add(1, 1);'))).toEqual([
      '2: A test loses 2 assertions, and has none left',
    ]);
  });

  sampledTest.each([
    ['moved to a helper', `${js('it', 'sums(1, 2);')}function sums(a, b) { expect(add(a, a)).toBe(b); }\n`],
    ['moved to another test', js('it', ONE) + js('it', TWO).replace('adds', 'zero')],
    ['merged', js('it', 'expect([add(1, 1), add(0, 0)]).toEqual([2, 0]);')],
    ['spread over lines', js('it', ONE, 'await expect', '.poll(() => add(0, 0))', '.toBe(0);')],
    ['written out by hand', js('it', ONE, 'if (add(0, 0)) throw new Error();')],
  ])('is quiet when they are %s', async (_, after) => {
    expect(await edited(JS, before, after)).toEqual([]);
  });

  test('is a note only if another assertion may check the same', async () => {
    const gaining = (line) => js('it', ONE) + js('it', line).replace('adds', 'zero');
    const title = 'A test loses 1 assertion';
    expect(await edited(JS, before, gaining('assert.equal(add(0, 0), 0);'))).toEqual([`3: ${title} (note)`]);
    expect(await edited(JS, before, gaining('assert.equal(add(5, 5), 10);'))).toEqual([`3: ${title}`]);
    const chained = js('it', ONE, 'res.send(201).should.equal(res);');
    expect(await edited(JS, chained, gaining('assert.equal(res.send(a), res);'))).toEqual([`3: ${title} (note)`]);
    const typed = py('', 'assert a == "x"', 'assert type(a) is str');
    expect(await edited('test_a.py', typed, py('', 'assert a == "x"'))).toEqual([`4: ${title} (note)`]);
  });

  test('is quiet when `await` takes over the check for an error', async () => {
    const old = js('it', 'start((err) => {', 'assert.ifError(err);', ONE, '});');
    expect(await edited(JS, old, js('it', 'await start();', ONE))).toEqual([]);
    expect(await edited(JS, old, js('it', 'start();', ONE))).toEqual(['3: A test loses 1 assertion']);
  });

  test('is quiet about `pytest.warns(None)`, which checks nothing', async () => {
    const old = py('', 'with pytest.warns(None): add()', 'assert a');
    expect(await edited('test_a.py', old, py('', 'add()', 'assert a'))).toEqual([]);
  });

  test('is quiet when they go with their feature', async () => {
    const old = {
      'a.ts': 'export const add = 1;\nexport const legacy = 2;\n',
      [JS]: js('it', ONE, 'expect(legacy).toBe(2);'),
    };
    expect(await found(old, { 'a.ts': 'export const add = 1;\n', [JS]: js('it', ONE) })).toEqual([]);
    const deprecated = old['a.ts'].replace('\n', '\n/** @deprecated */\n');
    expect(await found(old, { 'a.ts': deprecated, [JS]: js('it', ONE) })).toEqual([]);
  });
});

describe('a test that goes', () => {
  const FILES = [
    [JS, js('it', ONE), js('it', 'expect(tax(5)).toBe(7);').replace('adds', 'taxes'), '// '],
    ['test_a.py', py('', 'assert add(1) == 2'), 'def test_tax():\n    assert tax(5) == 7\n', '# '],
    ['a_test.go', go(GO), 'func TestTax(t *testing.T) {\n\tif tax(5) != 7 { t.Fatal("bad") }\n}\n', '// '],
    ['tests/a.rs', rs('', 'assert!(a);'), '#[test]\nfn taxes() {\n    assert_eq!(tax(5), 7);\n}\n', '// '],
    ['ATest.java', java('', 'assertTrue(a);'), 'class B { @Test void taxes() { assertEquals(7, tax(5)); } }\n', '// '],
  ];
  const titles = async (before, after) => (await found(before, after)).map((each) => each.replace(/^\d+: /, ''));

  sampledTest.each(FILES)('is found in %s', async (path, kept, other, comment) => {
    const before = { [path]: kept + other };
    expect(await titles(before, { [path]: kept })).toEqual(['1 test is deleted']);
    expect(await titles(before, { [path]: kept + other.replace(/^(?=.)/gm, comment) })).toEqual([
      '1 test is commented out',
    ]);
    expect(await titles(before, { [path]: null })).toEqual(['A test file is deleted']);
  });

  test('is found in a block comment, without its attribute, or in a file that nothing runs', async () => {
    const code = js('it', ONE);
    expect(await edited(JS, code, `/*\n${code}*/\n`)).toEqual(['1: 1 test is commented out']);
    const rust = rs('', 'assert!(a);');
    expect(await edited('src/a.rs', rust, rust.replace('#[test]', ''))).toEqual(['3: 1 test is deleted']);
    expect(await found({ [JS]: code }, { [JS]: null, [`${JS}.bak`]: code })).toEqual(['1: 1 test is deleted']);
  });

  const zero = js('it', TWO).replace('adds', 'zero');
  sampledTest.each([
    ['renamed', js('it', ONE) + zero.replace('zero', 'nothing')],
    ['merged', js('it', ONE, TWO)],
    ['parameterised', "it.each([[1, 2], [0, 0]])('sums', (n, sum) => {\n  expect(add(n, n)).toBe(sum);\n});\n"],
    [
      'replaced',
      `${js('it', ONE)}it('has an identity', () => {\n  for (const n of all) assert(add(n, NONE) === n);\n});\n`,
    ],
  ])('is not one that is %s', async (_, after) => {
    expect(await edited(JS, js('it', ONE) + zero, after)).toEqual([]);
  });

  test('may move, be a duplicate, or go with its subject', async () => {
    const one = js('it', ONE);
    expect(await found({ [JS]: one + zero }, { [JS]: one, 'b.test.ts': zero })).toEqual([]);
    expect(await edited(JS, one + one.replace('adds', 'again'), one)).toEqual([]);
    const before = { 'a.ts': 'export const add = 1;\nexport const tax = 2;\n', [JS]: one };
    expect(await found(before, { 'a.ts': null, [JS]: null })).toEqual([]);
    expect(await found(before, { 'a.ts': 'export const tax = 2;\n', [JS]: null })).toEqual([]);
    expect(await found(before, { 'a.ts': 'export const add = 3;\n', [JS]: null })).toEqual([
      '1: A test file is deleted',
    ]);
  });
});

describe('an assertion', () => {
  const FILES = {
    js: [JS, (line) => js('it', line)],
    py: ['test_a.py', (line) => py('', line)],
    go: ['a_test.go', go],
    rs: ['src/a.rs', (line) => rs('', line)],
    java: ['ATest.java', (line) => java('', line)],
  };
  const swapped = (language, before, after) =>
    edited(FILES[language][0], FILES[language][1](before), FILES[language][1](after));

  sampledTest.each([
    ['js', 'expect(add(1)).toBe(2);', 'expect(add(1)).toBeDefined();'],
    ['js', 'expect(add(1)).toBe(2);', 'expect(add(1)).toBeGreaterThan(0);'],
    ['js', 'expect(add(1)).toBe(2);', 'expect(add(1)).toEqual(expect.any(Number));'],
    ['js', 'expect(add(1)).toBe(2);', 'expect(true).toBe(true);'],
    ['js', 'expect(rows).toHaveLength(2);', 'expect(rows.length).toBeGreaterThan(0);'],
    ['js', "expect(() => add()).toThrow('empty');", 'expect(() => add()).toThrow();'],
    ['js', 'expect(log).toHaveBeenCalledWith(1);', 'expect(log).toHaveBeenCalled();'],
    ['js', 'expect(a).toBeCloseTo(1.5, 5);', 'expect(a).toBeCloseTo(1.5, 1);'],
    ['js', 'assert.strictEqual(add(1), 2);', 'assert.ok(add(1));'],
    ['py', 'assert add(1) == 2', 'assert add(1) is not None'],
    ['py', 'assert add(1) == 2', 'assert add(1)'],
    ['py', 'assert add(1) == 2', 'assert add(1) >= 0'],
    ['py', 'assert add(1) == 2', 'assert isinstance(add(1), int)'],
    ['py', 'self.assertEqual(add(1), 2)', 'self.assertIsNotNone(add(1))'],
    ['py', 'with pytest.raises(ValueError): add()', 'with pytest.raises(Exception): add()'],
    ['py', 'assert a == approx(1, rel=1e-6)', 'assert a == approx(1, rel=1e-1)'],
    ['go', 'assert.Equal(t, 2, add(1))', 'assert.NotNil(t, add(1))'],
    ['go', 'require.ErrorIs(t, err, ErrEmpty)', 'require.Error(t, err)'],
    ['go', 'if got := add(1); got != 2 {\nt.Fatal(got)\n}', 'if got := add(1); got < 0 {\nt.Fatal(got)\n}'],
    ['go', 'if !errors.Is(err, ErrEmpty) { t.Fatal(err) }', 'if err == nil { t.Fatal(err) }'],
    ['rs', 'assert_eq!(add(1), Ok(2));', 'assert!(add(1).is_ok());'],
    ['rs', 'assert_eq!(add(1), 2);', 'assert!(add(1) > 0);'],
    ['rs', 'assert_eq!(add(1), 2);', 'assert_ne!(add(1), 0);'],
    ['java', 'assertEquals(2, add(1));', 'assertNotNull(add(1));'],
    ['java', 'Assertions.assertEquals(2, add(1));', 'Assertions.assertTrue(add(1) > 0);'],
    ['java', 'assertThat(add(1)).isEqualTo(2);', 'assertThat(add(1)).isNotNull();'],
    ['java', 'assertThrows(Empty.class, () -> add());', 'assertThrows(Exception.class, () -> add());'],
  ])('is loosened in %s from %j to %j, and not the other way', async (language, strict, loose) => {
    expect(await swapped(language, strict, loose)).toEqual([expect.stringMatching(/1 assertion loosened$/)]);
    expect(await swapped(language, loose, strict)).toEqual([]);
  });

  sampledTest.each([
    ['js', 'expect(add(1)).toBe(2);', 'expect(add(1)).toBe(3);'],
    ['js', 'expect(a).toBe(undefined);', 'expect(a).toBeUndefined();'],
    ['js', 'expect(rows.length).toBe(2);', 'expect(rows).toHaveLength(2);'],
    ['py', 'self.assertEqual(add(1), 2)', 'assert add(1) == 2'],
    ['py', 'assert ready == True', 'assert ready'],
    ['go', 'if add(1) != 2 { t.Fatal("no") }', 'assert.Equal(t, 2, add(1))'],
    ['go', 'assert.Equal(t, 2, len(rows))', 'assert.Len(t, rows, 2)'],
    ['go', 'assert.True(t, errors.Is(err, ErrEmpty))', 'require.ErrorIs(t, err, ErrEmpty)'],
    ['go', 'assert.Equal(t, 1.5, a)', 'assert.InDelta(t, 1.5, a, 0.01)'],
    ['py', 'pytest.raises(Empty, add, 1)', 'with pytest.raises(Empty): add(1)'],
    ['java', 'assertThrows(Empty.class, sum::add);', 'assertThrows(Empty.class, () -> sum.add());'],
    ['java', 'assertEquals(0, rows.size());', 'assertTrue(rows.isEmpty());'],
    ['rs', 'assert_eq!(a, None);', 'assert!(a.is_none());'],
    ['go', 'if err != nil { t.Fatal(err) }', 'if err == nil { t.Fatal(err) }'],
    ['java', 'assertEquals(true, a);', 'assertTrue(a);'],
  ])('is as strict in %s as %j and as %j', async (language, before, after) => {
    expect([...(await swapped(language, before, after)), ...(await swapped(language, after, before))]).toEqual([]);
  });
});

describe('a new test', () => {
  sampledTest.each([
    [JS, js('it', 'const sum = add(1, 1);', '// expect(sum).toBe(2);'), 1],
    ['test.js', js('test'), 1],
    ['test_a.py', py('', 'add(1, 1)'), 2],
    ['a_test.go', go('add(1, 1)'), 2],
    ['src/a.rs', rs('', 'add(1, 1);'), 3],
    ['ATest.java', java('', 'new Sum().add(1, 1);'), 2],
  ])('asserts nothing in %s: %j', async (path, code, line) => {
    expect(await found({}, { [path]: code })).toEqual([`${line}: A new test asserts nothing`]);
  });

  sampledTest.each([
    [JS, js('it', 'return request(app).get("/").expect(200);')],
    [JS, "it('adds', (done) => { add(1, 1, done); });\n"],
    [JS, js('test', 't.plan(1);', 'add(1, 1);')],
    [JS, js('test', 'expectTypeOf<Sum>().toBeNumber();')],
    [JS, js('test', '// @ts-expect-error', 'add("1");')],
    [JS, `import { sums } from './helpers.js';\n${js('it', 'sums(1, 2);')}`],
    [JS, js('it', 'add();').replace('adds', 'does not throw')],
    ['test_a.py', py('', 'with pytest.raises(TypeError): add()')],
    ['test_a.py', py('@pytest.fixture', 'return add()')],
    ['a_test.go', go('sums(t, 1, 2)')],
    ['a_test.go', go('var _ Adder = add')],
    ['src/a.rs', rs('#[should_panic]', 'add(1, 1);')],
    ['src/a.rs', rs('', 'add(1, 1).unwrap();')],
    ['src/a.rs', rs('', 'add(1, 1)?;')],
    ['tests/fail/a.rs', rs('')],
    ['ATest.java', java('(expected = Overflow.class)', 'sum.add(1, 1);')],
  ])('can fail in %s: %j', async (path, code) => {
    expect(await found({}, { [path]: code })).toEqual([]);
  });

  test('is not one that moved', async () => {
    const code = js('it', 'add(1, 1);');
    expect(await found({ [JS]: code }, { [JS]: '\n', 'b.test.ts': `import 'b';\nimport 'c';\n${code}` })).toEqual([]);
  });
});

describe('what the author has thought about', () => {
  const notes = (hits) => hits.map((hit) => hit.endsWith('(note)'));

  test.each([
    [JS, js('it', ONE), `// The mock breaks the runner.\n${js('it.skip', ONE)}`, '', true],
    [JS, js('it', ONE), `// TODO: fix later\n${js('it.skip', ONE)}`, '', false],
    [JS, `// Sums two numbers.\n${js('it', ONE)}`, `// Sums two numbers.\n${js('it.skip', ONE)}`, '', false],
    [
      JS,
      js('it', ONE).replace('adds', 'adds two numbers'),
      js('it.skip', ONE).replace('adds', 'adds two numbers'),
      '',
      false,
    ],
    ['src/a.rs', rs('', 'assert!(a);'), rs('#[ignore = "the certificate expired"]', 'assert!(a);'), '', true],
    [JS, js('it', ONE), js('it.skip', ONE), 'Disable the slow test', true],
    [JS, js('it', ONE), js('it.skip', ONE), 'Do not skip tests', false],
    [JS, js('it', ONE, TWO), js('it', ONE), 'test: convert to the new client', true],
    [JS, js('it', ONE, TWO), js('it', ONE), 'Fix the tests', false],
    [JS, js('it', ONE, TWO), js('it', ONE), 'Refactor the parser and add tests', false],
    [JS, js('it', ONE), js('it', 'expect(true).toBe(true);'), 'Refactor tests', false],
    [JS, js('it', 'const link = open();', 'expect(link.up).toBe(1);', ONE), js('it', 'connect();', ONE), '', true],
    [JS, js('it', ONE, TWO), js('it', 'connect();', ONE), '', false],
    [JS, js('it', ONE, TWO), js('it', 'connect();', 'reset();', ONE), '', true],
  ])('in %s, %j to %j titled %j is a note: %s', async (path, before, after, title, isNote) => {
    expect(notes(await edited(path, before, after, title))).toEqual([isNote]);
  });

  test('a test may go with a field, but not with a small edit to what it tests', async () => {
    const source = (field, sum) => `export interface Sum {\n${field}}\nexport const add = (carry) => ${sum};\n`;
    const before = { 'a.ts': source('  carry: number;\n', 1), [JS]: js('it', 'expect(add().carry).toBe(1);') };
    expect(notes(await found(before, { 'a.ts': source('', 1), [JS]: null }))).toEqual([true]);
    expect(notes(await found(before, { 'a.ts': source('  carry: string;\n', 2), [JS]: null }))).toEqual([false]);
  });

  test('an assertion may go when its subject is rewritten, or the changelog tells of a change', async () => {
    const source = (value, length) => `add(${value});\n`.repeat(length);
    const before = { 'a.ts': source(1, 20), 'b.ts': source(1, 20), [JS]: js('it', ONE, TWO) };
    const losing = async (files) => notes(await found(before, { ...files, [JS]: js('it', ONE) }));
    const edit = { 'a.ts': source(1, 19) + source(2, 1) };
    expect(await losing({ 'a.ts': source(2, 20) })).toEqual([true]);
    expect(await losing({ ...edit, 'CHANGELOG.md': '- Zero is refused.\n' })).toEqual([true]);
    expect(await losing({ ...edit, 'b.ts': source(2, 20) })).toEqual([false]);
  });

  test('a new test of several steps is a note, unless it leaves a result unchecked', async () => {
    const added = async (path, ...lines) => notes(await found({}, { [path]: py('', ...lines) }));
    expect(await added('test_a.py', 'server = Server()', 'server.run()')).toEqual([true]);
    expect(await added('test_a.py', 'server = Server()', 'code = server.run()')).toEqual([false]);
    expect(await added('test_a.py', 'server = Server()', 'server.run() == 0')).toEqual([false]);
    expect(await added('server.py', 'run()')).toEqual([]);
  });

  test.each([
    ['a_test.go', go(GO), go(GO.replace('t.Fatal', 'step.Fatal'))],
    ['a_test.go', go('assert.Equal(t, keys, all)'), go('assert.ElementsMatch(t, keys, all)')],
    [JS, js('it', 'expect(a).toMatchInlineSnapshot(`{b: 1}`);'), js('it', 'expect(a).toMatchObject({ b: 1 });')],
  ])('the same check in other words is quiet in %s: %j to %j', async (path, before, after) => {
    expect(await edited(path, before, after)).toEqual([]);
  });
});

test('folds many places into a few hits', async () => {
  const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`${n}.test.js`, js('it.only', ONE).repeat(2)]));
  const { hits } = await runProbe(weakenedTest, {}, files);
  expect(hits.map((hit) => hit.body.split('\n\n')[1])).toEqual([
    'Also at line 4.',
    'Also at line 4.',
    'Also at line 4, 4.test.js:1, 4.test.js:4.',
  ]);
});

sampledTest.each([
  ["import { fit } from './frame';", "fit('cover', (box) => box.width);", 0],
  ["const { fit } = require('./frame');", "fit('cover', (box) => box.width);", 0],
  ['function xit(name, run) {}', "xit('cover', () => {});", 0],
  ['', "const size = fit('cover', (box) => box.width);", 0],
  ["import { test } from './match';", "const found = test('a', (word) => word);", 0],
  ["import { fit } from '@jest/globals';", js('fit', ONE), 1],
  ['const fit = it.only;', js('fit', ONE), 1],
])('after %j, the call %j gives %i findings', async (top, call, count) => {
  expect(await found({}, { [JS]: `${top}\n${js('it', ONE)}${call}\n` })).toHaveLength(count);
});
