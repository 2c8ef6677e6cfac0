import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { denyList } from '../../src/drive/guard/deny-list.js';
import { isInScope, scopeProblem, tidyScope } from '../../src/drive/guard/scope.js';
import { globProblem, matchGlobs } from '../../src/system/match-globs.js';
import { createRepo } from '../support/repo.js';
import { seeded } from '../support/seeded.js';

// Git's own pathspecs are the oracle, on one index that holds every path made of these names.
const FOLDERS = ['a', 'ab', 'A', '.a', 'a b', '(a)', 'é+'];
const FILES = ['a.ts', 'ab.ts', '.b', 'b', 'a\nb'];
const under = (paths) => FOLDERS.flatMap((folder) => paths.map((path) => `${folder}/${path}`));
const PATHS = [...FILES, ...under(FILES), ...under(under(FILES))];

const repo = createRepo();
const blob = repo.git('rev-parse', 'HEAD:README.md');
repo.git('read-tree', '--empty');
repo.git('update-index', '--add', ...PATHS.flatMap((path) => ['--cacheinfo', `100644,${blob},${path}`]));
const inOrder = (a, b) => (a < b ? -1 : 1);
const listed = (pathspecs) =>
  repo
    .git('ls-files', '-z', '--', ...pathspecs)
    .split('\0')
    .filter(Boolean)
    .toSorted(inOrder);
const matched = (matches) => PATHS.filter((path) => matches(path)).toSorted(inOrder);
const some = <Item>(item: fc.Arbitrary<Item>) => fc.array(item, { minLength: 1, maxLength: 3 });

test('a scope covers what git lists for it, however its entries are spelled', () => {
  const entry = fc.record({
    names: some(fc.constantFrom(...FOLDERS, ...FILES)),
    start: fc.constantFrom('', './'),
    slash: fc.constantFrom('/', '//', '/./'),
    end: fc.constantFrom('', '/', '/**', '/**/', '/.'),
  });
  const property = fc.property(some(entry), (entries) => {
    const written = entries.map(({ names, start, slash, end }) => start + names.join(slash) + end);
    expect(written.map(scopeProblem)).toEqual(written.map(() => null));
    const scope = written.map(tidyScope);
    expect(matched((path) => isInScope(path, scope))).toEqual(
      listed(entries.map(({ names }) => `:(literal)${names.join('/')}`)),
    );
  });
  fc.assert(property, seeded(60));
});

const glob: fc.Arbitrary<string> = some(
  fc.constantFrom(...FOLDERS, 'a.ts', 'b', '*', '**', '*.ts', 'a*', '?', '?b', '.*', '[ab]'),
)
  // Here `b/**` also matches a file named `b`, and to git it does not.
  .filter((parts) => parts.at(-1) !== '**' || FOLDERS.includes(parts.at(-2) ?? 'a'))
  .map((parts) => parts.join('/'));
/** A pattern that names a folder covers all in it. */
const pathspecs = (magic, globs) => globs.flatMap((each) => [`:(${magic})${each}`, `:(${magic})${each}/**`]);

test("the config's patterns match what git's do", () => {
  const property = fc.property(some(glob), fc.array(glob, { maxLength: 1 }), (include, exclude) => {
    const globs = [...include, ...exclude.map((each) => `!${each}`)];
    expect(globs.map(globProblem)).toEqual(globs.map(() => null));
    const out = exclude.length > 0 ? listed(pathspecs('glob', exclude)) : [];
    expect(matched(matchGlobs(globs))).toEqual(
      listed(pathspecs('glob', include)).filter((path) => !out.includes(path)),
    );
  });
  fc.assert(property, seeded(60));
});

test('a denied pattern counts at every depth and in any case', () => {
  const property = fc.property(some(glob), (globs) => {
    const deny = denyList(globs, []);
    expect(matched((path) => deny.covers(path))).toEqual(
      listed(
        pathspecs(
          'glob,icase',
          globs.map((each) => `**/${each}`),
        ),
      ),
    );
  });
  fc.assert(property, seeded(60));
});
