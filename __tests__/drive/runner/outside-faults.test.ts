// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { skipWaits } from '../../support/clock.js';
import { command, driveProject, waitFor } from '../../support/drive.js';
import { TestRepo } from '../../support/repo.js';
import { modelServer } from '../../support/review.js';
import { tempDir } from '../../support/temp-dir.js';
import { slowTest } from '../../support/tiers.js';
import { hostSteps } from '../handover/hosted.js';

const clock = skipWaits();

const RUN = ['run', 'drive.yaml'];
const RESUME = ['resume', 'latest'];
const BUILD = { name: 'build', agent: 'ann', task: 'Build it.' };
const ann = (model) => ({ agents: [{ name: 'ann', model }] });
const APPEND = { calls: [{ name: 'run', input: { command: 'echo once >> a.txt' } }] };
const REGISTRY_DOWN = 'echo "npm error 503 Service Unavailable - GET https://registry.test/ms"; exit 1';
const script = (body) => ({ executable: `#!/bin/bash\n${body}\n` });

function expectStop({ code, report, stderr }, cause) {
  expect([code, report.status, report.reason]).toEqual([2, 'interrupted', expect.stringContaining(cause)]);
  expect(stderr).toContain(`review-swarm drive resume ${report.run}`);
}

test('the built-in agent keeps its conversation across two minutes of outage', async () => {
  const until = clock.skippedMs + 120_000;
  const model = await modelServer(({ turn }) =>
    turn === 0 ? APPEND : clock.skippedMs < until ? { status: 503 } : { text: 'Done.' },
  );
  const { code, steps, file, stderr } = await driveProject([BUILD], ann('anthropic')).drive(RUN, model.env.anthropic);
  expect([code, steps.build.attempts, file('a.txt')]).toEqual([0, 1, 'once']);
  expect(model.requests.filter(({ turn }) => turn === 0)).toHaveLength(1);
  expect(stderr).toMatch(/\(503: .*\)\. Trying again in 4 seconds\./);
});

slowTest.each([
  [{ status: 401 }, 'did not accept the key'],
  [{ status: 402 }, 'out of quota'],
  [{ status: 429, headers: { 'retry-after': '90000' } }, 'rate limit'],
])('%j stops the run at once, and costs no attempt', async (fault, cause) => {
  const answers: any[] = [fault];
  const model = await modelServer(() => answers.shift() ?? { text: 'Done.' });
  const { drive } = driveProject([{ ...BUILD, maxIterations: 2 }], ann('anthropic'));
  expectStop(await drive(RUN, model.env.anthropic), cause);
  expect(await drive(RESUME, model.env.anthropic)).toMatchObject({ code: 0, steps: { build: { attempts: 1 } } });
});

slowTest('the tokens of an attempt that a fault stops are counted', async () => {
  const usage = { input: 100, output: 900 };
  const answers: any[] = [{ ...APPEND, usage }, { status: 402 }];
  const model = await modelServer(() => answers.shift() ?? { text: 'Done.', usage });
  const { drive } = driveProject([BUILD], ann('anthropic'));
  expect((await drive(RUN, model.env.anthropic)).report.spent.tokens).toBe(1000);
  expect((await drive(RESUME, model.env.anthropic)).report.spent.tokens).toBe(2000);
});

slowTest("an outage that outlasts a step's time limit is not the step's failure", async () => {
  // A wait this long is not skipped.
  const model = await modelServer(() => ({ status: 429, headers: { 'retry-after': '900' } }));
  const { drive } = driveProject([{ ...BUILD, timeoutMs: 4000 }], ann('anthropic'));
  expectStop(await drive(RUN, model.env.anthropic), 'rate limit');
});

slowTest('an agent CLI that reports an outage is started again on its own changes', async () => {
  const result = (fields) => `echo '${JSON.stringify({ type: 'result', ...fields })}'`;
  const down = result({ is_error: true, result: 'API Error: 529 Overloaded' });
  const claude = script(
    `if [ -e half ]; then cat > told; ${result({ result: 'Done.' })}; else touch half; ${down}; fi`,
  );
  const env = {
    PATH: `${new TestRepo(tempDir()).write({ claude }).dir}:${process.env.PATH}`,
    ANTHROPIC_API_KEY: 'key',
  };
  const { drive } = driveProject([BUILD], ann('claude'));
  const { code, steps, file } = await drive(RUN, env);
  expect([code, steps.build.attempts, file('told')]).toEqual([0, 1, expect.stringContaining('An outage cut')]);
  expectStop(await drive(RUN, { ...env, REVIEW_SWARM_WAIT_SECONDS: '0' }), '529');
});

