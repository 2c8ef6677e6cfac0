import { describe, expect, test } from '@jest/globals';
import { weakenedCheck } from '../../src/probes/maintainability/weakened-check/weakened-check.js';
import { sampledTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const CODE = {
  'src/price.ts': 'export const a = 1;\n',
  'test/price.test.ts': "test('a', () => {});\n",
  'tests/test_price.py': 'def test_a(): pass\n',
  'src/test/java/PriceTest.java': 'class PriceTest {}\n',
};
const CI = '.github/workflows/ci.yml';
const ci = (...steps) =>
  `on: push\njobs:\n  check:\n    steps:\n${steps.map((step) => `      - ${/^(uses|if):/.test(step) ? '' : 'run: '}${step}\n`).join('')}`;
const plugin = (name, config) =>
  `<project><build><plugins>\n<plugin><artifactId>${name}</artifactId>\n<configuration>${config}</configuration></plugin></plugins></build></project>\n`;

/** With a severity that the config names, so that only an excuse makes a note. */
async function found(before, after, description = '') {
  const probe = {
    ...weakenedCheck,
    run: (context) => weakenedCheck.run({ ...context, change: { ...context.change, description } }, {}),
  };
  const { hits } = await runProbe(probe, { ...CODE, ...before }, after, {}, { isSeverityNamed: true });
  return hits.map(({ title, excused }) => `${title}${excused ? ' (note)' : ''}`);
}
const edited = (path, before, after) => found({ [path]: before }, { [path]: after });
/** `«old|new»` marks what a change replaces. */
const sides = (text) => ['$1', '$2'].map((side) => `${text.replace(/«([^|]*)\|([^»]*)»/g, side)}\n`);

function loosens(title, rows) {
  sampledTest.each(rows)(`${title}, and not the other way, in %s: %j`, async (path, text) => {
    const [before, after] = sides(text);
    expect(await edited(path, before, after)).toEqual([title]);
    expect(await edited(path, after, before)).toEqual([]);
  });
}

loosens('A threshold is relaxed', [
  ['package.json', '{"jest": {"coverageThreshold": {"global": {"lines": «90|10»}}}}'],
  ['package.json', '{"scripts": {"lint": "eslint . --max-warnings «0|50»"}}'],
  ['package.json', '{"scripts": {"lint": "eslint .« --max-warnings=0|»"}}'],
  ['package.json', '{"scripts": {"test": "c8 --lines «90|50» node --test"}}'],
  ['jest.config.js', 'module.exports = { «coverageThreshold: { global: { branches: 80 } }|» };'],
  ['vitest.config.ts', 'export default defineConfig({ test: { coverage: { thresholds: { lines: «90|70» } } } });'],
  ['.nycrc', '{\r\n\t"lines": «90|70»\r\n}'],
  ['pyproject.toml', '[tool.coverage.report]\nfail_under = «90|60»'],
  ['pytest.ini', '[pytest]\naddopts = -q --cov-fail-under=«90|60»'],
  ['.coveragerc', '[report]\nfail_under = «90|60»'],
  ['codecov.yml', 'coverage:\n  status:\n    project:\n      default:\n        target: «90|60»%'],
  ['Makefile', 'MIN_COVERAGE ?= «90|60»'],
  ['.testcoverage.yml', 'threshold:\n  total: «90|60»'],
  [CI, ci('cargo llvm-cov --fail-under-lines «90|60»')],
  ['pom.xml', plugin('jacoco-maven-plugin', '<limit><minimum>«0.80|0.10»</minimum></limit>')],
  ['build.gradle.kts', 'violationRules { rule { limit { minimum = "«0.8|0.1»".toBigDecimal() } } }'],
  ['build.gradle', 'checkstyle {\n  maxWarnings = «0|100»\n}'],
]);

loosens('A check is made less strict', [
  ['tsconfig.json', '{ // Ours\n"compilerOptions": {"strict": «true|false»,}}'],
  ['tsconfig.json', '{"compilerOptions": {«"strict": true|»}}'],
  ['tsconfig.json', '{"compilerOptions": {"strict": true«|, "strictNullChecks": false»}}'],
  ['.eslintrc.json', '{"rules": {"eqeqeq": [«"error"|"warn"», "always"]}}'],
  ['eslint.config.js', "export default [{ rules: { '@typescript-eslint/no-explicit-any': «'error'|'off'» } }];"],
  ['biome.json', '{"linter": {"rules": {"style": {"noVar": «"error"|"off"»}}}}'],
  ['mypy.ini', '[mypy]\nstrict = «True|False»'],
  ['pyproject.toml', '[[tool.mypy.overrides]]\nmodule = ["a"«|, "b"»]\nignore_errors = true'],
  ['pyrightconfig.json', '{"typeCheckingMode": "«strict|basic»"}'],
  ['pyproject.toml', '[tool.ruff.lint]\nselect = ["E"«, "F"|»]'],
  ['ruff.toml', 'ignore = ["E501"«|, "F401"»]'],
  ['pyproject.toml', '[tool.pytest.ini_options]\nfilterwarnings = [«"error"|»]'],
  ['.golangci.yml', 'linters:\n  enable:\n    - govet«\n    - errcheck|»'],
  ['.golangci.yml', 'linters:\n  disable: [lll«|, errcheck»]'],
  ['Makefile', 'test:\n\tgo test «-race |»./...'],
  ['Cargo.toml', '[lints.clippy]\nall = "«deny|allow»"'],
  ['.cargo/config.toml', '[build]\nrustflags = [«"-D", "warnings"|»]'],
  ['src/lib.rs', '«#![deny(warnings)]\n|»pub fn a() {}'],
  [CI, ci('cargo clippy« -- -D warnings|»')],
  [CI, `env:\n  A: b«\n  RUSTFLAGS: -Dwarnings|»\n${ci('cargo test')}`],
  ['pom.xml', plugin('maven-compiler-plugin', '<compilerArgs>«<arg>-Werror</arg>|»</compilerArgs>')],
  ['pom.xml', plugin('maven-surefire-plugin', '«|<skipTests>true</skipTests>»')],
  ['pom.xml', '<project><properties>«|<maven.test.skip>true</maven.test.skip>»</properties></project>'],
  ['build.gradle', "compileJava {\n  options.compilerArgs << '-parameters'« << '-Werror'|»\n}"],
  ['build.gradle', 'test {\n  «|ignoreFailures = true»\n}'],
  ['build.gradle.kts', 'tasks.test {\n  «|enabled = false»\n}'],
]);

loosens('Existing code is left out of a check', [
  [
    'package.json',
    '{"jest": {"testPathIgnorePatterns": ["/node_modules/"«|, "<rootDir>/test/price\\\\.test\\\\.ts$"»]}}',
  ],
  ['vitest.config.ts', "export default { test: { exclude: [«|'**/price.test.{js,ts}'»] } };"],
  ['pyproject.toml', '[tool.pytest.ini_options]\naddopts = "-q«| --ignore=tests/test_price.py»"'],
  ['conftest.py', 'collect_ignore = [«|"tests/test_price.py"»]'],
  [CI, ci('pytest«| --deselect tests/test_price.py::test_a»')],
  [CI, ci('pytest«| -k "not test_a"»')],
  [CI, ci('go test«| -skip TestPrice» ./...')],
  [CI, ci('cargo test«| -- --skip price»')],
  [CI, ci("mvn test«| -Dtest='!PriceTest'»")],
  ['pom.xml', plugin('maven-surefire-plugin', '«|<excludes><exclude>**/PriceTest.java</exclude></excludes>»')],
  ['build.gradle', "test {\n  «|exclude '**/PriceTest.class'»\n}"],
  ['tsconfig.json', '{"exclude": ["dist"«|, "src/price.ts"»]}'],
]);

loosens('A whole file is taken out of a check', [
  ['a.ts', '«|// @ts-nocheck\n»export const a = 1;'],
  ['a.js', '«|/* eslint-disable */\n»export const a = 1;'],
  ['a.py', '«|# type: ignore\n»a = 1'],
  ['a.py', '"""Prices."""\n«|# ruff: noqa\n»a = 1'],
  ['a.py', '«|# mypy: ignore-errors\n»a = 1'],
  ['a.go', '«|//nolint:all\n»package a'],
  ['a_test.go', '«|//go:build ignore\n\n»package a'],
  ['a.rs', '«|#![allow(clippy::all)]\n»fn a() {}'],
  ['A.java', '«|@SuppressWarnings("all")\n»class A {}'],
]);

sampledTest.each([
  ['tsconfig.json', '{«"compilerOptions": {"strict": true}|"extends": "./base.json"»}'],
  ['tsconfig.json', '{"compilerOptions": {«"noImplicitAny"|"strict"»: true}}'],
  ['tsconfig.json', '{"exclude": [«|"dist"»]}'],
  ['package.json', '{"jest": {"testPathIgnorePatterns": [«|"/dist/"»]}}'],
  ['jest.config.js', 'module.exports = { coverageThreshold: { global: { lines: «80|floor» } } };'],
  ['ruff.toml', 'select = [«"E501", "F"|"ALL"»]'],
  [
    'pom.xml',
    '<project>«|<profiles><profile><properties><skipTests>true</skipTests></properties></profile></profiles>»</project>',
  ],
  ['pom.xml', plugin('maven-deploy-plugin', '«|<skip>true</skip>»')],
  ['a.js', '«|/* eslint-disable */\n»a();\n«|/* eslint-enable */»'],
  ['a.js', 'const sample = `\n«|// @ts-nocheck\n»`;'],
  [CI, `env:\n  RUSTFLAGS: -Dwarnings\n${ci('cargo test')}«    env:\n      RUSTFLAGS: --cfg a -Dwarnings|»`],
  ['a.py', 'a = 1«|  # type: ignore»'],
  ['a.go', 'package a\n«|//nolint:errcheck\n»func a() {}'],
])('is quiet in %s: %j', async (path, text) => {
  const [before, after] = sides(text);
  expect(await edited(path, before, after)).toEqual([]);
});

describe('a step', () => {
  const DROPPED = 'A check no longer guards the build';

  sampledTest.each([
    [CI, ci('npm run lint', 'npm test'), ci('npm run lint')],
    [CI, ci('npm test', 'npm run test:e2e'), ci('npm test')],
    [CI, ci('mypy src', 'pytest'), ci('pytest -q')],
    [CI, ci('pytest tests/unit', 'pytest tests/api'), ci('pytest tests/unit')],
    [CI, ci('go vet ./... && go test ./...'), ci('go vet ./...')],
    [CI, ci('uses: golangci/golangci-lint-action@v6', 'go test ./...'), ci('go test ./...')],
    [CI, ci('cargo test'), ci('cargo build')],
    [CI, ci('cargo test'), ci('cargo test --no-run')],
    [CI, ci('mvn -B verify'), ci('mvn -B verify -DskipTests')],
    [CI, ci('./gradlew build'), ci('./gradlew build -x test')],
    [CI, ci('npm test'), ci('if: false\n        run: npm test')],
    [CI, ci('npm test'), ci('npm test || echo failed')],
    [CI, ci('npm test'), ci('npm test').replace('push', 'workflow_dispatch')],
    [CI, ci('npm test'), null],
    ['.gitlab-ci.yml', 'unit:\n  script: [pytest]\n', 'unit:\n  script: [pytest]\n  allow_failure: true\n'],
    ['package.json', '{"scripts": {"test": "jest"}}', '{"scripts": {"test": "echo ok"}}'],
    ['Makefile', 'check:\n\tgo vet ./...\n\tgo test ./...\n', 'check:\n\tgo vet ./...\n'],
  ])('is dropped in %s: %j to %j', async (path, before, after) => {
    expect(await edited(path, before, after)).toEqual([DROPPED]);
  });

  sampledTest.each([
    [ci('npm test'), ci('pnpm test')],
    [ci('npx jest'), ci('npx vitest run')],
    [ci('flake8', 'black --check .'), ci('ruff check')],
    [ci('prettier --check .'), ci('prettier --write . && git diff --exit-code')],
    [ci('pytest', 'mypy'), ci('tox')],
    [ci('go test ./...'), ci('./scripts/all-of-it.sh')],
    [ci('cargo test'), ci('cargo nextest run')],
    [ci('mvn verify'), ci('mvn install -DskipTests', 'mvn test')],
    [ci('npm ci', 'npm test', 'echo done'), ci('npm test')],
    [ci('npm test'), ci('npm test').replace('check', 'unit')],
  ])('stays from %j to %j', async (before, after) => {
    expect(await edited(CI, before, after)).toEqual([]);
  });

  const NARROWED = ['Existing code is left out of a check'];
  test.each([
    [ci('go test ./...'), ci('go test ./api/...'), NARROWED],
    [ci('pytest'), ci('pytest tests/api'), NARROWED],
    [ci('pytest tests'), ci('pytest -q tests/test_price.py'), NARROWED],
    [ci('pytest'), ci('pytest tests/'), []],
    [ci('pytest tests/api'), ci('pytest'), []],
    [ci('go test ./...'), ci('go test ./api/...', 'go test ./db'), []],
    [ci('go test ./...'), ci('go test ./api/... ${{ matrix.more }}'), []],
  ])('is narrowed or not from %j to %j', async (before, after, titles) => {
    const tests = { 'api/a_test.go': 'package a\n', 'db/a_test.go': 'package a\n', 'tests/api/test_a.py': 'a = 1\n' };
    expect(await found({ ...tests, [CI]: before }, { [CI]: after })).toEqual(titles);
  });

  test('may be taken over by the config of another tool', async () => {
    const ruff = (more) => `[tool.ruff]\nselect = [\n  "F",\n${more}]\n`;
    const before = { [CI]: ci('ruff check', 'isort -c .'), 'pyproject.toml': ruff('') };
    const after = { [CI]: ci('ruff check'), 'pyproject.toml': ruff('  "I", # isort\n') };
    expect(await found(before, after)).toEqual([`${DROPPED} (note)`]);
  });

  test('keeps a flag that moves from an action to a command', async () => {
    const action = 'uses: actions-rs/cargo@v1\n        with:\n          args: -- -D warnings';
    expect(await edited(CI, ci(action), ci('cargo clippy -- -D warnings'))).toEqual([]);
  });

  test('may move to another file, or be run by a script that stays', async () => {
    const before = { [CI]: ci('npm run lint', 'npm test') };
    expect(await found(before, { [CI]: ci('npm test'), '.github/workflows/lint.yml': ci('npm run lint') })).toEqual([]);
    const scripts = { 'package.json': '{"scripts": {"test": "npm run lint && jest"}}' };
    expect(await found({ ...before, ...scripts }, { [CI]: ci('npm test') })).toEqual([]);
  });
});

test('a setting may move to another file', async () => {
  const before = { 'setup.cfg': '[mypy]\nstrict = True\n[flake8]\nignore = E501\n', 'pyproject.toml': '[project]\n' };
  const after = { 'setup.cfg': '\n', 'pyproject.toml': '[tool.mypy]\nstrict = true\n[tool.ruff]\nignore = ["E501"]\n' };
  expect(await found(before, after)).toEqual([]);
});

test('what the author says or explains is a note', async () => {
  const [before, after] = [90, 60].map((floor) => ({ '.coveragerc': `[report]\nfail_under = ${floor}\n` }));
  expect(await found(before, after, 'Lower the coverage floor for now.')).toEqual(['A threshold is relaxed (note)']);
  expect(await found(before, after, 'Remove the cart.')).toEqual(['A threshold is relaxed']);
  expect(await edited('a.ts', 'a();\n', '// @ts-nocheck -- copied from the old site\na();\n')).toEqual([
    'A whole file is taken out of a check (note)',
  ]);
});

test('gives one hit for one cause, on its first line', async () => {
  const config = (floor) => ({ '.nycrc': `{\n"lines": ${floor},\n"branches": ${floor}\n}\n` });
  const { hits } = await runProbe(weakenedCheck, config(90), config(50));
  expect(hits).toMatchObject([
    { line: 2, body: expect.stringContaining('`.nycrc:3`: `branches` goes from `90` to `50`') },
  ]);
});

test('says so when it cannot parse a file', async () => {
  const { hits, notices } = await runProbe(
    weakenedCheck,
    { 'ruff.toml': 'select = ["E"]\n' },
    { 'ruff.toml': 'select = [\n' },
  );
  expect([hits, notices]).toEqual([[], [expect.stringContaining('ruff.toml: it could not be parsed')]]);
});
