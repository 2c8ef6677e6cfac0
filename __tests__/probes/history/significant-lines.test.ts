import { expect, test } from '@jest/globals';
import { isSignificantPath, lineShifts, significantLine } from '../../../src/probes/history/significant-lines.js';

test('a line is the same after reformatting', () => {
  expect(significantLine("\t\tsend( 'job', 3 );")).toBe('send("job",3)');
  expect(significantLine('send("job", 3),')).toBe('send("job",3)');
});

test.each([
  '        }',
  '  } else {',
  '// ------------',
  '1, 2, 3, 4, 5, 6,',
  '"version": "1.2.3",',
  "__version__ = '2.0'",
  '#define SHOP_VERSION "8.1.0"',
  '<version>1.2.3</version>',
])('%j says too little', (line) => {
  expect(significantLine(line)).toBeNull();
});

test.each(['serde = { version = "1.0.9" }', 'node-version: 22', 'if (version > 3) upgrade();', 'FROM node:22.1'])(
  '%j counts',
  (line) => {
    expect(significantLine(line)).not.toBeNull();
  },
);

test('a path counts unless it is a changelog, a lock file or vendored', () => {
  const counted = ['src/history.ts', 'src/changes/apply.go', 'package.json', 'docs/guide.md'];
  const others = ['History.md', 'a/CHANGES.rst', 'RELEASE-NOTES', '.changeset/a.md', 'yarn.lock', 'third_party/a.c'];
  expect([...counted, ...others].filter(isSignificantPath)).toEqual(counted);
});

test('lines shift when their number changes, not their place', () => {
  const [a, b, c] = ['first(line)', 'second(line)', 'third(line)'];
  expect(lineShifts([a, b, b], [b, c, `  ${a};`])).toEqual([
    [b, 2, 1],
    [c, 0, 1],
  ]);
});
