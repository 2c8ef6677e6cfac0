import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { changeOf } from '../support/read-change.js';
import { createRepo, linesOf } from '../support/repo.js';
import { seeded } from '../support/seeded.js';
import { slowTest } from '../support/tiers.js';

const STATUSES = { A: 'added', M: 'modified', D: 'deleted', R: 'renamed' };
const line = fc.oneof(
  fc.constantFrom(
    '',
    '}',
    '@@ -1,2 +3,4 @@',
    'index 1..2',
    'diff --git a/a b/a',
    '-- a',
    '++ b',
    '\\ No newline',
    '日本\u2028語',
  ),
  fc.nat(500).map((n) => `call(${n});`),
  fc.nat(3).map((n) => 'é'.repeat(99 + n)),
);
const lines = (maxLength) => fc.array(line, { maxLength, size: 'max' });
const name = fc.string({ unit: fc.constantFrom(...'a é"\\\t\n*?[:-!#'.split('')), maxLength: 4 });
const file = fc.record({
  name,
  before: lines(40),
  edits: fc.array(fc.tuple(fc.nat(40), fc.nat(3), lines(3)), { maxLength: 4 }),
  fate: fc.constantFrom('edit', 'edit', 'move', 'move', 'add', 'delete'),
  ending: fc.constantFrom('\n', '\n', '\r\n'),
});

/** Each side's lines, by path. */
function sidesOf(files) {
  const [base, head] = [new Map(), new Map()];
  for (const [i, { name, before, edits, fate, ending }] of files.entries()) {
    const after = edits.reduce((text, [at, count, added]) => text.toSpliced(at, count, ...added), before);
    if (fate !== 'add') base.set(`${name}${i}.txt`, { lines: before, ending });
    if (fate !== 'delete') head.set(`${fate === 'move' ? 'new/' : ''}${name}${i}.txt`, { lines: after, ending });
  }
  return { base, head };
}

function commit(repo, side) {
  repo.git('rm', '-rq', '--ignore-unmatch', '.');
  const texts = [...side].map(([path, { lines, ending }]) => [path, lines.map((each) => each + ending).join('')]);
  repo.commit('Next', Object.fromEntries(texts));
}

/** What `git diff` tells a person: each file's status and paths, and its hunks' headers. */
function accordingToGit(repo) {
  const diff = (...flags) => repo.git('diff', '--find-renames', ...flags, 'HEAD~1', 'HEAD');
  const patches = diff('--unified=0', '--ignore-cr-at-eol').split(/(?:^|\n)(?=diff --git )/);
  const fields = diff('--name-status', '-z').split('\0');
  const files = [];
  while (fields.length > 1) {
    const status = STATUSES[fields.shift()[0]];
    const [oldPath, path] = status === 'renamed' ? fields.splice(0, 2) : [null, fields.shift()];
    files.push({ status, oldPath, path, headers: patches[files.length].match(/(?<=\n)@@ .*? @@/g) ?? [] });
  }
  return files;
}

const range = (start, count) => (count === 1 ? start : `${count === 0 ? start - 1 : start},${count}`);
const headerOf = (hunk) => `@@ -${range(hunk.oldStart, hunk.oldCount)} +${range(hunk.newStart, hunk.newCount)} @@`;

test("statuses, paths and hunks are git's, and the lines are those that were written", async () => {
  const repo = createRepo();
  const property = fc.asyncProperty(fc.array(file, { minLength: 1, maxLength: 40, size: 'max' }), async (files) => {
    const { base, head } = sidesOf(files);
    commit(repo, base);
    commit(repo, head);
    const { change } = await changeOf(repo);
    const read = change.files.map(({ status, oldPath, path, hunks }) => ({
      status,
      oldPath,
      path,
      headers: hunks.map(headerOf),
    }));
    expect(read).toEqual(accordingToGit(repo));
    for (const { path, oldPath, before, after } of change.files) {
      expect([before, after]).toEqual([base.get(oldPath ?? path)?.lines ?? [], head.get(path)?.lines ?? []]);
    }
  });
  await fc.assert(property, { ...seeded(10), endOnFailure: true });
}, 600_000);

const oddLine = fc.constantFrom(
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
    lines: fc.array(oddLine, { maxLength: 12, size: 'max' }),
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

slowTest('across encodings, links and modes, the hunks turn `before` into `after`', async () => {
  const repo = createRepo();
  const property = fc.asyncProperty(tree, async (files) => {
    repo.commit('Next', files);
    const { change } = await changeOf(repo);
    const listed = repo.git('diff', '--name-only', '-z', '--find-renames', 'HEAD~1', 'HEAD');
    expect(change.files.map((file) => file.path)).toEqual(listed.split('\0').slice(0, -1));
    for (const file of change.files) expect(apply(file)).toEqual(file.after);
  });
  // Each run is compared with the one before it, so a failure cannot be shrunk.
  await fc.assert(property, { ...seeded(50), endOnFailure: true });
});
