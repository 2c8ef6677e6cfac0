import { expect, test } from '@jest/globals';
import { compareFailures, says } from '../../../src/drive/steps/red-base.js';
import { command, driveProject } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';

const count = (name) => `echo >> "$OUTSIDE/${name}"; n=$(wc -l < "$OUTSIDE/${name}")`;
const BILLING = 'grep -q paid billing || { echo billing test fails; exit 1; }';

/** The tick's shape, with commands for agents. `plan` and `build` find how often they have run in `$n`. */
function tick({ tests = 'true', done = 'grep -q 2 a', plan = '', build = 'echo 2 > a', files = {}, verify = {} }) {
  const write = `printf -- '---\\ntitle: Two\\ndone: ["%s"]\\n%s\\n---\\nMake it 2.\\n' "$done" "$more" > ops/NEXT.md`;
  const told = (name) => `${count(name)}; echo "$DRIVE_FEEDBACK" > "$OUTSIDE/${name}.told"`;
  return driveProject(
    [
      { name: 'baseline', type: 'baseline' },
      command('plan', `${told('plan')}; mkdir -p ops; done='${done}'\n${plan}\n${write}`),
      { name: 'gate', type: 'gate' },
      { name: 'precheck', type: 'precheck', onFailure: { backTo: 'plan' } },
      command('build', `${told('build')}; ${build}`),
      { name: 'verify', type: 'verify', commands: [tests], onFailure: { backTo: 'build' }, ...verify },
    ],
    {
      swarm: { pattern: 'pipeline' },
      sandbox: { workspace: 'per-step' },
      files: { a: '1\n', billing: 'due\n', ...files },
    },
  );
}

const answer = (text) => ['answer', 'latest', text];

test('a red base parks before the build, and names the failure', async () => {
  const { drive, word, text: print } = tick({ tests: BILLING });
  const { code, steps } = await drive();
  expect([code, word('build')]).toEqual([75, null]);
  for (const text of [steps.baseline.output, steps.precheck.reason])
    expect(text).toMatch(/is red[^]*\nbilling test fails\n/);
  expect((await print(['status', 'latest', '--format', 'html'])).stdout).toMatch(
    /<h3>baseline<.*exit code 1[^]*?Commands.*grep -q paid[^]*<h3>precheck<.*exit code 1[^]*?Commands.*grep -q 2 a/,
  );
});

slowTest('"again" asks again while the base is red, and goes on once it is mended', async () => {
  const { drive, repo, word } = tick({ tests: BILLING });
  await drive();
  expect((await drive(answer('again'))).code).toBe(75);
  repo.commit('Mend', { billing: 'paid\n' });
  expect([(await drive(answer('again'))).code, word('plan')]).toEqual([0, '\n']);
});

slowTest('another answer goes to the planner, and a package that mends the base must mend it', async () => {
  const { drive, word } = tick({
    tests: BILLING,
    plan: '[ $n = 1 ] || more="mendsBase: true"',
    build: 'echo 2 > a; [ $n = 1 ] || echo paid > billing',
  });
  await drive();
  expect((await drive(answer('Mend billing first'))).code).toBe(0);
  expect([word('plan.told'), word('build.told')]).toEqual([
    expect.stringContaining('Mend billing first'),
    expect.stringContaining('billing test fails'),
  ]);
});

slowTest('a failure that cannot be compared is for a person to judge, and the evidence says so', async () => {
  const { drive, word } = tick({ tests: BILLING, build: 'echo $n > a' });
  await drive();
  const asked = await drive(answer('go on'));
  // The one further round is for `done`, which failed the first time.
  expect([asked.code, asked.steps.verify.reason, word('build')]).toEqual([
    75,
    expect.stringContaining('cannot be ruled out'),
    '\n\n',
  ]);
  const { code, steps } = await drive(answer('Go on.'));
  expect([code, steps.verify.output]).toEqual([0, expect.stringContaining('NOT VERIFIED')]);
});

const NODE_TESTS = {
  'a.test.js': `const { test } = require('node:test');
test('billing', () => { throw new Error('due'); });
test('sums', () => { if (require('node:fs').existsSync('broken')) throw new Error('wrong'); });\n`,
};

