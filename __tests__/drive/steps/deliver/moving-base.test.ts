import { expect, test } from '@jest/globals';
import { runAction } from '../../../action/workflow-run.js';
import { command } from '../../../support/drive.js';
import { serveAsGitHub } from '../../../support/git-server.js';
import { installApp } from '../../../support/github-server.js';
import { callCli } from '../../../support/in-process.js';
import { runActionBundle } from '../../../support/run-bundle.js';
import { slowTest } from '../../../support/tiers.js';
import { BUILD, DELIVER, VERIFY, hostedProject } from './hosted-project.js';

const CI = '.github/workflows/ci.yml';
const ASK = { name: 'ask', type: 'ask', question: 'Go on?', dependsOn: ['build'] };

/** Its remote refuses what GitHub does. `move` adds a commit there, which the project's clone does not have. */
async function project(steps?, file = {}) {
  const hosted = await hostedProject(steps, { files: { [CI]: 'on: push\n' }, ...file });
  const url = await serveAsGitHub(hosted.github);
  hosted.repo.git('remote', 'set-url', 'origin', url);
  const colleague = hosted.remote.clone();
  const move = (files) => {
    const commit = colleague.commit('Move on', files);
    hosted.remote.git('fetch', '--quiet', colleague.url, 'main:main');
    return commit;
  };
  const parent = () => hosted.remote.git('rev-parse', `${hosted.branches()}^`);
  return { ...hosted, url, colleague, move, parent };
}

test('the work is verified again on the new tip, and delivered there', async () => {
  const { run, move, parent, pulls } = await project([BUILD, { ...VERIFY, commands: [`cat a.txt ${CI}`] }, DELIVER]);
  const tip = move({ [CI]: 'on: schedule\n' });
  const { report, steps, stderr } = await run();
  expect(report ?? stderr).toMatchObject({ status: 'completed', base: tip });
  expect([parent(), steps.build.attempts, steps.verify.attempts]).toEqual([tip, 1, 2]);
  expect(pulls()[0].body).toContain('built\non: schedule');
});

slowTest('work that fails on the new tip of the default branch is not pushed', async () => {
  const steps = [BUILD, { ...VERIFY, commands: ['test ! -e b.txt'] }, DELIVER];
  const { run, repo, move, branches } = await project(steps, { sandbox: { workspace: 'per-step' } });
  repo.git('checkout', '--quiet', '--detach');
  move({ 'b.txt': 'b' });
  expect([(await run()).statuses, branches()]).toEqual([['completed', 'failed', 'skipped'], '']);
});

slowTest('an approval between `verify` and `deliver` outlasts the merge', async () => {
  const steps = [BUILD, VERIFY, { ...ASK, dependsOn: ['verify'] }, { ...DELIVER, dependsOn: ['ask'] }];
  const { run, drive, env, move, parent } = await project(steps);
  await run();
  const tip = move({ 'b.txt': 'b' });
  const answered = await drive(['answer', 'latest', 'yes'], env);
  expect([answered.code, answered.steps.verify.attempts, parent()]).toEqual([0, 2, tip]);
});

slowTest('a busy branch is followed three times', async () => {
  const push = 'cd "$OTHER" && git commit -q --allow-empty -m Next && git -C "$REMOTE" fetch -q "$OTHER" main:main';
  const verify = { ...VERIFY, commands: [push], env: ['OTHER', 'REMOTE'] };
  const { run, remote, colleague, parent } = await project([BUILD, verify, DELIVER]);
  colleague.gitAll(['config', 'user.name', 'Bob'], ['config', 'user.email', 'bob@example.invalid']);
  const { steps, stderr } = await run({ OTHER: colleague.dir, REMOTE: remote.dir });
  expect([steps.verify.attempts, parent()]).toEqual([4, remote.git('rev-parse', 'main^')]);
  expect(stderr).toContain('merged with it 3 times');
});

