// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { ENDED_EARLY, UNFINISHED } from '../../../src/sandbox/tests/runner.js';
import { packagePath } from '../../../src/system/index.js';
import { slowTest } from '../../support/tiers.js';
import { slowTestWith } from '../../support/tools.js';
import { openSuite, scripts } from './open-suite.js';

const TESTS = `const assert = require('node:assert');
describe('g', () => {
  it('leaves no trace', () => assert.doesNotMatch(process.env.NODE_OPTIONS + process.env.PATH + process.argv, /tests-[0-9a-f]{12}/));
  it('bad', () => { throw new Error('fetch failed', { cause: new Error('ENOTFOUND') }); });
  it('twice', () => {});
  it('twice', () => {});
  it.skip('later', () => {});
});
`;
const STATUSES = {
  'a.test.js > g > leaves no trace': 'passed',
  'a.test.js > g > bad': 'failed',
  'a.test.js > g > twice': 'passed',
  'a.test.js > g > twice (2)': 'passed',
  'a.test.js > g > later': 'skipped',
};

describe.each([
  ['node --test', `const { describe, it } = require('node:test');\n${TESTS}`],
  ['NODE_OPTIONS=--no-warnings node node_modules/jest/bin/jest.js --watchAll', TESTS],
])('%s', (script, text) => {
  const files = {
    ...scripts({ test: script }),
    node_modules: { link: packagePath('node_modules') },
    'a.test.js': text,
    'b.test.js': "require('nowhere');\n",
  };

  test('reports each test through a package script, and under the same name when one file is run', async () => {
    const suite = await openSuite(files, 'npm test');
    const all = await suite.run();
    expect(all).toMatchObject({ code: 1, built: true });
    expect(all.statuses).toEqual({ ...STATUSES, 'b.test.js': 'unloaded' });
    expect(all.test('a.test.js > g > bad')).toMatchObject({
      file: 'a.test.js',
      message: expect.stringMatching(/^Error: fetch failed.*ENOTFOUND/s),
    });
    expect(all.test('b.test.js')?.message).toMatch(/^.*Cannot find module 'nowhere'/);
    expect((await suite.run(suite.commandFor(['a.test.js']), { bail: true })).statuses).toEqual(STATUSES);
    expect(await suite.run(suite.commandFor(['b.test.js']))).toMatchObject({ code: 1, built: false });
  });

  slowTest('a run ends though a failed test has left a server open', async () => {
    const leaking = text.replace('() => { throw', "() => { require('node:net').createServer().listen(); throw");
    const suite = await openSuite({ ...files, 'a.test.js': leaking }, 'npm test');
    expect(await suite.run(suite.commandFor(['a.test.js']))).toMatchObject({ code: 1, statuses: STATUSES });
  });

  test.each([0, 1])('a process that exits half-way with code %i has failed', async (code) => {
    const rest = `it('exits', () => process.exit(${code})); it('is lost', () => {});\n  it('twice'`;
    const cut = { ...files, 'a.test.js': text.replace("it('twice'", rest).replace("it('bad'", "it.skip('bad'") };
    const suite = await openSuite(cut, 'npm test');
    const { tests } = await suite.run(suite.commandFor(['a.test.js']));
    expect(tests?.filter(({ status }) => status === 'failed')).toMatchObject([{ message: ENDED_EARLY }]);
  });
});

slowTest('Mocha goes on after a failure, and ends though the test has left a server open', async () => {
  const leaking = TESTS.replace('() => { throw', '() => { setInterval(() => {}, 1000); throw');
  const files = { node_modules: { link: packagePath('node_modules') }, 'a.test.js': leaking };
  const suite = await openSuite({ ...files, ...scripts({ test: 'mocha --bail a.test.js' }) }, 'npm test');
  expect(await suite.run()).toMatchObject({ code: 1, statuses: STATUSES });
});

