// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from '@jest/globals';
import { decodeMemory, encodeMemory } from '../../../src/review/memory/encode-memory.js';
import { runReplay } from '../../../src/review/replay.js';
import { FAKE_TOKEN } from '../../support/review.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';
import { testWith } from '../../support/tools.js';
import { TAX, TOTAL, config, price, prove, shop, testFile, tests } from './shop.js';

const test = testWith('bwrap');
const RED = "test('needs a database', () => {\n  assert.fail('no database');\n});";

/** Does what a finding tells its author to do, and gives the exit code. */
function repeat(repo, { patch, command }) {
  const script = `git apply - && ${command}`;
  return spawnSync('bash', ['-c', script], { cwd: repo.dir, env: cleanEnv(), input: patch }).status;
}

describe('failing-test', () => {
  test('a test that passes at the base and fails at the head blocks, at its own line', async () => {
    const { verdict, found } = await prove(shop({}, price({ total: 'a - b' })));
    expect(verdict).toBe('fail');
    expect(found).toMatchObject([
      {
        rule: 'maintainability/failing-test',
        severity: 'blocker',
        path: 'test/price.test.js',
        line: 5,
        proof: { status: 'reproduced', command: 'node --test', output: expect.stringContaining('total adds') },
      },
    ]);
  });

  test("the line is the failed test's, even if another test is named like the file", async () => {
    const namesake = "test('price.test.js', () => {});";
    const { found } = await prove(shop(tests(TOTAL, namesake), price({ total: 'a - b' })));
    expect(found).toMatchObject([{ severity: 'blocker', line: 5 }]);
  });

  test('a test that is red at the base is named, and does not hide one that the change breaks', async () => {
    const before = tests(TOTAL, RED);
    const harmless = await prove(shop(before, { 'README.md': 'Hello\n' }));
    expect(harmless).toMatchObject({ verdict: 'pass', found: [], tests: { passed: 1, failed: 1 } });
    expect(harmless.notices.join()).toMatch(/Red at the base too.*needs a database/);

    const { found } = await prove(shop(before, price({ total: 'a - b' })));
    expect(found).toMatchObject([{ severity: 'blocker', body: expect.not.stringContaining('database') }]);
  });

  test('a test that flips on a second run is named, and blocks nothing', async () => {
    const once = `test('flaky', () => {
      const mark = process.env.BUILD_DIR + '/ran', fs = require('node:fs'), ran = fs.existsSync(mark);
      fs.writeFileSync(mark, '');
      assert.ok(ran);
    });`;
    const { verdict, found, notices } = await prove(shop({}, tests(TOTAL, once)));
    expect([verdict, found]).toEqual(['pass', []]);
    expect(notices.join()).toMatch(/Flipped on a second run.*flaky/);
  });

  test('a test that fails only because the runner is made to report blocks nothing', async () => {
    const watchful = `test('runs alone', () => {
      const names = require('node:fs').readdirSync(process.env.HOME + '/..');
      assert.ok(!names.some((name) => name.startsWith('tests-')));
    });`;
    const { verdict, found, notices } = await prove(shop({}, tests(TOTAL, watchful)));
    expect([verdict, found]).toEqual(['pass', []]);
    expect(notices.join()).toMatch(/passes when it does not report/);
  });

  test('a new test that fails blocks, unless the sandbox may be the cause', async () => {
    const severityOf = async (before, ...after) =>
      (await prove(shop(tests(...before), tests(...after)))).found[0].severity;
    const wrong = TAX.replace('10);', '20);');
    expect(await severityOf([TOTAL], TOTAL, wrong)).toBe('blocker');
    expect(await severityOf([TOTAL, RED], TOTAL, RED, wrong)).toBe('concern');
    expect(await severityOf([TOTAL], TOTAL, RED.replace('no database', 'getaddrinfo EAI_AGAIN'))).toBe('concern');
  });

  test('a runner that gives only an exit code is compared by that, and its output is masked', async () => {
    const check = { ...config({ test: 'sh check' }), check: `echo ${FAKE_TOKEN}; grep -q 'a + b' src/price.js\n` };
    const { found } = await prove(shop(check, price({ total: 'a - b' })));
    expect(found).toMatchObject([{ severity: 'blocker', proof: { command: 'sh check', output: '[redacted]' } }]);
  });

  test("the command is the base's, whatever the change writes in the config", async () => {
    const { verdict } = await prove(shop({}, { ...price({ total: 'a - b' }), ...config({ test: 'true' }) }));
    expect(verdict).toBe('fail');
  });

  test('a later run that does not prove keeps the blocker on the same commits, and never calls it fixed', async () => {
    const repo = shop({}, price({ total: 'a - b' }));
    const earlier = new Map();
    const memory = {
      earlier,
      dismissals: [],
      keep: (lens, kept) => earlier.set(lens, decodeMemory(encodeMemory(kept, 20_000))),
    };
    await prove(repo, { memory });
    expect(await prove(repo, { memory, prove: false })).toMatchObject({ verdict: 'fail', fixed: [] });
    repo.commit('Explain', { 'README.md': 'Hello\n' });
    const target = { kind: 'local', base: 'HEAD~2', head: 'HEAD' };
    expect(await prove(repo, { memory, target, prove: false })).toMatchObject({ found: [], fixed: [] });
  });
});

