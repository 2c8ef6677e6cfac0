import { expect, test } from '@jest/globals';
import { complexity } from '../../src/probes/maintainability/complexity.js';
import { duplicate } from '../../src/probes/structure/duplicate/duplicate.js';
import { slowTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const rows = (count, row) => Array.from({ length: count }, (_, i) => `${row(i)}\n`).join('');
const nest = (depth) => `${rows(depth, (i) => `\tif (a > ${i}) {`)}\twork();\n${'\t}\n'.repeat(depth)}`;
const flat = rows(12, (i) => `\tif (a > ${i}) work();`);
const c = (body) =>
  `#ifdef A\nint first(void)\n{\n\treturn '}';\n}\n\nint price(int a)\n{\n${body}}\n#endif\nint last;\n`;

test.each([
  ['new branches', nest(2), nest(7), 'from a complexity of 3 to 28'],
  ['one branch around old ones', flat, `\twhile (more) {\n${flat}\t}\n`, 'from a complexity of 12 to 25'],
])('a C file shows growth by %s', async (_, before, after, title) => {
  const { hits } = await runProbe(complexity, { 'a.c': c(before) }, { 'a.c': c(after) });
  expect(hits).toMatchObject([{ title: expect.stringContaining(title) }]);
});

slowTest('a copy is found though each line of the original but two ends in a comment', async () => {
  const code = (end) => rows(12, (i) => `update stock set amount = amount + ${i} where id = ${i};${i > 1 ? end : ''}`);
  const { hits } = await runProbe(duplicate, { 'a.sql': code(' -- restock') }, { 'b.sql': code('') });
  expect(hits).toMatchObject([{ title: '12 lines of code already exist in a.sql' }]);
});
