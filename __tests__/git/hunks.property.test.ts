import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { changeOf } from '../support/read-change.js';
import { createRepo, linesOf } from '../support/repo.js';

const line = fc.constantFrom(
  'a',
  'b',
  '',
  'café',
  '@@ -1 +1 @@',
  'index 1..2',
  '--- a',
  'a\r',
  '\uFEFFa',
  'x'.repeat(300),
);
const content = fc
  .record({
    shared: fc.constantFrom('', linesOf(12)),
    lines: fc.array(line, { maxLength: 12, size: 'max' }),
    ending: fc.constantFrom('\n', '\n', '\r\n'),
    closed: fc.boolean(),
    encoding: fc.constantFrom<BufferEncoding>('utf8', 'utf8', 'utf8', 'latin1', 'utf16le'),
  })
  .map(({ shared, lines, ending, closed, encoding }) =>
    Buffer.from(shared + lines.join(ending) + (closed ? ending : ''), encoding),
  );
const entry = fc.oneof(
  { weight: 6, arbitrary: content },
  fc.constantFrom<any>(null, null, { link: 'a.ts' }, { executable: 'a\nb\n' }),
);
const PATHS = ['a.ts', 'b c.py', 'é/d.go', '-e', 'f\n.txt', 'g/*.c'];
const tree = fc.record(Object.fromEntries(PATHS.map((path) => [path, entry])));

function apply({ before, after, hunks }) {
  const lines = [...before];
  for (const { oldStart, oldCount, newStart, newCount } of hunks.toReversed()) {
    lines.splice(oldStart - 1, oldCount, ...after.slice(newStart - 1, newStart - 1 + newCount));
  }
  return lines;
}

test("the hunks turn `before` into `after`, and the file list equals git's", async () => {
  const repo = createRepo();
  const property = fc.asyncProperty(tree, async (files) => {
    repo.commit('Next', files);
    const { change } = await changeOf(repo);
    const listed = repo.git('diff', '--name-only', '-z', '--find-renames', 'HEAD~1', 'HEAD');
    expect(change.files.map((file) => file.path)).toEqual(listed.split('\0').slice(0, -1));
    for (const file of change.files) expect(apply(file)).toEqual(file.after);
  });
  // Each run is compared with the one before it, so a failure cannot be shrunk.
  await fc.assert(property, { seed: 2, numRuns: 50, endOnFailure: true });
});