describe('when nothing can be run, the lens is an error', () => {
  const cases = [
    ['no test command', { '.review-swarm/config.yaml': '{}' }, /No test command.*`prove\.test`/],
    ['a command that fails at both ends', config({ test: 'no-such-runner' }), /code 127.*base too[^]*not found/],
    ['an install that fails', config({ prepare: ['echo no such package; exit 3'] }), /code 3:\nno such package/],
    ['every test red', tests(RED), /No test passed/],
    ['every test skipped', tests(TOTAL.replace('test(', 'test.skip(')), /ran no test/],
  ];
  for (const [name, before, cause] of cases) {
    test(name, async () => {
      expect(await prove(shop(before, price({ tax: 'a * 0.2' })))).toMatchObject({
        verdict: 'error',
        error: expect.stringMatching(cause as RegExp),
        found: [],
      });
    });
  }
});

describe('untested-change', () => {
  const both = { ...price({ total: 'a + b + 1', tax: 'a * 0.2' }), ...tests(TOTAL.replace('3', '4')) };

  test('only the function that no test notices is reported, and its author can repeat the edit', async () => {
    const repo = shop({}, both);
    const { verdict, found, tests: summary } = await prove(repo);
    expect(verdict).toBe('pass');
    expect(found).toMatchObject([
      { rule: 'maintainability/untested-change', severity: 'concern', path: 'src/price.js', line: 6 },
    ]);
    expect(summary.edits).toEqual({ tried: 2, noticed: 1 });
    expect(found[0].proof.patch).toContain('-  return a * 0.2;\n+  return a * 0.1;\n');
    expect(repeat(repo, found[0].proof)).toBe(0);
  });

  test('the edit fits a file that is saved with CRLF', async () => {
    const crlf = (files) => ({ 'src/price.js': files['src/price.js'].replaceAll('\n', '\r\n') });
    const repo = shop(crlf(price()), crlf(price({ tax: 'a * 0.2' })));
    expect(repeat(repo, (await prove(repo)).found[0].proof)).toBe(0);
  });

  test('it is a note in a change that neither edits tests nor says that it fixes something', async () => {
    const { found } = await prove(shop({}, price({ tax: 'a * 0.2' }), 'Raise the tax'));
    expect(found).toMatchObject([{ severity: 'note' }]);
  });

  test('a new function that no test notices is a note, even in a fix', async () => {
    const added = { 'src/fee.js': 'function fee(a) {\n  return a > 50 ? 0 : 5;\n}\nmodule.exports = { fee };\n' };
    const { found } = await prove(shop({}, added, 'Fix the fee'));
    expect(found).toMatchObject([{ severity: 'note', title: expect.stringContaining('is broken') }]);
  });

  test('it is a note if a new test was skipped, even one that a helper declares', async () => {
    const skipped = `const whereSupported = test.skip;\n${TAX.replace('test(', 'whereSupported(')}`;
    const { found } = await prove(shop({}, { ...price({ tax: 'a * 0.2' }), ...tests(TOTAL, skipped) }));
    expect(found).toMatchObject([{ severity: 'note', body: expect.stringContaining('did not run in the sandbox') }]);
  });

  test('beside a test that is red already, it is "could not check"', async () => {
    const { found, notices } = await prove(shop(tests(TOTAL, RED), price({ tax: 'a * 0.2' })));
    expect(found).toEqual([]);
    expect(notices.join()).toMatch(/Could not check src\/price\.js:6.*needs a database/);
  });

  test('tests of a build see each edit if the preparation has inputs, and otherwise nothing is claimed', async () => {
    const onBuild = (...each) => ({ 'test/price.test.js': testFile(...each).replace('../src', '../out') });
    const project = (more) => ({
      '.gitignore': 'out\n',
      ...onBuild(TOTAL),
      ...config({ prepare: [{ command: 'mkdir -p out; cp src/* out', ...more }] }),
    });
    const change = { ...price({ tax: 'a * 0.2' }), ...onBuild(TOTAL, TAX.replace('10);', '20);')) };
    expect(await prove(shop(project({ inputs: ['src/**'] }), change))).toMatchObject({
      found: [],
      tests: { edits: { noticed: 1 } },
    });
    const stale = await prove(shop(project({}), change));
    expect(stale.found).toEqual([]);
    expect(stale.notices.join()).toContain('may run a build');
  });

  test('when time runs out after the head’s own tests, the report says what was not tried', async () => {
    const check = {
      ...config({ test: 'sh check', minutes: 0.15 }),
      check: "grep -q '0.2' src/price.js || sleep 600\n",
    };
    const { verdict, notices } = await prove(shop(check, price({ tax: 'a * 0.2' })));
    expect(verdict).toBe('pass');
    expect(notices.join()).toMatch(/Not tried, because time ran out.*src\/price\.js:6/);
  });
});

