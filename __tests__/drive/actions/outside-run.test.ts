import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { skipWaits } from '../../support/clock.js';
import { command, driveProject } from '../../support/drive.js';
import { addRun } from '../../support/github-server.js';
import { sampledTest, slowTest } from '../../support/tiers.js';
import { DELIVER, VERIFY } from '../steps/deliver/hosted-project.js';
import { GITHUB_POLICY, call, outsideProject } from './outside-project.js';

skipWaits();

const HTTP = {
  type: 'http.request',
  allowed_domains: 'api.example.com',
  secrets: { env: 'TRACKER', domains: 'api.example.com' },
};
const policy = { actions: [...GITHUB_POLICY, HTTP] };
const agents = [{ name: 'ann', model: 'command:/bin/cat' }];
const READ = call('read', 'github.issue.read', { issue: 7 });
const COMMENT = call('say', 'github.issue.comment', { issue: 7, body: 'Hello' });
const START = call('start', 'github.workflow.start', { workflow: 'ci.yml' });
const FETCH = call('fetch', 'http.request', { url: 'https://api.example.com/', secret: 'TRACKER' });
const needing = (type) => ({ name: 'think', agent: 'ann', task: 'Think.', needs: [type] });
const TOKEN = { GITHUB_TOKEN: 'a-token-for-tests' };

sampledTest.each([
  ['a missing token', [READ], {}, {}, 'takes a GitHub token'],
  ["a missing token for an agent's tool", [needing('github.issue.read')], {}, {}, 'takes a GitHub token'],
  ['a missing secret', [FETCH], {}, {}, 'TRACKER is not set'],
  ["a missing secret for an agent's tool", [needing('http.request')], {}, {}, 'TRACKER is not set'],
  ['a clone that is not on GitHub', [READ], {}, TOKEN, 'repository on GitHub'],
  ['an agent that would write', [needing('github.issue.label')], {}, TOKEN, 'No model may call it'],
  ['a preparation', [command('a', 'true')], { prepare: [{ ...READ, type: undefined }] }, TOKEN, 'step of its own'],
  [
    'a secret in a sandbox',
    [command('a', 'true', { env: { TRACKER: null } })],
    {},
    {},
    'TRACKER would enter a sandbox',
  ],
  [
    'a token under another name',
    [command('a', 'true', { env: { T: null } })],
    {},
    { ...TOKEN, T: TOKEN.GITHUB_TOKEN },
    'T would enter',
  ],
])('drive check reports %s', async (_, steps, file, env, why) => {
  const { code, stdout, stderr } = await driveProject(steps, { policy, agents, ...file }).text(
    ['check', 'drive.yaml'],
    env,
  );
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(why)]);
});

test('an exported job gets only the credentials and permissions of its own actions', async () => {
  const { repo, text } = driveProject([COMMENT, FETCH, command('build', 'true')], { policy });
  await text(['export', 'drive.yaml']);
  const { jobs } = parse(readFileSync(`${repo.dir}/.github/workflows/tick.yml`, 'utf8'));
  const given = ['say', 'fetch', 'build'].map((name) => {
    const { permissions, steps } = jobs[`step-${name}`];
    return [permissions, steps.flatMap(({ env = {} }) => Object.keys(env))];
  });
  expect(given).toEqual([
    [{ contents: 'read', issues: 'write' }, ['GITHUB_TOKEN']],
    [{ contents: 'read' }, ['TRACKER']],
    [{ contents: 'read' }, []],
  ]);
  const checked = driveProject([{ ...COMMENT, verification: { type: 'custom', value: './check' } }], { policy });
  const { stdout } = await checked.text(['export', 'drive.yaml']);
  expect(stdout).toContain('holds the write token');
});