function prepared(install, steps = [command('test', 'true')], file = {}) {
  return driveProject(steps, { prepare: [{ name: 'deps', command: `echo >> "$OUTSIDE/tries"; ${install}` }], ...file });
}

test('a registry is waited for', async () => {
  const { code, stderr } = await prepared(`[ $(wc -l < "$OUTSIDE/tries") -gt 2 ] || { ${REGISTRY_DOWN}; }`).drive();
  expect([code, stderr]).toEqual([0, expect.stringMatching(/"deps" needs a server .*503.* Trying again in 2 seconds/)]);
});

slowTest('a registry that stays down leaves the run resumable', async () => {
  const { drive, outside } = prepared(`[ -e "$OUTSIDE/up" ] || { ${REGISTRY_DOWN}; }`);
  expectStop(await drive(), 'It was tried');
  writeFileSync(join(outside, 'up'), '');
  expect((await drive(RESUME)).code).toBe(0);
});

slowTest('a bad lock file fails at once, and so does a command that only speaks of faults', async () => {
  const { drive, word } = prepared('echo "npm error 404 Not Found"; exit 1');
  expect([(await drive()).code, word('tries')]).toEqual([1, '\n']);
  expect((await driveProject([command('test', REGISTRY_DOWN)]).drive()).code).toBe(1);
});

slowTest("an agent's work is kept when the registry goes down before it can be tried", async () => {
  const steps: any[] = [{ ...BUILD, maxIterations: 2 }, command('test', 'cat a.txt', { dependsOn: ['build'] })];
  const { drive, outside, word } = prepared(`[ ! -e "$OUTSIDE/down" ] || { ${REGISTRY_DOWN}; }`, steps, {
    ...ann('command:agent'),
    sandbox: { workspace: 'per-step' },
    files: { agent: script('echo built > a.txt; echo >> "$OUTSIDE/paid"; touch "$OUTSIDE/down"') },
  });
  expectStop(await drive(RUN, { REVIEW_SWARM_WAIT_SECONDS: '0' }), '503');
  rmSync(join(outside, 'down'));
  expect([(await drive(RESUME)).steps.test.output, word('paid')]).toEqual(['built', '\n']);
});

slowTest('a step beside the one that is stopped may finish', async () => {
  const { drive, outside } = driveProject([BUILD, command('other', `${waitFor('asked')}; sleep 0.5`)], {
    ...ann('anthropic'),
    sandbox: { workspace: 'per-step' },
  });
  const model = await modelServer(() => (writeFileSync(join(outside, 'asked'), ''), { status: 401 }));
  expect((await drive(RUN, model.env.anthropic)).statuses).toEqual(['pending', 'completed']);
});

slowTest('on Actions, the next scheduled tick takes up a stopped run, with its task', async () => {
  const answers: any[] = [{ status: 402 }];
  const model = await modelServer(() => answers.shift() ?? { text: 'Done.' });
  const file = { ...ann('anthropic'), vars: { task: '' } };
  const { action, runRefs, issues } = await hostSteps([{ ...BUILD, task: 'Do {{task}}' }], file);
  const first = await action({ task: 'the dishes' }, { env: model.env.anthropic });
  expect([first.code, runRefs().length, issues()]).toEqual([1, 1, []]);
  const next = await action({}, { event: 'schedule', env: model.env.anthropic });
  expect([next.outputs.run, next.outputs.status, runRefs()]).toEqual([first.outputs.run, 'completed', []]);
  expect(model.requests.at(-1).text).toContain('Do the dishes');
});

function builder(body, steps = []) {
  const build = { ...BUILD, expectChange: true, maxIterations: 2 };
  return driveProject([build, ...steps], { ...ann('command:agent'), files: { agent: script(body) } }).drive();
}

test("a failed run's reason has the agent's words, and why its first attempt failed", async () => {
  const { code, report } = await builder(
    'grep -q "attempt 2" && echo I have no compiler. || { echo cc: gone; exit 3; }',
  );
  expect([code, ...report.reason.split('\n')]).toEqual([
    1,
    'The step build failed: It changed no file, and `expectChange` is set.',
    'The agent said: "I have no compiler."',
    'Its first attempt had failed: The agent exited with code 3. cc: gone',
  ]);
});

slowTest('and why the work was sent back to it', async () => {
  const commands = ['echo billing is $((1 + 1)) cents off; exit 1'];
  const verify = { name: 'verify', type: 'verify', commands, dependsOn: ['build'], onFailure: { backTo: 'build' } };
  const { report } = await builder('[ -e a.txt ] && echo That test is not mine. || touch a.txt', [verify]);
  expect(report.reason).toMatch(
    /not mine\."\nBefore that: The step verify sent the work back\..*billing is 2 cents off/,
  );
});
