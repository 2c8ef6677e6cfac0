import { expect, test } from '@jest/globals';
import { findQuote } from '../../src/review/grounding/find-quote.js';

const FILE = String.raw`function total(items) {
  // The tax is added once, after
  // every discount has been taken.
  if (items.length === 0) return null;
  log("no \"items\"\n");
  throw new Error('The cart is ' +
    'over its limit');
  return a < b && c;
}
task: >
  The missing binary stalled runs
  #60 to #63, so build it first.`.split('\n');

test.each([
  ['as it is', 'if (items.length === 0) return null;', 4, 4],
  ['with other white space', 'if(items.length===0)\n\treturn null;', 4, 4],
  ["with the dossier's prefix", '+ 4 |   if (items.length === 0) return null;', 4, 4],
  ['with prefixes on each line', '  3 | // every discount has been taken.\n+ 4 | if (items.length === 0)', 3, 4],
  ["with an editor's prefix", '4: if (items.length === 0) return null;', 4, 4],
  ["with grep's prefix", 'src/cart.js:4 | if (items.length === 0) return null;', 4, 4],
  ['with a diff marker', '+if (items.length === 0) return null;', 4, 4],
  ['with the line it replaced', '- 4 | if (!items) return 0;\n+ 4 | if (items.length === 0) return null;', 4, 4],
  ['in a fence', '```js\nif (items.length === 0) return null;\n```', 4, 4],
  ['as a wrapped comment, joined', 'The tax is added once, after every discount has been taken.', 2, 3],
  ['as wrapped YAML prose, joined', 'The missing binary stalled runs #60 to #63, so build it first.', 11, 12],
  ['as a wrapped string, joined', 'The cart is over its limit', 6, 7],
  ['with its escapes undone', 'log("no "items"\n");', 5, 5],
  ['escaped twice', 'return a < b && c;\\n}', 8, 9],
  ['with HTML entities', 'return a &lt; b &amp;&amp; c;', 8, 8],
  ['with other quotation marks', 'throw new Error(“The cart is ”', 6, 6],
  ['with an ellipsis', 'function total(items) {\n  ...\n  return a < b && c;', 1, 8],
  ['with an ellipsis for arguments', 'function total(...) {', 1, 1],
  ['with lines left out', '+ 1 | function total(items) {\n+ 4 | if (items.length === 0) return null;', 1, 4],
  ['with a remark added', 'return a < b && c; // <-- here', 8, 8],
  ["with the dossier's heading", '## cart.js (added)\n@@\n+ 1 | function total(items) {', 1, 1],
  ['cut short', 'if (items.length === 0)…', 4, 4],
])('finds a quote %s', (_, quote, line, endLine) => {
  expect(findQuote(FILE, quote)).toEqual([{ line, endLine }]);
});

test.each([
  ['another operator', 'if (items.length !== 0) return null;'],
  ['another number', 'if (items.length === 1) return null;'],
  ['one real line and one invented', 'if (items.length === 0) return null;\ndeleteEverything();'],
  ['parts out of order', 'return a < b && c; ... function total(items)'],
  ['nothing', ' \n'],
  ['scraps around an ellipsis', 'fu ... rn'],
  ['a lone brace', '}'],
  ['an ellipsis alone', '...'],
])('refuses a quote with %s', (_, quote) => {
  expect(findQuote(FILE, quote)).toEqual([]);
});

test('gives every place', () => {
  expect(findQuote(['retry();', '', 'retry();'], 'retry()').map(({ line }) => line)).toEqual([1, 3]);
});