slowTest.each([
  ['POST /comments', COMMENT],
  ['POST /dispatches', START],
])('a run that is killed during %s does not repeat it', async (route, step) => {
  const { github, env, spawnDrive, resume } = await outsideProject([step]);
  const running = spawnDrive(['run', 'drive.yaml'], env);
  github.before(route, () => running.child.kill('SIGKILL'));
  await running;
  expect((await resume()).statuses).toEqual(['completed']);
  expect([...github.comments, ...github.runs]).toHaveLength(1);
});

slowTest('an outage stops the run without using an attempt', async () => {
  const { github, run, resume } = await outsideProject([READ]);
  github.fault('GET /issues/7', '5xx', 4);
  const stopped = await run({ REVIEW_SWARM_WAIT_SECONDS: '0' });
  expect([stopped.code, stopped.report.status]).toEqual([2, 'interrupted']);
  expect((await resume()).steps.read).toMatchObject({ status: 'completed', attempts: 1 });
});

slowTest('a step with a `when` needs its token only if it runs', async () => {
  const steps = [{ ...READ, when: "vars.issue != ''" }];
  const { run } = await outsideProject(steps, { vars: { issue: '' } });
  expect((await run({ GITHUB_TOKEN: '' })).statuses).toEqual(['skipped']);
  const { code, report, stderr } = await run({ GITHUB_TOKEN: '' }, '--var', 'issue=7');
  expect([code, report, stderr]).toEqual([2, null, expect.stringContaining('takes a GitHub token')]);
});

slowTest("CI's failure goes back to the builder, and only the new commit's success ends the wait", async () => {
  const params = { commit: '{{delivery.commit}}', run: '{{steps.start.json.run}}' };
  const { github, run, word, remote, branches } = await outsideProject([
    READ,
    command('build', 'echo "{{steps.read.json.title}}" >> a.txt; echo "$DRIVE_FEEDBACK" > "$OUTSIDE/told"', {
      dependsOn: ['read'],
    }),
    VERIFY,
    DELIVER,
    { ...START, params: { workflow: 'ci.yml', ref: '{{delivery.branch}}' }, dependsOn: ['deliver'] },
    call('ci', 'github.ci.result', params, {
      type: 'wait',
      dependsOn: ['start'],
      onFailure: { backTo: 'build', rounds: 2 },
    }),
    {
      ...COMMENT,
      params: { issue: 7, body: 'CI {{steps.ci.json.status}}.', link: '{{delivery.url}}' },
      dependsOn: ['ci'],
    },
  ]);
  github.onDispatch = (started) => {
    const conclusion = github.runs.length === 1 ? 'failure' : 'success';
    const ending = { status: 'completed', conclusion, jobs: [{ name: 'unit', conclusion, log: 'Expected 2 lines' }] };
    github.before(`GET /runs/${started.id}/jobs`, () => Object.assign(started, ending));
  };
  expect((await run()).report).toMatchObject({ status: 'completed' });
  expect(word('told')).toMatch(/The job unit of ci.yml ended as failure.*\nExpected 2 lines/);
  expect(remote.git('show', `${branches()}:a.txt`)).toBe('Add a cart\nAdd a cart');
  expect(github.runs.map(({ head_sha }) => head_sha === remote.git('rev-parse', branches()))).toEqual([false, true]);
  expect(github.comments.map(({ body }) => body)).toEqual([expect.stringMatching(/CI passed\.\n\n<.*\/pull\/8>$/)]);
});

slowTest('a pending result fails a step that does not wait, which is not prepared', async () => {
  const ci = call('ci', 'github.ci.result', { commit: '{{commit}}' });
  const prepare = [{ name: 'install', command: 'echo once >> "$OUTSIDE/prepared"' }];
  const { github, sha, run, word } = await outsideProject([ci], {
    prepare,
    vars: { commit: '' },
    sandbox: { workspace: 'per-step' },
  });
  addRun(github, sha, { status: 'queued' });
  expect((await run({}, '--var', `commit=${sha}`)).steps.ci).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('type: wait'),
  });
  // The run itself tries its preparations before any step.
  expect(word('prepared')).toBe('once\n');
});
