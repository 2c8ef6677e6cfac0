import { afterEach, expect, test } from '@jest/globals';
import { tokensGranted } from '../../../src/drive/journal/spending.js';
import { command, driveProject } from '../../support/drive.js';
import { startModelServer } from '../../support/model-server.js';
import { TestRepo } from '../../support/repo.js';
import { tempDir } from '../../support/temp-dir.js';
import { slowTest } from '../../support/tiers.js';

const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

async function modelAnswering(script) {
  const server = await startModelServer(script);
  servers.push(server);
  return { requests: server.requests, env: server.env.anthropic };
}

const agents = ['builder', 'critic'].map((name) => ({ name, model: 'anthropic:big' }));
const build = (name, more = {}) => ({ name, agent: 'builder', task: `Do ${name}.`, ...more });
const usage = { input: 1000, output: 9000 };
const run = (text) => ({ calls: [{ name: 'run', input: { command: text } }], usage });
const prices = { '.review-swarm/config.yaml': "prices: [{ model: 'anthropic:big', input: 1, output: 10 }]\n" };
const START = ['run', 'drive.yaml'];

test('a spent budget parks the run with its work, and an answer grants more', async () => {
  const { env, requests } = await modelAnswering(({ turn, text }) =>
    text.includes('stopped part-way') ? { text: 'Done', usage } : run(`echo ${turn} >> half.txt`),
  );
  const steps = [command('first', 'touch first.txt'), build('build', { dependsOn: ['first'] })];
  const { drive, text } = driveProject(steps, { agents, budget: { tokens: 20_000 }, files: prices });
  const parked = await drive(START, env);
  expect([parked.code, parked.statuses, requests.length]).toEqual([75, ['completed', 'parked'], 2]);
  expect(parked.report.reason).toMatch(/budget of 20,000 tokens has run out[^]*Answer "yes"/);

  expect(await drive(['answer', 'latest', 'no'], env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('grants nothing'),
  });
  expect([(await drive(['resume', 'latest'], env)).code, requests.length]).toEqual([75, 2]);

  const done = await drive(['answer', 'latest', '15k'], env);
  expect(done.report).toMatchObject({ status: 'completed', budget: 35_000, spent: { tokens: 30_000 } });
  expect(done.steps.build).toMatchObject({
    attempts: 1,
    spent: { cost: expect.closeTo(0.273, 5), usage: { requests: 3 } },
  });
  expect([done.file('half.txt'), done.steps.first.spent]).toEqual(['0\n1', null]);
  expect(requests.at(-1).text).not.toContain('15k');
  expect((await text(['status', 'latest'])).stdout).toMatch(
    /build .* · 30,000 tokens · \$0\.27[^]*Used 30,000 of 35,000 tokens · \$0\.27 · 3 model requests/,
  );
});

test('parallel steps share one budget, and one answer frees them all', async () => {
  let isGranted = false;
  const { env } = await modelAnswering(() => (isGranted ? { text: 'Done', usage } : run('true')));
  const file = { agents, budget: { tokens: 30_000 }, sandbox: { workspace: 'per-step' } };
  const { drive } = driveProject([build('a'), build('b')], file);
  const { statuses, report } = await drive(START, env);
  expect(statuses).toEqual(['parked', 'parked']);
  expect(report.spent.tokens).toBeLessThanOrEqual(40_000);
  isGranted = true;
  expect((await drive(['answer', 'latest', 'yes'], env)).statuses).toEqual(['completed', 'completed']);
});

test('work that the guard refuses is not kept by a stop for the budget', async () => {
  const { env } = await modelAnswering(({ text }) =>
    text.includes('Do build') && servers[0].requests.length === 1 ? run('echo A=1 > .env') : { text: 'Done', usage },
  );
  const { drive, repo } = driveProject([build('build')], { agents, budget: { tokens: 10_000 } });
  expect((await drive(START, env)).code).toBe(75);
  const { report } = await drive(['answer', 'latest', '1M'], env);
  expect([report.status, repo.git('ls-tree', '--name-only', report.result)]).toEqual([
    'completed',
    'README.md\ndrive.yaml',
  ]);
});