for (const command of ['pytest -x -p no:cacheprovider', 'python3 -m unittest -f']) {
  const name = `${command} goes on after a failure, and says if its process ends half-way`;
  slowTestWith(command.split(' ')[0])(name, async () => {
    const statusesWith = async (line) => {
      const source = `import os, unittest\nclass T(unittest.TestCase):\n  def test_a(self): assert 0\n  def test_b(self): ${line}\n`;
      const { tests } = await (await openSuite({ 'test_a.py': source }, command)).run();
      return Object.fromEntries(tests?.map((each) => [each.name.replace(/.*\b(?=test_)/, ''), each.status]) ?? []);
    };
    expect(await statusesWith('pass')).toEqual({ test_a: 'failed', test_b: 'passed' });
    expect(await statusesWith('os._exit(0)')).toEqual({ test_a: 'failed', [UNFINISHED]: 'failed' });
  });
}

test('a node:test file that is killed has failed', async () => {
  const suite = await openSuite({ 'a.test.js': "process.kill(process.pid, 'SIGKILL');\n" }, 'node --test');
  expect((await suite.run()).statuses).toEqual({ 'a.test.js': 'failed' });
});

/** A program that prints what the real one once did, and notes its arguments. */
const replaying = (program, name) => ({
  [`bin/${program}`]: { executable: '#!/bin/sh\necho "$@" > arguments\ncat captured\nexit 1\n' },
  captured: readFileSync(packagePath('__tests__/sandbox/tests/captured', name)),
});

describe('go test', () => {
  const files = {
    ...replaying('go', 'go-test.jsonl'),
    'go.mod': 'module example.com/m\r\n',
    'a_test.go': 'func TestOk(t *testing.T) {}\n',
    'b_test.go': 'func TestBad(t *testing.T) {}\n',
    'broken/p_test.go': 'func TestB(t *testing.T) {}\n',
  };
  const argumentsOf = ({ repo }) => readFileSync(join(repo.dir, 'arguments'), 'utf8').trim();

  test('blames a test for a panic or a timeout, and shows plain text', async () => {
    const suite = await openSuite(files, 'go test ./...');
    const { tests, output } = await suite.run('go test ./...', { again: true, bail: true });
    expect(argumentsOf(suite)).toBe('test -json -count=1 -failfast ./...');
    const rows = tests?.map(({ name, file, status, message }) => [
      name.slice(13),
      file,
      status,
      message.split('\n')[0],
    ]);
    expect(rows?.sort((a, b) => (String(a[0]) < String(b[0]) ? -1 : 1))).toEqual([
      [' > TestBad', 'b_test.go', 'failed', 'a_test.go:4: got 1'],
      [' > TestBad/one_x', 'b_test.go', 'failed', 'a_test.go:4: got 1'],
      [' > TestBad/one_x#01', 'b_test.go', 'passed', ''],
      [' > TestOk', 'a_test.go', 'passed', ''],
      [' > TestSkip', '', 'skipped', ''],
      ['/broken', 'broken/p_test.go', 'unloaded', 'broken/p_test.go:4:28: undefined: nope'],
      ['/hangs > TestH', 'hangs', 'failed', 'panic: test timed out after 1s'],
      ['/initp', 'initp', 'unloaded', 'panic: early'],
      ['/ok > TestO', 'ok', 'passed', ''],
      ['/panics > TestP', 'panics', 'failed', 'panic: boom [recovered, repanicked]'],
      ['/syn', 'syn', 'unloaded', "syn/p_test.go:4:8: expected ')', found 'EOF'"],
    ]);
    expect(output).toMatch(/^--- FAIL: TestBad\/one_x .*\n {4}a_test.go:4: got 1$/m);
    expect(output).not.toMatch(/"Action"|=== RUN|quiet/);
  });

  test.each(['go test . | cat', '(go test .) > out', "cat <<'END'\ngo test ./x\nEND\ngo test . &> out"])(
    'gets no flags where something reads its output: %j',
    async (command) => {
      const suite = await openSuite(files, command);
      expect((await suite.run()).output).not.toContain('-json');
      expect(argumentsOf(suite)).toBe('test .');
    },
  );
});

