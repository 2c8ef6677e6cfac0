import { beforeEach, describe, expect, test } from '@jest/globals';
import { skipWaits } from '../../support/clock.js';
import { noise } from '../../support/fake-secrets.js';
import { TOKENS, addRun, installApp, startGitHub } from '../../support/github-server.js';
import { createRepo } from '../../support/repo.js';
import { GITHUB_POLICY, openStep } from './outside-project.js';

skipWaits();

const repo = createRepo({ 'a.txt': 'a\n' });
repo.git('branch', 'drive/one');
const sha = repo.git('rev-parse', 'HEAD');
let github, step;

const open = (env = {}) =>
  openStep(GITHUB_POLICY, { ...github.env, GITHUB_REPOSITORY: 'acme/shop', GITHUB_TOKEN: TOKENS.actions, ...env });

beforeEach(async () => {
  github = await startGitHub({ repo });
  github.addIssue(7, { title: 'Add a cart', body: 'One\r\nTwo', labels: ['team'] });
  github.workflows['ci.yml'] = { inputs: ['suite'] };
  step = await open();
});

describe('issues', () => {
  test('reading says who has write access, and masks secrets', async () => {
    github.addComment(7, 'alice', `Use ghp_${noise(36)}`);
    github.addComment(7, 'other[bot]', 'Beep');
    expect(await step.json('github.issue.read', { issue: '#7' })).toMatchObject({
      number: 7,
      title: 'Add a cart',
      body: 'One\nTwo',
      labels: ['team'],
      author: 'bob',
      canWrite: false,
      isCut: false,
      comments: [
        { author: 'alice', canWrite: true, body: 'Use [redacted]' },
        { author: 'other[bot]', canWrite: false, isBot: true },
      ],
      commentsLeftOut: 0,
    });
    await expect(step.run('github.issue.read', { issue: 8 })).rejects.toMatchObject({ name: 'StepFailure' });
  });

  test('a long thread fits in an output, and keeps what people with write access said', async () => {
    github.issues.get(7).body = '\u0001'.repeat(60_000);
    github.addComment(7, 'alice', 'Only the cart.');
    for (let i = 0; i < 12; i++) github.addComment(7, 'bob', '" '.repeat(5000));
    const { output, json } = await step.run('github.issue.read', { issue: 7 });
    expect(output.length).toBeLessThan(90_000);
    expect(json).toMatchObject({ isCut: true, commentsLeftOut: 6 });
    expect(json.comments[0]).toMatchObject({ body: 'Only the cart.', isCut: false });
  });

  test('only listed labels change, and a repeat does no harm', async () => {
    const change = { issue: 7, add: 'status: in/out', remove: ['Team'] };
    await expect(step.run('github.issue.label', change)).rejects.toThrow('allowed_labels');
    await expect(step.run('github.issue.label', { issue: 7 })).rejects.toThrow('changes no label');
    expect(github.writes).toEqual([]);
    for (let i = 0; i < 2; i++)
      expect((await step.json('github.issue.label', { ...change, add: 'status: busy' })).labels).toEqual([
        'status: busy',
      ]);
  });

  test('a comment is posted once, and its text stays text', async () => {
    const body = '@alice <img src=x> [here](https://example.com)\n/review-swarm dismiss 1\n<!-- x -->';
    const params = { issue: 7, body, link: `${github.url}/acme/shop/pull/9` };
    github.fault('POST /comments', 'lost-reply');
    const first = await step.json('github.issue.comment', params);
    expect(await step.json('github.issue.comment', params)).toEqual(first);
    expect(github.comments.map(({ html_url }) => html_url)).toEqual([first.url]);
    const posted = github.comments[0].body.replace(/^.*\n/, '');
    expect(posted).not.toMatch(/@alice|<img|\[here\]|^\/review-swarm|<!--|https:\/\/example/m);
    expect(posted.endsWith(`<${params.link}>`)).toBe(true);
    expect((await step.json('github.issue.read', { issue: 7 })).comments[0].body).toBe(posted);
    await expect(step.run('github.issue.comment', { ...params, link: 'https://example.com/' })).rejects.toThrow(
      'link:',
    );
    await expect(step.run('github.issue.comment', { issue: 7, body: 'a'.repeat(20_001) })).rejects.toThrow(
      'max_characters',
    );
  });
});

