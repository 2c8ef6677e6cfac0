import { expect, test } from '@jest/globals';
import { findClone } from '../../src/git/clone.js';
import { openRepository } from '../../src/git/repository.js';
import { chooseProveCommands } from '../../src/sandbox/projects/choose-commands.js';
import { findProject } from '../../src/sandbox/projects/find-project.js';
import { preparation } from '../../src/sandbox/projects/install.js';
import { NPM } from '../../src/sandbox/projects/node/managers.js';
import { findTestCommands } from '../../src/sandbox/projects/node/test-script.js';
import { createRepo } from '../support/repo.js';
import { cleanEnv } from '../support/temp-dir.js';

const signal = new AbortController().signal;

async function commitOf(files) {
  const repo = createRepo(files);
  const clone = await findClone(repo.dir, cleanEnv(), signal);
  return [await openRepository({ clone, env: cleanEnv(), signal }), repo.git('rev-parse', 'HEAD')];
}

const projectOf = async (files) => findProject(...(await commitOf(files)));
const manifest = (more) => ({
  'package.json': JSON.stringify({ scripts: { test: 'jest' }, dependencies: { ms: '2' }, ...more }),
});
const PACKAGE = '[build-system]\n[project]\nname = "my_app"\ndependencies = ["six>=1"]\n';
const pyproject = (more) => ({ 'pyproject.toml': PACKAGE + more, 'tests/test_a.py': '' });

test.each([
  [manifest(), 'npm install --no-package-lock', 'npm test'],
  [{ ...manifest(), 'package-lock.json': '' }, 'npm ci', 'npm test'],
  [{ 'package.json': '\uFEFF{\r\n"scripts": { "test": "node --test" }}\r\n' }, null, 'npm test'],
  [{ 'package.json': '{' }, null, null],
  [{ ...manifest({ packageManager: 'pnpm@9.1.0' }), 'yarn.lock': '' }, 'pnpm install --no-lockfile', 'pnpm test'],
  [{ ...manifest(), 'yarn.lock': '' }, 'yarn install --frozen-lockfile', 'yarn test'],
  [{ ...manifest(), 'yarn.lock': '__metadata:\n  version: 8\n' }, 'yarn install --immutable', 'yarn test'],
  [{ ...manifest(), 'bun.lock': '' }, 'bun install --frozen-lockfile', 'bun run test'],
  [{ ...manifest({ scripts: {} }), 'bunfig.toml': '', 'a.test.ts': '' }, 'bun install --no-save', 'bun test'],
  [
    { ...pyproject('[dependency-groups]\ndev = []\ntests = []\ntests-random = []\n'), 'uv.lock': '' },
    'uv sync --frozen --group tests',
    'uv run pytest',
  ],
  [pyproject('[tool.poetry.group.test]\noptional = true\n'), 'poetry install --with test', 'poetry run pytest'],
  [
    pyproject('[project.optional-dependencies]\ntest = ["My-App[cli]", "mock"]\ndev = ["ruff"]\n'),
    "pip install 'six>=1' mock -e '.[test,cli]'",
    'python -m pytest',
  ],
  [
    pyproject('[dependency-groups]\ndev = [{ include-group = "a" }]\na = ["mock", { include-group = "dev" }]\n'),
    "pip install 'six>=1' mock -e .",
    'python -m pytest',
  ],
  [
    {
      'setup.py': '',
      'tox.ini': '[testenv]\r\ndeps =\r\n  pytest\r\n  old: mock\r\n  -r{toxinidir}/requirements/ci.txt\r\n',
      'requirements/ci.txt': '',
      'requirements/dev.txt': '',
    },
    'pip install -r requirements/ci.txt pytest -e .',
    'python -m pytest',
  ],
  [
    { 'requirements.txt': '', 'dev-requirements.txt': '', 'tests/test_a.py': 'import unittest\n' },
    'pip install -r dev-requirements.txt -r requirements.txt',
    'python -m unittest discover -s tests',
  ],
  [{ 'go.mod': 'module a\n' }, 'go mod download', 'go test ./...'],
  [{ 'Cargo.toml': '[package]\n', 'Cargo.lock': '' }, 'cargo fetch --locked', 'cargo test'],
  [{ 'Cargo.toml': '[package]\n[workspace]\n' }, 'cargo fetch', 'cargo test --workspace'],
  [{ 'pom.xml': '<project>', Makefile: 'test:\n' }, null, 'mvn --batch-mode test'],
  [{ ...manifest(), ...pyproject(''), 'uv.lock': '' }, 'uv sync --frozen', 'uv run pytest'],
])('%j is installed with %s and tested with %s', async (files, install, command) => {
  expect(await projectOf(files)).toMatchObject({ install, test: command });
});