slowTest('after "go on", the base\'s failures cost no round and a new one does', async () => {
  const build = 'echo 2 > a; if [ $n = 1 ]; then touch broken; else rm broken; fi';
  const { drive, word } = tick({ tests: 'node --test', files: NODE_TESTS, build });
  expect((await drive()).steps.precheck.reason).toContain('in 1 test: a.test.js > billing');
  const { code, steps } = await drive(answer('go on'));
  expect([code, word('build'), word('build.told')]).toEqual([
    0,
    '\n\n',
    expect.stringContaining('did not fail at the base: a.test.js > sums.'),
  ]);
  expect(steps.verify.output).toContain('Only tests that failed at the base fail: a.test.js > billing.');
});

slowTest('"go on" does not cover tests that began to fail while the run waited', async () => {
  const { drive, repo, word } = tick({ tests: 'node --test', files: NODE_TESTS });
  await drive();
  repo.commit('Break more', { broken: '' });
  const { steps } = await drive(answer('go on'));
  expect([steps.precheck.reason, word('build')]).toEqual([expect.stringContaining('in 2 tests'), null]);
  expect((await drive(answer('go on'))).code).toBe(0);
});

slowTest('a retry asks about a red base again only if it redoes the step that asked', async () => {
  const { drive } = tick({ tests: BILLING, build: 'exit 1' });
  await drive();
  expect([(await drive(answer('go on'))).code, (await drive(['retry', 'latest'])).code]).toEqual([1, 1]);
  for (const from of ['precheck', 'baseline']) {
    expect((await drive(['retry', 'latest', '--from', from])).steps.precheck.status).toBe('parked');
    await drive(answer('go on'));
  }
});

slowTest('a known failure does not vouch for what it keeps from running', async () => {
  const { drive } = tick({ tests: 'node --test && grep -q 1 a', files: NODE_TESTS });
  await drive();
  expect((await drive(answer('go on'))).steps.verify).toMatchObject({
    status: 'parked',
    reason: expect.stringContaining('the rest of the command'),
  });
});

slowTest('a flaky command gets one more run, at the base and on the work', async () => {
  const { drive, word } = tick({ tests: `${count('tests')}; [ $((n % 2)) = 0 ]` });
  const { code, steps } = await drive();
  expect([code, steps.baseline.output, word('build')]).toEqual([0, expect.stringContaining('is flaky'), '\n']);
});

slowTest('a `done` that passes already goes back to the planner, and runs without pipefail', async () => {
  const { drive, word } = tick({ done: 'false | true && grep -q 2 a', plan: '[ $n = 1 ] && done="test -f a"' });
  expect([(await drive()).code, word('plan.told')]).toEqual([0, expect.stringContaining('$ test -f a\n[exit code 0]')]);
});

slowTest('a command that hangs at the base is ended, with how to give it longer', async () => {
  const { steps } = await tick({ tests: 'sleep 600', verify: { timeoutMs: 300 } }).drive();
  expect(steps.precheck.reason).toContain('set `timeoutMs` on the step verify');
});

test("a pipe in the config's `verify` does not hide a failure", async () => {
  const files = { '.review-swarm/config.yaml': 'verify: [false | cat]\n' };
  const { code, steps } = await driveProject([{ name: 'verify', type: 'verify' }], { files }).drive();
  expect([code, steps.verify.reason]).toEqual([1, expect.stringContaining('[exit code 1]')]);
});

slowTest('one test command is chosen, and named', async () => {
  const files = { 'package.json': '{"scripts":{"test":"node --test"}}', 'a.test.js': '', Makefile: 'test:\n\tfalse\n' };
  const verify = { name: 'verify', type: 'verify', env: { npm_config_update_notifier: 'false' } };
  const { code, steps } = await driveProject([verify], { files }).drive();
  expect([code, steps.verify.output]).toEqual([0, expect.stringMatching(/is `npm test`.* not `make test`/)]);
});

const tests = (failed, passed = 5) => ({ failed, passed });
test.each([
  ['fewer failures', tests(['a']), {}, 'known'],
  ['another failure', tests(['a', 'c']), { hidesNothing: false }, 'new'],
  ['a run that no longer reports', null, {}, 'new'],
  ['fewer passes', tests(['a'], 4), {}, 'unsure'],
  ['a base that has moved', tests(['a']), { hasBaseMoved: true }, 'unsure'],
])('%s', (_, now, limits, kind) => {
  expect(compareFailures(tests(['a', 'b']), now, { hidesNothing: true, hasBaseMoved: false, ...limits }).kind).toBe(
    kind,
  );
});

test('only a plain "go on" is one', () => {
  expect(['“Go  on.”', 'yes', 'do not go on', 'go on, but mend it'].map((text) => says(text, 'go on'))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