test('a deliberation goes on from its last turn', async () => {
  const plan = { summary: 'Write', actions: [{ type: 'fs.write', params: { path: 'a.txt', content: 'a' } }] };
  const replies = [plan, { approve: true, objections: [], questions: [] }];
  const { env, requests } = await modelAnswering(() => ({ text: JSON.stringify(replies.shift()), usage }));
  const step = { name: 'plan', type: 'deliberate', proposer: 'builder', critic: 'critic', task: 'Write a.txt' };
  const { drive } = driveProject([step], { agents, budget: { tokens: 10_000 } });
  expect([(await drive(START, env)).code, requests.length]).toEqual([75, 1]);
  const done = await drive(['answer', 'latest', 'yes'], env);
  expect([done.code, done.file('a.txt'), done.steps.plan.spent.tokens]).toEqual([0, 'a', 20_000]);
});

slowTest('a review that the budget stops does not pass, and is counted when it runs', async () => {
  const { env, requests } = await modelAnswering(() => ({ text: '{"summary":"Fine.","findings":[]}', usage }));
  const review = { name: 'review', type: 'review', model: 'anthropic:big', dependsOn: ['write'] };
  const { drive } = driveProject([command('write', 'echo "a = 1" > a.py'), review], { budget: { tokens: 100 } });
  expect([(await drive(START, env)).statuses, requests.length]).toEqual([['completed', 'parked'], 0]);
  const { code, steps } = await drive(['answer', 'latest', '1M'], env);
  expect([code, steps.review.spent.tokens]).toEqual([0, requests.length * 10_000]);
  expect(requests.length).toBeGreaterThan(0);
});

slowTest('what was spent before a kill still counts', async () => {
  const { env, requests } = await modelAnswering(() => {
    if (requests.length !== 2) return run('true');
    running.child.kill('SIGKILL');
    return { delay: Infinity };
  });
  const { drive, spawnDrive } = driveProject([build('build')], { agents, budget: { tokens: 20_000 } });
  const running = spawnDrive(START, env);
  await running;
  const { code, report } = await drive(['resume', 'latest'], env);
  expect([code, report.spent.tokens, requests.length]).toEqual([75, 20_000, 3]);
});

const claudeReply = { id: 'm1', usage: { input_tokens: 600 }, content: [{ type: 'tool_use', name: 'Bash' }] };
test.each([
  [
    'claude',
    [claudeReply, claudeReply, { ...claudeReply, id: 'm2' }].map((message) => ({ type: 'assistant', message })),
  ],
  ['opencode', [1, 2].map(() => ({ type: 'step_finish', part: { reason: 'tool-calls', tokens: { input: 600 } } }))],
])('%s is counted as it reports, and is stopped', async (model, events) => {
  const printing = events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
  const bin = new TestRepo(tempDir()).write({ [model]: { executable: `#!/bin/sh\n${printing}\nsleep 600\n` } }).dir;
  const { drive } = driveProject([build('build')], { agents: [{ name: 'builder', model }], budget: { tokens: 1000 } });
  const { code, report } = await drive(START, { PATH: `${bin}:${process.env.PATH}`, ANTHROPIC_API_KEY: 'key' });
  expect([code, report.spent.tokens]).toEqual([75, 1200]);
});

test('a `command:` agent is named as not counted, and an export refuses a budget', async () => {
  const file = { agents: [{ name: 'builder', model: 'command:agent.sh' }], budget: { tokens: 1000 } };
  const { text } = driveProject([build('build')], {
    ...file,
    files: { 'agent.sh': { executable: '#!/bin/sh\ncat\n' } },
  });
  expect((await text(['check', 'drive.yaml'])).stdout).toMatch(/agent builder: .* not counted/);
  expect((await text(START)).stdout).toMatch(/Used 0 of 1,000 tokens.*\nNot counted.*: build/);
  const { code, stdout, stderr } = await text(['export', 'drive.yaml']);
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining('`budget` cannot be exported')]);
});

test.each([[{}], [{ tokens: 0 }], [{ token: 5 }], [5000]])('the budget %j is refused', async (budget) => {
  const { code, stdout } = await driveProject([command('a', 'true')], { budget }).text(['check', 'drive.yaml']);
  expect([code, stdout]).toEqual([2, expect.stringContaining('budget')]);
});

test.each([
  ['“Yes.”', 7],
  ['500,000', 500_000],
  ['+1_000 more tokens', 1000],
  ['0.5M', 500_000],
  ['1.000', 0],
  ['-5', 0],
  ['yes, but only 5', 0],
])('the answer %s grants %d', (answer, tokens) => {
  expect(tokensGranted(answer, 7)).toBe(tokens);
});