describe('dropped-test', () => {
  const drops = {
    deletes: [TOTAL],
    skips: [TOTAL, TAX.replace('test(', 'test.skip(')],
    loosens: [TOTAL, TAX.replace('assert.equal(tax(100), 10)', 'assert.ok(tax(100))')],
  };
  const isDropped = ({ rule }) => rule === 'maintainability/dropped-test';
  for (const [verb, left] of Object.entries(drops)) {
    test(`a test that the change ${verb} fails in its old form`, async () => {
      const repo = shop(tests(TOTAL, TAX), { ...price({ tax: 'a * 0.2' }), ...tests(...left) }, 'Raise the tax');
      const found = (await prove(repo)).found.filter(isDropped);
      expect(found).toMatchObject([
        { severity: 'concern', title: expect.stringContaining(verb), body: expect.stringContaining('tax is a tenth') },
      ]);
      expect(repeat(repo, found[0].proof)).toBe(1);
    });
  }

  const titles = { 'Remove the flat tax rate': 'note', 'Remove flaky tests': 'concern' };
  for (const [title, severity] of Object.entries(titles)) {
    test(`under the title "${title}" it is a ${severity}`, async () => {
      const repo = shop(tests(TOTAL, TAX), { ...price({ tax: 'a * 0.2' }), ...tests(TOTAL) }, title);
      expect((await prove(repo)).found.filter(isDropped)).toMatchObject([{ severity }]);
    });
  }

  test('a test that still passes, was red already, or is given a new value is not reported', async () => {
    const after = { ...price({ total: 'a * b' }), ...tests(TOTAL.replace('3', '2')) };
    expect((await prove(shop(tests(TOTAL, TAX, RED), after))).found.filter(isDropped)).toEqual([]);
  });
});

test('an install is made once from the base, and one made from a change serves no other', async () => {
  const prepare = [{ command: 'cat deps owner > "$BUILD_DIR/installed"', inputs: ['deps'] }];
  const project = {
    ...config({ prepare, test: 'cat "$BUILD_DIR/installed"; test ! -e broken' }),
    deps: 'v1 ',
    owner: 'base',
  };
  const repo = shop(project, { owner: 'stranger', broken: '' });
  const installed = async () => (await prove(repo)).found[0].proof.output;
  expect(await installed()).toBe('v1 base');
  for (const owner of ['one', 'another']) {
    repo.git('reset', '--hard', 'HEAD~1');
    repo.commit('Upgrade', { deps: 'v2 ', owner, broken: '' });
    expect(await installed()).toBe(`v2 ${owner}`);
  }
});

test('the sandbox has the history and the tag of the change, and no other object of the clone', async () => {
  const repo = shop({}, { broken: '' });
  repo.git('tag', 'v1.2', 'HEAD~1');
  const unpushed = repo.write({ notes: 'private' }).git('hash-object', '-w', 'notes');
  const look = `git describe --tags --abbrev=0; git log --format=%s; git cat-file -p ${unpushed} 2>/dev/null; test ! -e broken`;
  const configFile = join(tempDir(), 'config.yaml');
  writeFileSync(configFile, Object.values(config({ test: look })).join());
  expect((await prove(repo, { configFile })).found[0].proof.output).toBe('v1.2\nFix the price\nStart');
});

test('a config alone runs nothing, and neither does a replay without --prove', async () => {
  const repo = shop({}, price({ total: 'a - b' }));
  expect(await prove(repo, { prove: false })).toMatchObject({ verdict: 'pass', tests: undefined });
  const place = { cwd: repo.dir, startDir: repo.dir, env: cleanEnv(), signal: new AbortController().signal };
  const replay = (options) => runReplay({ last: 1, ...options }, place, () => undefined);
  expect((await replay({})).totals.blocked).toBe(0);
  expect((await replay({ prove: true })).totals.blocked).toBe(1);
  await expect(replay({ rule: ['maintainability/failing-test'] })).rejects.toThrow('Add --prove');
});