slowTest('a conflict parks, and the old base that is kept takes the permission for workflows', async () => {
  const { run, drive, env, github, move, parent } = await project();
  move({ 'a.txt': 'theirs\n', [CI]: 'on: schedule\n' });
  const { code, report } = await run();
  expect([code, report.reason]).toEqual([75, expect.stringContaining('conflicts with it in a.txt')]);
  expect((await drive(['answer', 'latest', 'again'], env)).code).toBe(75);
  const kept = await drive(['answer', 'latest', 'keep'], env);
  expect(kept).toMatchObject({ code: 2, stderr: expect.stringContaining('.github/workflows has changed') });

  const app = installApp(github, { contents: 'write', pull_requests: 'write', workflows: 'write' });
  expect((await drive(['resume', 'latest'], { ...env, ...app.env })).code).toBe(0);
  expect([parent(), app.tokens.map(({ permissions }) => permissions.workflows)]).toEqual([
    report.base,
    [undefined, 'write'],
  ]);
});

slowTest('a delivery that was pushed is finished on its own base', async () => {
  const { run, resume, github, move, parent, repo, pulls } = await project();
  github.before('GET /pulls', () => github.fault('POST /pulls', 'hour-limit'));
  expect((await run()).code).toBe(2);
  move({ 'b.txt': 'b' });
  expect([(await resume()).code, parent(), pulls().length]).toEqual([0, repo.idOf('HEAD'), 1]);
});

slowTest("work that only a step's own verification saw stays on its base", async () => {
  const build = { ...BUILD, verification: { type: 'file_exists', value: 'a.txt' } };
  const { run, repo, move, parent } = await project([build, { ...DELIVER, dependsOn: ['build'] }]);
  move({ 'b.txt': 'b' });
  expect([(await run()).stderr, parent()]).toEqual([expect.stringContaining('only build'), repo.idOf('HEAD')]);
});

slowTest(
  'an App saves a run from an old base, and a clone that lacked that base delivers it',
  async () => {
    const { repo, remote, github, url, env, move, parent, pulls } = await project([
      command('build', 'echo built > a.txt; env'),
      ASK,
      { ...VERIFY, dependsOn: ['ask'] },
      DELIVER,
    ]);
    const app = installApp(github);
    const tip = move({ [CI]: 'on: schedule\n' });
    const { outputs, stdout, commands } = await runAction(github, {
      event: 'workflow_dispatch',
      payload: { inputs: {} },
      inputs: {
        mode: 'drive',
        model: '',
        workflow: 'drive.yaml',
        'app-client-id': app.clientId,
        'app-private-key': app.privateKey,
      },
      cwd: repo.dir,
      via: runActionBundle,
    });
    expect([commands('error'), outputs.status]).toEqual([[], 'parked']);
    expect(remote.git('rev-list', '--count', `refs/review-swarm/runs/${outputs.run}`)).toBe('1');
    const [{ token }] = app.tokens;
    expect(commands('add-mask')).toContain(`::add-mask::${token}`);
    const shown = stdout.replace(/^::add-mask::.*/gm, '');
    expect([token, app.privateKey.split('\n')[1]].filter((secret) => shown.includes(secret))).toEqual([]);

    github.accounts[token].expiresAt = 0;
    const clone = remote.clone('--depth=1');
    clone.git('remote', 'set-url', 'origin', url);
    const answer = () =>
      callCli(['drive', 'answer', outputs.run, 'yes'], {
        cwd: clone.dir,
        env: { ...env, GITHUB_TOKEN: '', ...app.env },
      });
    expect((await answer()).stdout).toContain('git fetch --unshallow');
    clone.git('fetch', '--quiet', '--unshallow', remote.url);
    expect(await answer()).toMatchObject({ code: 0 });
    expect(parent()).toBe(tip);
    expect(pulls().map(({ author, state }) => `${author} ${state}`)).toEqual([
      'driver[bot] closed',
      'driver[bot] open',
    ]);
  },
  300_000,
);

test("the App's key enters no sandbox", async () => {
  const { run, github, word } = await hostedProject([{ ...BUILD, env: ['COPY'] }]);
  const { env, privateKey } = installApp(github);
  expect(await run({ ...env, COPY: privateKey })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('passes COPY'),
  });
  expect(word('built')).toBeNull();
});
