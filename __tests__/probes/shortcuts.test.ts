import { expect, test } from '@jest/globals';
import { complexity } from '../../src/probes/maintainability/complexity.js';
import { duplicate } from '../../src/probes/structure/duplicate.js';
import { lacks } from '../../src/syntax/lacks.js';
import { topLevelParts } from '../../src/syntax/top-level-parts.js';
import { runProbe } from './run-probe.js';

const rows = (count, row) => Array.from({ length: count }, (_, i) => `${row(i)}\n`).join('');
const nest = (depth) => `${rows(depth, (i) => `\tif (a > ${i}) {`)}\twork();\n${'\t}\n'.repeat(depth)}`;
const flat = rows(12, (i) => `\tif (a > ${i}) work();`);
const c = (body) =>
  `#ifdef A\nint first(void)\n{\n\treturn '}';\n}\n\nint price(int a)\n{\n${body}}\n#endif\nint last;\n`;

test.each([
  ['new branches', nest(2), nest(7), 'from a complexity of 3 to 28'],
  ['one branch around old ones', flat, `\twhile (more) {\n${flat}\t}\n`, 'from a complexity of 12 to 25'],
])('a part of a C file shows growth by %s', async (_, before, after, title) => {
  const { hits } = await runProbe(complexity, { 'a.c': c(before) }, { 'a.c': c(after) });
  expect(hits).toMatchObject([{ title: expect.stringContaining(title) }]);
});

test('C is cut after outermost blocks, unless its braces do not add up', () => {
  const ends = (text) => topLevelParts(text.split('\n')).map(({ endLine }) => endLine);
  expect(ends('f() {\n/* }\n */ g("{");\n}\nh() {\nif (a) {\n}\n}\nint i;')).toEqual([4, 8, 9]);
  expect(ends('f() {\n}\n#if A\ng(a) {\n#else\ng(b) {\n#endif\n}')).toEqual([8]);
});

test.each([
  ['emptyHandlers', 'a.c', '/* to catch errors */', true],
  ['emptyHandlers', 'a.cc', 'try { f(); } catch\n(...) {}', false],
  ['emptyHandlers', 'a.sh', 'make || exit 1', true],
  ['emptyHandlers', 'a.sh', 'make || \\\n  true', false],
  ['tests', 'a.c', 'int main() {}', true],
  ['tests', 'a.cc', 'TEST(Cart, Adds) {}', false],
  ['tests', 'minified.js', 'a();'.repeat(2000), false],
])('whether the text rules out %s in %s, case %#', (fact: any, path, text, expected) => {
  expect(lacks(fact, path, text.split('\n'))).toBe(expected);
});

test('a copy is found though each line of the original but two ends in a comment', async () => {
  const code = (end) => rows(12, (i) => `update stock set amount = amount + ${i} where id = ${i};${i > 1 ? end : ''}`);
  const { hits } = await runProbe(duplicate, { 'a.sql': code(' -- restock') }, { 'b.sql': code('') });
  expect(hits).toMatchObject([{ title: '12 lines of code already exist in a.sql' }]);
});
