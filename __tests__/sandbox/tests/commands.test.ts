import { expect, test } from '@jest/globals';
import { openSuite, scripts } from './open-suite.js';

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '\n']));
const JS = empty('test/a.test.js', 'test/b.test.js', 'test/env.js', 'test/fixtures/c.test.js', 'test/a.test-d.ts');
const PYTHON = empty('tests/test_a.py', 'tests/conftest.py', 'tests/helpers.py', 'examples/test_b.py');
const manifest = (name, rest = '') => `[package]\nname = "${name}"\n${rest}`;
const RUST = {
  'Cargo.toml': manifest('top', '[workspace]\nmembers = ["sub"]\n'),
  'sub/Cargo.toml': manifest('sub', '[[test]]\nname = "own"\npath = "checks/run.rs"\n'),
  'src/parse.rs': '#[cfg(test)]\nmod tests {\n    #[test]\n    fn reads() {}\n}\n',
  'tests/big/part.rs': '#[test]\nfn part() {}\n',
  ...empty('src/lib.rs', 'tests/it.rs', 'tests/big/main.rs', 'tests/common/mod.rs', 'sub/checks/run.rs'),
};
const GO = empty(
  'go.mod',
  'a_test.go',
  'x/a_test.go',
  'x/b_test.go',
  'x/testdata/c_test.go',
  'y/go.mod',
  'y/d_test.go',
);

test.each([
  ['mocha --require test/env --check-leaks test/ other/', 'npx mocha --require test/env --check-leaks test/a.test.js'],
  ['nyc --check-coverage --lines 100 mocha "test/**/*.js"', 'npx mocha test/a.test.js'],
  ['cross-env "A=b c" c8 --100 node --test test/*.js', 'A="b c" node --test test/a.test.js'],
  ['npm run lint && npm run unit -- --timeout 9', 'npx borp --timeout 9 test/a.test.js'],
  ['run-s lint build unit', 'npx tsc && npx borp test/a.test.js'],
  ['node --run unit', 'npx borp test/a.test.js'],
  ['tsc --noEmit && vitest watch --coverage', 'npx vitest run --coverage.enabled=false test/a.test.js'],
  ['jest -c test/env.js --coverage', 'npx jest -c test/env.js --coverage=false --runTestsByPath test/a.test.js'],
  [
    'node --no-warnings node_modules/jest/bin/jest.js',
    'node --no-warnings node_modules/jest/bin/jest.js --coverage=false --runTestsByPath test/a.test.js',
  ],
  ['bun test --coverage', 'bun test ./test/a.test.js'],
  ['cd test && mocha .', '(cd test && npx mocha a.test.js)'],
  ['if [ -n "$A" ]; then mocha; fi', null],
  ['mocha --grep $npm_package_name', null],
  ['npm test', null],
  ['ava', null],
])('one file of the script %s', async (script, expected) => {
  const all = { test: script, lint: 'eslint .', build: 'tsc', unit: 'borp --check-coverage --lines 100' };
  const suite = await openSuite({ ...JS, ...scripts(all) }, 'npm test');
  expect(suite.commandFor(['test/a.test.js'])).toBe(expected);

  expect(suite.testFilesAmong(['test/a.test.js', 'test/fixtures/c.test.js', 'test/a.test-d.ts'])).toEqual([
    'test/a.test.js',
  ]);
});

const WORKSPACE = { 'p/package.json': scripts({ test: 'mocha' })['package.json'], ...empty('p/test/a.js') };
const COVERED = { ...PYTHON, 'pyproject.toml': '[tool.pytest.ini_options]\r\naddopts = [\r\n  "--cov=a",\r\n]\r\n' };

test.each([
  [
    'pnpm test',
    { ...JS, ...scripts({ pretest: 'node gen.js', test: 'mocha' }) },
    ['test/a.test.js'],
    'node gen.js && pnpm exec mocha test/a.test.js',
  ],
  ['pnpm -r test', WORKSPACE, ['p/test/a.js'], '(cd p && pnpm exec mocha test/a.js)'],
  ['npx c8 node --test', JS, ['test/a.test.js'], 'node --test test/a.test.js'],
  ['npx cross-env A=1 mocha', JS, ['test/a.test.js'], 'npx cross-env A=1 mocha test/a.test.js'],
  ['mocha', JS, ['test/env.js'], null],
  [
    'uv run --with pytest pytest -q tests',
    PYTHON,
    ['tests/test_a.py'],
    'uv run --with pytest pytest -q tests/test_a.py',
  ],
  [
    'coverage run --branch -m pytest -k tests',
    PYTHON,
    ['tests/test_a.py'],
    'python -m pytest -k tests tests/test_a.py',
  ],
  [
    'ruff check && poetry run pytest --cov a --cov-fail-under=90',
    PYTHON,
    ['tests/test_a.py'],
    'poetry run pytest tests/test_a.py',
  ],
  ['python3 -m pytest', COVERED, ['tests/test_a.py'], 'python3 -m pytest --no-cov tests/test_a.py'],
  ['pytest', {}, ["-it's $(a)_test.py"], String.raw`pytest './-it'\''s $(a)_test.py'`],
  ['pytest', PYTHON, ['tests/conftest.py'], null],
  ['pip install pytest', PYTHON, ['tests/test_a.py'], null],
  ['python -m unittest -v', PYTHON, ['tests/test_a.py'], 'python -m unittest -v tests/test_a.py'],
  [
    'python -m unittest discover tests',
    PYTHON,
    ['tests/test_a.py'],
    'python -m unittest discover -s tests -t tests -ptest_a.py',
  ],
  [
    'go vet ./... && go test -race -cover -tags a ./...',
    GO,
    ['x/a_test.go', 'x/b_test.go', ''],
    'go test -race -tags a ./x .',
  ],
  [
    'cargo test --all-features -- --nocapture',
    RUST,
    ['src/parse.rs', 'tests/big/part.rs'],
    'cargo test --all-features --lib --test big -- --nocapture',
  ],
  ['cargo test --workspace', RUST, ['sub/checks/run.rs'], 'cargo test -p sub --test own'],
  ['cargo test', RUST, ['sub/checks/run.rs'], null],
])('some files of %s', async (command, files, paths, expected) => {
  expect((await openSuite({ 'README.md': '', ...files }, command)).commandFor(paths)).toBe(expected);
});

test.each([
  ['pytest', PYTHON, ['tests/test_a.py', 'examples/test_b.py']],
  ['pytest', { ...PYTHON, 'tox.ini': '[pytest]\ntestpaths = tests\n' }, ['tests/test_a.py']],
  [
    'mocha test test/deep',
    empty('test/a.js', 'test/deep/b.js', 'test/other/c.js', 'test/support/d.js'),
    ['test/a.js', 'test/deep/b.js'],
  ],
  ['jest', JS, ['test/a.test.js', 'test/b.test.js']],
  ['go test ./...', GO, ['a_test.go', 'x/a_test.go', 'x/b_test.go']],
  ['cargo test', RUST, ['src/parse.rs', 'tests/big/part.rs', 'tests/it.rs', 'tests/big/main.rs']],
  ['make test', PYTHON, ['tests/test_a.py', 'examples/test_b.py']],
])('the test files of %s', async (command, files, expected) => {
  expect((await openSuite(files, command)).testFilesAmong(Object.keys(files))).toEqual(expected);
});

test('`only` wins, and its files stay text', async () => {
  const suite = await openSuite(PYTHON, 'pytest', 'tox -- {files}');
  expect(suite.commandFor(['a $&.py', '-b.py'])).toBe("tox -- 'a $&.py' ./-b.py");
});