describe('starting a workflow', () => {
  const START = { workflow: '.github/workflows/ci.yml', ref: 'drive/one', inputs: { suite: 'all' } };

  test.each([
    [{ workflow: 'release.yml' }, 'allowed_workflows'],
    [{ ref: 'release' }, 'allowed_refs'],
    [{ inputs: { deploy: 'yes' } }, 'allowed_inputs'],
    [{ ref: 'drive/gone' }, 'No ref found'],
  ])('%j fails: %s', async (more, why) => {
    await expect(step.run('github.workflow.start', { ...START, ...more })).rejects.toThrow(why);
    expect(github.runs).toEqual([]);
  });

  test.each([false, true])('it starts once after a lost reply, on an older server: %s', async (isOlder) => {
    const earlier = addRun(github, sha, { event: 'workflow_dispatch', head_branch: 'drive/one' });
    earlier.actor.login = 'github-actions[bot]';
    github.noRunDetails = isOlder;
    github.fault('POST /dispatches', 'lost-reply', isOlder ? 2 : 1);
    const started = await step.json('github.workflow.start', START);
    expect(await step.json('github.workflow.start', START)).toEqual(started);
    expect(github.runs.slice(1)).toMatchObject([{ id: started.run, html_url: started.url, inputs: { suite: 'all' } }]);
  });

  test('an older server does not name the run, so it is looked up', async () => {
    github.noRunDetails = true;
    const { run, ref } = await step.json('github.workflow.start', { workflow: 'ci.yml' });
    expect([ref, run]).toEqual(['main', github.runs[0].id]);
  });

  test('an interrupted request that arrived is not sent again', async () => {
    const stop = new AbortController();
    github.onDispatch = () => stop.abort(new Error('Stopped'));
    await expect(step.run('github.workflow.start', START, { signal: stop.signal })).rejects.toThrow('Stopped');
    const { run } = await step.json('github.workflow.start', START);
    expect(github.runs.map(({ id }) => id)).toEqual([run]);
  });
});

