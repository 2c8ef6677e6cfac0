import { describe, expect, test } from '@jest/globals';
import { complexity } from '../../src/probes/maintainability/complexity.js';
import { isBuildCommand } from '../../src/probes/maintainability/swallowed-error/find-swallows.js';
import { swallowedError } from '../../src/probes/maintainability/swallowed-error/swallowed-error.js';
import { weakenedTest } from '../../src/probes/maintainability/weakened-test/weakened-test.js';
import { sampledTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const CI = '.github/workflows/ci.yml';
const steps = (...lines) => `jobs:\n  unit:\n    steps:\n${lines.map((line) => `      ${line}\n`).join('')}`;
const java = (name) => `class A {\n  void f() {\n    try { save(); } catch (IOException ${name}) {}\n  }\n}\n`;
const python = (clause) => `try:\n    save()\n${clause}:\n    pass\n`;
const go = (body) => `package a\nfunc f() {\n\tif err := save(); err != nil {${body}\n\t}\n}\n`;

/** With a severity that the config names, only an excuse makes a note. */
const NAMED = { isSeverityNamed: true };

async function places(before, after) {
  const { hits } = await runProbe(swallowedError, before, after, {}, NAMED);
  return hits.map(({ path, line, excused }) => `${path}:${line}${excused ? ' note' : ''}`);
}

sampledTest.each([
  ['a.ts', 'try {\n  save();\n} catch {}\n', 3],
  ['a.js', 'other(); // about this line\ntry { save(); } catch (e) { ; }\n', 2],
  ['a.js', 'let config = {};\ntry { config = JSON.parse(text); } catch {}\n', 2],
  ['a.js', 'try {\n  file.close()\n  save()\n} catch {}\n', 4],
  ['a.js', 'try {\n  const data = load();\n  cache.set(id, data);\n} catch {}\n', 4],
  ['a.tsx', 'save()\n  .catch(() => {});\n', 2],
  ['a.test.js', 'try { expect(save()).toBe(1); } catch {}\n', 1],
  ['A.java', java('e'), 3],
  ['a.cpp', 'void f() { try { save(); } catch (...) {} }\n', 1],
  ['a.py', python('except'), 3],
  ['a.py', python('except (KeyError, Exception) as e'), 3],
  ['a.py', python('except Exception').replace('n:', 'n:  # pragma: no cover'), 3],
  ['Dockerfile', 'FROM node\n# hadolint ignore=DL3059\nRUN npm test || true\n', 3],
  ['a.go', go(''), 3],
  ['ci', '#!/bin/sh\nnpm test || true\n', 2],
  ['a.sh', 'cd app && cargo build \\\n  --release > log 2>&1 || :\n', 2],
  ['Makefile', 'test: ## Run the tests\n\t@$(MAKE) -C lib check || true\n', 2],
  ['Dockerfile', 'FROM node\nRUN npm ci && \\\n  npm run build || true\n', 3],
  ['Dockerfile', 'FROM node\nRUN <<EOF\nnpm ci\nnpm test || true\nEOF\n', 4],
  ['package.json', '{\n  "scripts": {\n    "a": "echo \\"}\\"",\n    "test": "jest || true"\n  }\n}\n', 4],
  [CI, steps('- run: pytest || true'), 4],
  [CI, steps('- run: |', '    cd ${{ matrix.dir }}', '    go test ./... || true'), 6],
  [CI, steps('- run: npm test', '  continue-on-error: true'), 5],
])('fires in %s: %j', async (path, code, line) => {
  expect(await places({}, { [path]: code })).toEqual([`${path}:${line}`]);
});

sampledTest.each([
  ['a.js', 'try { save(); } catch (e) { log(e); }\nsave().catch(() => null);\n'],
  ['a.js', 'try { save(); } catch { /* the cache is optional */ }\n'],
  ['a.js', '// The cache is optional.\ntry {\n  save();\n} catch {}\n'],
  ['a.js', 'const sample = `try { save(); } catch {}`;\n'],
  ['guide.md', '```js\ntry { save(); } catch {}\n```\nnpm test || true\n'],
  ['test/fixtures/a.js', 'try { save(); } catch {}\n'],
  ['vendor/a.js', 'try { save(); } catch {}\n'],
  ['A.java', java('ignored')],
  ['a.py', python('except KeyError')],
  ['a.py', `${python('except Exception')}else:\n    report()\n`],
  ['a.py', 'try:\n    save()\nexcept Exception:\n    pass  # the cache is optional\n'],
  ['a.go', go(' // the cache is optional')],
  ['a.sh', 'echo "npm test || true"\ncat <<EOF\nnpm test || true\nEOF\nrm -r build || true\n'],
  ['Makefile', '# Advisory until the backlog is cleared.\nlint:\n\tcd lib\n\teslint . || true\n'],
  ['package.json', '{ "description": "jest || true", "scripts": { "prepare": "husky || true" } }\n'],
  [CI, steps('- run: pytest || true # flaky on this runner')],
  [CI, steps('# Nightly breaks often.', '- run: npm test', '  continue-on-error: true')],
  [CI, steps('- run: npm test', '  continue-on-error: ${{ matrix.experimental }}')],
  [CI, steps('- id: a', '  run: npm test', '  continue-on-error: true', "- if: steps.a.outcome == 'failure'")],
  [CI, 'jobs: [ "continue-on-error: {{{\n'],
])('is quiet in %s: %j', async (path, code) => {
  expect(await places({}, { [path]: code })).toEqual([]);
});

sampledTest.each([
  ['a.js', 'try { colour = require("colour"); } catch {}\n', 1],
  ['a.js', 'try { fs.unlinkSync(file); } catch {}\n', 1],
  ['a.js', 'try { root = realpathSync(root); } catch {}\n', 1],
  ['a.js', 'function works() {\n  try { new Sheet(); return true; } catch {}\n}\n', 2],
  ['a.js', 'try { message = JSON.parse(raw); } catch {}\nif (!message) refuse();\n', 1],
  ['a.js', 'try { return resolve(id + extension); } catch {}\n', 1],
  ['a.js', 'writeFile(cachePath, text).catch(() => {});\n', 1],
  ['playground/a.js', 'try { save(); } catch {}\n', 1],
  ['a.js', 'pending.catch(() => {});\n', 1],
  ['a.js', 'function tryRead() {\n  try { return read(); } catch {}\n}\n', 2],
  ['a.test.js', 'try { save(); } catch {}\n', 1],
  [CI, steps('- uses: codecov/codecov-action@v5', '  continue-on-error: true'), 5],
  [CI, steps('- run: git push origin --delete draft', '  continue-on-error: true'), 5],
])('an idiom is only a note in %s: %j', async (path, code, line) => {
  expect(await places({}, { [path]: code })).toEqual([`${path}:${line} note`]);
});

describe('what is new', () => {
  const old = 'try {\n  save(cart);\n} catch (e) {}\n';
  const rest = 'one();\ntwo();\nthree();\nfour();\n';

  sampledTest.each([
    ['left alone', { 'a.js': `${old}${rest}five();\n` }],
    ['moved down', { 'a.js': rest + old }],
    ['moved to another file', { 'a.js': rest, 'b.js': old }],
    ['renamed with its file', { 'a.js': null, 'b.ts': old + rest }],
    ['indented', { 'a.js': `if (x) {\n${old.replace(/^(?=.)/gm, '  ')}}\n${rest}` }],
    ['reworded', { 'a.js': `try {\n  store(basket);\n} catch {}\n${rest}` }],
  ])('a handler that is %s is not', async (_, after) => {
    expect(await places({ 'a.js': old + rest }, after)).toEqual([]);
  });

  test('a copy is', async () => {
    expect(await places({ 'a.js': old + rest }, { 'a.js': old + rest + old })).toEqual(['a.js:10']);
  });

  test('a handler that is emptied is', async () => {
    const handler = (body) => ({ 'a.js': `try {\n  save();\n} catch (e) {\n${body}}\n` });
    expect(await places(handler('  log(e);\n'), handler(''))).toEqual(['a.js:3']);
  });
});

test('names the cure, and leaves the code to the excerpt', async () => {
  const { hits } = await runProbe(swallowedError, {}, { 'a.js': 'try {\n  save(cart);\n} catch {}\n' });
  expect(hits[0].body).toMatch(/say why in a comment\.$/);
  expect(hits[0].body).not.toContain('save');
});

test.each([swallowedError, weakenedTest, complexity])('$rule has the same words for unchecked files', async (probe) => {
  const files = { 'a.ex': 'x\n', 'b.lua': 'x\n', 'c.md': 'x\n', 'd.js': 'f();'.repeat(5000) };
  expect((await runProbe(probe, {}, files)).notices).toEqual([
    'The checks for swallowed errors, weakened tests and complexity did not apply to a.ex, b.lua: language not supported.',
    'The checks that read syntax did not apply to d.js: too large or too slow to parse.',
  ]);
  await expect(runProbe(probe, {}, files, {}, { severity: 'blocker' })).rejects.toThrow(/d\.js.*Split the file/);
});

test.each([
  ['CI=1 timeout 60 npx jest --ci', true],
  ['python3 -m pytest', true],
  ['./scripts/run-tests.sh | tee log', true],
  ['pnpm --filter app test:unit', true],
  ['make', true],
  ['make clean', false],
  ['xcodebuild -version', false],
  ['test -f build', false],
  ['docker rm test', false],
  ['cat test.log', false],
  ['echo "a; make"', false],
  ['make || true && rm x', false],
])('%s builds or tests: %s', (command, expected) => {
  expect(isBuildCommand(command)).toBe(expected);
});

test('an assignment is a note only if the variable has a value already', async () => {
  const code = 'try:\n    data = fetch()\nexcept:\n    pass\n';
  const { hits } = await runProbe(swallowedError, {}, { 'a.py': code, 'b.py': `data = {}\n${code}` });
  expect(hits).toMatchObject([
    { path: 'a.py', excused: false },
    { path: 'b.py', excused: true },
  ]);
});

test('cleaning in a subshell is no build', async () => {
  const { hits } = await runProbe(
    swallowedError,
    {},
    { 'a.sh': '(cd a && make clean) > log || true\n(make) || true\n' },
  );
  expect(hits).toMatchObject([{ line: 2 }]);
});

test('folds many into one hit, and the idioms into another', async () => {
  const { hits } = await runProbe(
    swallowedError,
    {},
    { 'a.js': 'try { file.close(); } catch {}\ntry { save(); } catch {}\n'.repeat(25), 'b.py': python('except') },
  );
  expect(hits).toMatchObject([
    { title: 'Errors are swallowed in 26 places', line: 2, excused: false },
    { title: 'Errors are swallowed in 25 places', line: 1, excused: true },
  ]);
  expect(hits[0].body).toContain('`a.js:4`');
});

const javaTest = (caught) =>
  `class ATest {\n  void t() {\n    try {\n      assertEquals(1, parse());\n    } catch (${caught} e) { }\n  }\n}\n`;
const decoder = (next) => `function f(a) {\n  try {\n    return new Decoder(a);\n  } catch {}\n  return ${next};\n}\n`;
test.each([
  ['an expected exception in a Java test', 'src/test/ATest.java', javaTest('ParseException'), true],
  ['a caught assertion in a Java test', 'src/test/ATest.java', javaTest('Throwable'), false],
  ['a call that is made again with other arguments', 'a.js', decoder('new Decoder()'), true],
  ['a failure that the next line reports', 'a.js', decoder('new Fault()').replace('return new F', 'throw new F'), true],
  ['a default', 'a.js', decoder('defaultValue'), true],
  [
    'the next way',
    'a.py',
    'def f(a):\n    try:\n        return int(a)\n    except Exception:\n        pass\n    b = a.strip()\n    return float(b)\n',
    true,
  ],
  [
    'the next candidate',
    'a.js',
    'function f(all) {\n  for (const a of all) {\n    try {\n      return load(a);\n    } catch {}\n  }\n  throw new Fault();\n}\n',
    true,
  ],
  [
    'a failure with only another function after it',
    'a.js',
    'function f(a) {\n  try {\n    return save(a);\n  } catch {}\n}\nfunction g() {}\n',
    false,
  ],
  ['lost work before a return', 'a.js', decoder('order').replace('return new Decoder', 'save'), false],
  [
    'several steps of clearing up',
    'a.js',
    'try {\n  await this.#reader?.cancel();\n  socket.destroy();\n} catch {}\n',
    true,
  ],
  [
    'a finaliser',
    'a.py',
    'def __del__(self):\n    try:\n        self.pool.put(self)\n    except Exception:\n        pass\n',
    true,
  ],
  ['a chain that ends in clearing up', 'a.js', 'pending.then((client) => client.release()).catch(() => {});\n', true],
  ["the project's website", 'site/a.js', 'try { save(); } catch {}\n', true],
  ['a call that is given up', 'a.js', decoder('null'), false],
])('judges %s', async (_, path, text, excused) => {
  expect((await runProbe(swallowedError, {}, { [path]: text }, {}, NAMED)).hits).toMatchObject([{ excused }]);
});