test('bun test counts a test once, though its summary names it again', async () => {
  const { tests, test: find } = await (await openSuite(replaying('bun', 'bun-test.txt'), 'bun test')).run();
  expect(tests).toHaveLength(27);
  expect(find('test/a.test.js > g > bad')?.message).toMatch(/^error: expect\(received\).toBe/);
  expect(find('test/a.test.js > g > later')?.status).toBe('skipped');
  expect(find('test/b.test.js')).toMatchObject({ status: 'unloaded', file: 'test/b.test.js' });
});

describe('cargo test', () => {
  const slowTest = slowTestWith('cargo', 'cc');

  slowTest('goes on after a failure, and tells targets of one name apart', async () => {
    const manifest = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
    const suite = await openSuite(
      {
        'Cargo.toml': `${manifest('top')}[workspace]\nmembers = ["sub"]\n`,
        'sub/Cargo.toml': manifest('sub'),
        'src/lib.rs': '/// ```\n/// assert!(true);\n/// ```\npub mod a {}\nmod b;\n',
        'src/b.rs': '#[test] fn bad() { println!("noise"); panic!("no") }\n#[test] #[ignore] fn later() {}\n',
        'tests/it.rs': '#[test] fn good() {}\n',
        'sub/tests/it.rs': '#[test] fn good() {}\n',
      },
      'cargo test --workspace',
    );
    const all = await suite.run();
    expect(all.statuses).toEqual({
      'src/lib.rs > b::bad': 'failed',
      'src/lib.rs > b::later': 'skipped',
      'src/lib.rs > a (doc test)': 'passed',
      'tests/it.rs > good': 'passed',
      'sub/tests/it.rs > good': 'passed',
    });
    expect(all.test('src/lib.rs > b::bad')).toMatchObject({ file: 'src/b.rs', message: expect.stringMatching(/no/) });
    expect((await suite.run(suite.commandFor(['tests/it.rs']))).statuses).toEqual({ 'tests/it.rs > good': 'passed' });
    suite.repo.write({ 'src/b.rs': 'fn (' });
    expect(await suite.run()).toMatchObject({ tests: null, built: false });
  });
});

describe('any command', () => {
  test.each([
    ['echo "$CI" a; echo b >&2; echo c', { code: 0, output: 'true a\nb\nc\n', built: true }],
    ['node -e "process.exit(3)"', { code: 3, built: true }],
    ['node -e "("', { code: 1, built: false }],
    ['echo "3 passed"; node -e "("', { code: 1, built: true }],
    ["echo 'open", { code: 2 }],
    ['false && pytest', { code: 1, built: true }],
  ])('%s is judged by its exit code', async (command, expected) => {
    expect(await (await openSuite(undefined, command)).run()).toMatchObject({ ...expected, tests: null });
  });

  const asPytest = (script) => ({
    'bin/pytest': {
      executable: `#!/bin/bash\necho "$PYTHONPATH" > folder\nreport=$PYTHONPATH/results.jsonl\n${script}\n`,
    },
  });

  test.each(['mkfifo "$report"', 'ln -s /dev/zero "$report"', 'truncate -s 1G "$report"'])(
    'a report that was made by %s is no report',
    async (script) => {
      const suite = await openSuite(asPytest(script), 'pytest');
      expect(await suite.run()).toMatchObject({ code: 0, tests: null });
      expect(existsSync(readFileSync(join(suite.repo.dir, 'folder'), 'utf8').trim())).toBe(false);
    },
  );

  test('30,000 results are all read, and only the end of the output is kept', async () => {
    const line = `{"name": "${'a'.repeat(150)}", "file": "/elsewhere/a.py", "status": "passed"}`;
    const suite = await openSuite(asPytest(`yes '${line}' | head -n 30000 | tee "$report"`), 'pytest');
    const { tests, output } = await suite.run();
    expect(new Set(tests?.map(({ name }) => name)).size).toBe(30_000);
    expect(tests?.[0]?.file).toBeNull();
    expect(output).toHaveLength(20_000);
  });
});