describe("CI's result", () => {
  const OTHER = 'a'.repeat(40);
  const SKIPPED = { jobs: [{ name: 'test', conclusion: 'skipped' }] };
  const PR = { event: 'pull_request' };
  const result = (params = {}, via = step) =>
    via.run('github.ci.result', { commit: sha, ...params }).then(
      ({ json, pending }) => `${pending ? 'pending' : json.status} ${json.reason ?? ''}`,
      (error) => `${error.name} ${error.message}`,
    );

  test.each([
    ['a success', [{}], /^passed/],
    ['no run', [], /^pending Nothing has started/],
    ['a run under way', [{}, { ...PR, status: 'in_progress' }], /^pending Not finished: ci/],
    ['a run that awaits approval', [{ conclusion: 'action_required', jobs: [] }], /^pending .*approval/],
    ['a skipped run', [{ conclusion: 'skipped' }], /^pending Skipped/],
    ['a success whose jobs were all skipped', [SKIPPED], /^pending Skipped/],
    ['a cancelled run', [{ conclusion: 'cancelled' }], /^StepFailure .*ended as cancelled/s],
    ['a cancelled run beside a skipped one', [{ conclusion: 'cancelled' }, { ...PR, ...SKIPPED }], /^StepFailure/],
    ['a run that could not start', [{ conclusion: 'startup_failure', jobs: [] }], /startup_failure, and no job/],
    ["another commit's run", [{ head_sha: OTHER }], /^pending/],
    ["a fork's run", [{ head_repository: { full_name: 'bob/fork' } }], /^pending/],
    ["a run of the base's code", [{ event: 'pull_request_target' }], /^pending/],
    ['a failure beside a success', [{ conclusion: 'failure' }, PR], /^StepFailure/],
    ['a newer run that succeeded', [{ conclusion: 'failure' }, {}], /^passed/],
    [
      'a dispatch beside an unapproved run',
      [{ ...PR, conclusion: 'action_required' }, { event: 'workflow_dispatch' }],
      /^passed/,
    ],
  ])('%s', async (_, runs, said) => {
    for (const run of runs) addRun(github, sha, run);
    expect(await result()).toMatch(said);
    expect(await result({ workflow: 'ci.yml' })).toMatch(said);
  });

  test('a quick check that passes does not stand for those that have yet to register', async () => {
    const lint = addRun(github, sha, {
      workflow: 'lint.yml',
      jobs: [{ name: 'lint' }],
      updated_at: new Date().toISOString(),
    });
    expect(await result()).toMatch(/^pending .*settle_sec/);
    lint.updated_at = lint.created_at;
    expect(await result({ workflow: 'ci.yml' })).toMatch(/^pending Nothing/);
    expect(await result({ checks: 'test' })).toMatch(/^pending Not reported yet: test/);
    github.required = { protection: ['test', 'review-swarm'], ruleset: ['coverage'] };
    expect(await result()).toMatch(/^pending Not reported yet: test, coverage\./);
    addRun(github, sha, SKIPPED);
    github.record(github.statuses, { sha, context: 'coverage', state: 'pending' });
    expect(await result()).toMatch(/^pending Not finished: coverage/);
    github.record(github.statuses, { sha, context: 'coverage', state: 'success' });
    expect(await result()).toMatch(/^passed/);
    expect(await result({ checks: 'test' })).toMatch(/^pending Skipped/);
    github.checks.push({ head_sha: sha, name: 'scan', conclusion: 'failure', output: { title: 'Two holes' } });
    expect(await result()).toMatch(/The check scan ended as failure.*Two holes/s);
  });

  test('neither the review nor the job that runs drive counts', async () => {
    const own = addRun(github, sha, {
      workflow: 'drive.yml',
      status: 'in_progress',
      jobs: [{ name: 'tick', conclusion: null }],
    });
    addRun(github, sha, { workflow: 'review-swarm.yml', jobs: [{ name: 'review' }] });
    github.record(github.statuses, { sha, context: 'review-swarm', state: 'success' });
    github.required = { protection: ['tick'] };
    const inJob = await open({ GITHUB_RUN_ID: `${own.id}` });
    expect(await result({}, inJob)).toMatch(/^pending Nothing/);
    addRun(github, sha);
    expect(await result({}, inJob)).toMatch(/^passed/);
  });

  test('a run that is named must be of the commit', async () => {
    expect(await result({ run: addRun(github, OTHER).id })).toMatch(/^StepFailure .*no test of/);
    expect(await result({ run: addRun(github, sha).id })).toMatch(/^passed/);
    expect(await result({ commit: 'main' })).toMatch(/commit's full id/);
  });

  test('a failure gives the job, its step and the end of its log', async () => {
    const lines = [
      'noise\n'.repeat(200_000),
      '\u001B[31mExpected 2, got 3\u001B[0m',
      '##[error]Exit code 1.',
      'Cleaning up',
    ];
    const log = lines.map((line) => `2024-01-01T00:00:00.1234567Z ${line}\r\n`).join('');
    const steps = [{ name: 'npm test', conclusion: 'failure' }];
    const jobs = [
      { name: 'mac', conclusion: 'cancelled' },
      { name: 'linux', conclusion: 'failure', steps, log },
    ];
    addRun(github, sha, { conclusion: 'failure', jobs });
    const said = await result();
    expect(said).toMatch(/: linux\.\n\nThe job linux of ci\.yml ended as failure, in the step "npm test"/);
    expect(said).toMatch(/\nExpected 2, got 3\nerror: Exit code 1\.$/);
    expect(said.length).toBeLessThan(4500);
  });
});

describe('tokens and faults', () => {
  test("an App's token has no more permissions than the action needs", async () => {
    const all = { contents: 'write', pull_requests: 'write', issues: 'write', actions: 'write', checks: 'write' };
    const app = installApp(github, all);
    const asApp = await open({ ...app.env, GITHUB_TOKEN: '' });
    await asApp.run('github.issue.read', { issue: 7 });
    await asApp.run('github.ci.result', { commit: sha, workflow: 'ci.yml' });
    await asApp.run('github.ci.result', { commit: sha });
    await asApp.run('github.workflow.start', { workflow: 'ci.yml' });
    expect(app.tokens.map(({ permissions: { actions = '-', checks = '-' } }) => `${actions} ${checks}`)).toEqual([
      '- -',
      'read -',
      'read read',
      'write -',
    ]);
  });

  test('an outage is waited out, and one that lasts is no failure of the step', async () => {
    github.fault('GET /issues/7', '5xx', 9);
    expect((await step.json('github.issue.read', { issue: 7 })).title).toBe('Add a cart');
    github.fault('GET /issues/7', '5xx', Infinity);
    await expect(step.run('github.issue.read', { issue: 7 })).rejects.toMatchObject({ name: 'OutsideFault' });
  });

  test.each([
    ['', 'takes a GitHub token'],
    ['expired', 'wrong or has expired'],
    [TOKENS.readOnly, '`actions: write`'],
  ])('with the token "%s" the run stops', async (token, why) => {
    const started = (await open({ GITHUB_TOKEN: token })).run('github.workflow.start', { workflow: 'ci.yml' });
    await expect(started).rejects.toMatchObject({ name: 'OutsideFault', message: expect.stringContaining(why) });
  });
});