test.each([
  [{ test: 'tsc && mocha' }, 'npm test'],
  [
    { test: 'npm run lint && npm run unit && npm run test:types', lint: 'a', unit: 'b', 'test:types': 'c' },
    'npm run unit',
  ],
  [{ test: 'xo && tsc && ava && tsd' }, 'npx tsc && npx ava'],
  [{ test: 'TZ=UTC mocha', posttest: 'eslint .' }, 'TZ=UTC npx mocha'],
  [{ test: 'run-s lint spec', lint: 'a', spec: 'b' }, 'npm run spec'],
  [{ test: 'jest --watchAll' }, 'npx jest'],
  [{ test: 'react-scripts test' }, 'npx react-scripts test --watchAll=false'],
  [{ test: 'eslint . && cd app && jest' }, 'npm test'],
  [{ test: 'npm test' }, 'npm test'],
  [{ test: 'eslint .' }, undefined],
  [{ test: 'echo none yet' }, undefined],
  [{ test: 'echo "Error: no test specified" && exit 1' }, undefined],
])('the scripts %j are tested with %s', (scripts, command) => {
  expect(findTestCommands(new Map(Object.entries(scripts)), NPM).test).toBe(command);
});

test.each([
  [manifest({ dependencies: { own: 'file:./own' } }), 'npm install'],
  [{ ...pyproject(''), 'requirements-test.txt': '-e .\n' }, '-r requirements-test.txt'],
  [pyproject(''), '-e .'],
])("what holds the project's own code is not cached: %j", async (files, part) => {
  const { prepare } = await projectOf(files);
  expect(prepare.filter(({ work }) => work.command.includes(part)).map(({ inputs }) => inputs)).toEqual([[]]);
});

test.each([
  ['node --test dist/', '', true],
  ['mocha', "import a from '../dist/a.js';", true],
  ['mocha', "require('..');", true],
  ['tsc && mocha', "require('..');", false],
  ['mocha', "require('../lib/a');", false],
])('`%s` on a test with "%s" is built again on every edit: %s', async (script, text, isBuilt) => {
  const files = manifest({ main: './dist/a.js', scripts: { build: 'tsc', test: script } });
  const { prepare } = await projectOf({ ...files, 'test/a.js': text, 'lib/a.js': '' });
  const builds = prepare.filter(({ work }) => work.command.includes('npm run build'));
  expect(builds.map(({ inputs }) => inputs)).toEqual(isBuilt ? [['**']] : []);
});

test.each([
  ['uv sync', 'uv run pytest'],
  ['pip install -e .', 'python3 -m pytest'],
])('after the preparation "%s", the tests are run with %s', async (command, expected) => {
  const prepare = [preparation('own', [command])];
  const commit = await commitOf({ ...pyproject(''), 'uv.lock': '' });
  expect(await chooseProveCommands(...commit, { prove: { test: null, prepare }, verify: [] })).toMatchObject({
    preparations: prepare,
    test: expected,
  });
});

test("the config's command has every tested project installed, and is run without a script's linters", async () => {
  const commit = await commitOf({ ...manifest({ scripts: { test: 'xo && ava' } }), 'go.mod': 'module a\n' });
  const settings = { prove: { test: null, prepare: null }, verify: ['npm test', 'go test -race ./...'] };
  expect(await chooseProveCommands(...commit, settings)).toMatchObject({
    installs: ['npm install --no-package-lock', 'go mod download'],
    test: 'npx ava && go test -race ./...',
  });
});
