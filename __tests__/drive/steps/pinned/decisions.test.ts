import { expect, test } from '@jest/globals';
import { changedSinceFrozen, touchesFrozen } from '../../../../src/drive/guard/frozen.js';
import { fillPaths } from '../../../../src/drive/guard/scope.js';
import { judgeEdits, outcomeOf, spreadOut } from '../../../../src/drive/steps/pinned/judge-edits.js';
import { applyBreak } from '../../../../src/review/index.js';

const edit = { path: 'a.py', line: 2, before: 'if a:', after: 'if not (a):' };
const ran = (code, ...statuses) => ({ code, isTimedOut: false, tests: statuses.map((status) => ({ status })) }) as any;

test.each([
  ['a failing test', ran(1, 'passed', 'failed'), 'noticed'],
  ['an endless loop', { code: null, isTimedOut: true, tests: null }, 'noticed'],
  ['a pass', ran(0, 'passed'), 'not noticed'],
  ['tests that do not load', ran(1, 'unloaded'), 'shows nothing'],
  ["a linter's failure", ran(1, 'passed'), 'shows nothing'],
  ['a failed build', null, 'shows nothing'],
])('an edit that ends in %s', (_, run, outcome) => {
  expect(outcomeOf(run)).toBe(outcome);
});

test('edits that show nothing count neither way, and alone they are no pass', () => {
  const judge = (...outcomes) =>
    judgeEdits(
      outcomes.map((outcome) => ({ edit, outcome })),
      { least: 80, possible: outcomes.length, tests: 2 },
    ).failure;
  expect(judge('noticed', 'noticed', 'noticed', 'noticed', 'not noticed', 'shows nothing')).toBeNull();
  expect(judge('noticed', 'not noticed', ...Array(8).fill('shows nothing'))).toMatch(
    /1 of 2 [^]*--- a\/a.py\n\+\+\+ b\/a.py\n@@ -2 \+2 @@\n-if a:\n\+if not \(a\):$/,
  );
  expect(judge('shows nothing')).toContain('failed to build or load');
});

test('a sample is spread over all the edits', () => {
  const all = [...Array(10).keys()];
  expect([spreadOut(all, 3), spreadOut(all, 40)]).toEqual([[0, 4, 7], all]);
});

test('an edit keeps the line endings, and the bytes of other lines', () => {
  const file = Buffer.from('# caf\xe9\r\nif a:\r\n  b\r\n', 'latin1');
  expect(applyBreak(file, edit).toString('latin1')).toBe('# caf\xe9\r\nif not (a):\r\n  b\r\n');
});

const frozen = { step: 'freeze', paths: ['t'], files: { 't/a': '1', 't/q': '2' } };

test('a new file in a frozen folder is refused, and one beside it is not', () => {
  expect(touchesFrozen([frozen], ['t/conftest.py'])).toContain('t/conftest.py is frozen, by the step freeze');
  expect(touchesFrozen([frozen], ['t2/a'])).toBeNull();
});

test.each([
  [{ 't/a': '1', 't/q': '2', other: '3' }, []],
  [{ 't/a': '1' }, []],
  [{ 't/a': '1', 't/q': 'edited' }, ['t/q']],
  [{ 't/q': '2', 't/new': '4' }, ['t/a', 't/new']],
])('a thawed file may be gone, and no frozen file may differ: %j', (files, changed) => {
  const tree = new Map(Object.entries<string>(files).map(([path, oid]) => [path, { oid }]));
  expect(changedSinceFrozen(frozen, tree, ['t/q'])).toEqual(changed);
});

test('a path from a variable is held to the rules of a scope', () => {
  expect(fillPaths(['{{m}}'], { m: ' ./lib/ ' })).toEqual(['lib']);
  for (const m of ['', '.', '../x', '/etc', '*.js']) expect(() => fillPaths(['{{m}}'], { m })).toThrow('{{m}} cannot');
});
