import { expect, test } from '@jest/globals';
import { skipWaits } from '../../../support/clock.js';
import { command, driveProject } from '../../../support/drive.js';
import { TOKENS } from '../../../support/github-server.js';
import { callCli } from '../../../support/in-process.js';
import { slowTest } from '../../../support/tiers.js';
import { BUILD, DELIVER, VERIFY, hostedProject } from './hosted-project.js';

skipWaits();

const PACKAGE = '---\ntitle: Add a.txt\nscope: [a.txt]\ndone: [test -s a.txt]\n---\nIt fixes #12.\n';

test('opens one draft with one commit and the evidence, though the reply is lost', async () => {
  const { run, repo, remote, github, pulls } = await hostedProject([
    command('plan', `mkdir ops; printf -- '${PACKAGE}' > ops/NEXT.md`),
    { name: 'gate', type: 'gate', dependsOn: ['plan'] },
    { ...BUILD, dependsOn: ['gate'] },
    VERIFY,
    { name: 'review', type: 'review', model: ['none'], dependsOn: ['verify'] },
    { ...DELIVER, dependsOn: ['review'] },
  ]);
  repo.branch('release').git('push', '--quiet', 'origin', 'release');
  github.before('GET /pulls', () => github.fault('POST /pulls', 'lost-reply'));
  const { report, stderr } = await run();

  expect(report?.status ?? stderr).toBe('completed');
  const { branch, commit, ref, url } = report.delivery;
  expect(pulls()).toMatchObject([{ title: 'Add a.txt', draft: true, base: 'release', head: `drive/${report.run}` }]);
  expect(url).toMatch(/\/pull\/1$/);
  expect(remote.git('rev-list', `release..${branch}`)).toBe(commit);
  expect(remote.git('diff', '--name-only', 'release', branch)).toBe('a.txt');
  expect(repo.git('rev-parse', ref)).toBe(commit);
  const [{ body }] = pulls();
  expect(body).toContain('$ cat a.txt\nbuilt\n[exit code 0]');
  expect(body).toContain('review-swarm: PASSED (M:pass H:pass S:pass)');
  expect(body).toContain('It fixes· #12.');
  for (const text of [body, stderr]) expect(text).toContain("wait for a person's approval");
});

slowTest('a resume after an outage makes the same commit, and does not replace a closed pull request', async () => {
  const { run, resume, remote, github, pulls, branches } = await hostedProject();
  github.before('GET /pulls', () => {
    github.fault('POST /pulls', '5xx-after-work');
    github.before('POST /pulls', () => github.fault('GET /pulls', 'hour-limit'));
  });
  expect((await run()).code).toBe(2);
  const pushed = remote.git('rev-parse', branches());
  pulls()[0].state = 'closed';
  remote.git('branch', '-D', branches());

  const { report, steps } = await resume();
  expect(report.delivery.commit).toBe(pushed);
  expect(steps.deliver.output).toContain('is closed');
  expect([pulls().length, branches()]).toEqual([1, '']);
});

slowTest("leaves someone else's branch alone", async () => {
  const { run, resume, text, remote, github, pulls } = await hostedProject();
  github.fault('GET /pulls', 'hour-limit');
  await run();
  const { run: id, base } = JSON.parse((await text(['status', 'latest', '--format', 'json'])).stdout);
  remote.git('branch', `drive/${id}`, base);

  expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining('Someone else has changed') });
  expect([remote.git('rev-parse', `drive/${id}`), pulls()]).toEqual([base, []]);
});

slowTest('work that is sent back after a delivery replaces it, in the same pull request', async () => {
  const { run, remote, pulls, branches } = await hostedProject([
    command('build', 'echo more >> a.txt'),
    VERIFY,
    DELIVER,
    command('judge', 'test $(wc -l < a.txt) = 2', {
      dependsOn: ['deliver'],
      onFailure: { backTo: 'build', rounds: 2 },
    }),
  ]);
  const { report } = await run({ GITHUB_TOKEN: TOKENS.user });
  expect(remote.git('rev-list', `main..${branches()}`)).toBe(report.delivery.commit);
  expect(pulls()).toMatchObject([{ body: expect.stringContaining('more\nmore') }]);
  expect(pulls()[0].body).not.toContain('approval');
});

slowTest('delivers from a shallow checkout on the tip that its branch has moved to', async () => {
  const { repo, remote, env, branches } = await hostedProject();
  repo.commit('Second', { 'b.txt': 'b' });
  repo.git('push', '--quiet', 'origin', 'main');
  const shallow = remote.clone('--depth=1');
  const tip = repo.commit('Third', { 'c.txt': 'c' });
  repo.git('push', '--quiet', 'origin', 'main');
  remote.git('config', 'uploadpack.allowFilter', 'true');

  expect(await callCli(['drive', 'run', 'drive.yaml'], { cwd: shallow.dir, env })).toMatchObject({ code: 0 });
  expect(remote.git('rev-parse', `${branches()}^`)).toBe(tip);
});

slowTest('stays local with --no-deliver or no remote, and only pushes to a remote that is not GitHub', async () => {
  const { run, drive, repo, github, branches } = await hostedProject();
  const kept = await run({}, '--no-deliver');
  expect(repo.git('show', `${kept.report.delivery.ref}:a.txt`)).toBe('built');
  expect([branches(), github.requests]).toEqual(['', []]);

  const pushed = await drive();
  expect(pushed.report.delivery).toMatchObject({ branch: branches(), url: null });
  expect(pushed.steps.deliver.output).toContain('not on GitHub');

  repo.git('remote', 'remove', 'origin');
  expect((await drive()).steps.deliver.output).toMatch(/no remote, so the work stays on refs\//);
});

test('a workflow words its own pull request, and only `closes` can close an issue', async () => {
  const wording = { title: 'Bump {{name}}', body: '{{steps.build.output}}', closes: '{{issue}}' };
  const build = command('build', 'echo built > a.txt; echo "It fixes #3."');
  const { run, pulls, word } = await hostedProject([build, VERIFY, { ...DELIVER, ...wording }], {
    vars: { name: 'lodash', issue: null },
  });
  const refused = await run({}, '--var', 'issue=12, fixes #4');
  expect(refused.report).toMatchObject({ status: 'failed', reason: expect.stringContaining("an issue's number") });
  expect([refused.steps.build.attempts, word('built')]).toEqual([0, null]);

  await run({}, '--var', 'issue=#12');
  expect(pulls()).toMatchObject([
    { title: 'Bump lodash', body: expect.stringContaining('fixes· #3.\n\nCloses #12\n') },
  ]);
});

test('an empty diff is a clean end', async () => {
  const { report, steps } = await driveProject([{ ...DELIVER, dependsOn: [] }]).drive();
  expect(report).toMatchObject({ status: 'completed', delivery: null });
  expect(steps.deliver.output).toContain('Nothing to deliver');
});

slowTest('a check that was skipped, or had no item, reads as skipped', async () => {
  const { run, pulls } = await hostedProject([
    BUILD,
    { ...VERIFY, forEach: [] },
    { name: 'review', type: 'review', model: ['none'], dependsOn: ['verify'], when: false },
    { ...DELIVER, dependsOn: ['review'] },
  ]);
  expect((await run()).code).toBe(0);
  const [{ body }] = pulls();
  for (const step of ['verify', 'review']) expect(body).toContain(`\`${step}\` was skipped, and checked nothing.`);
  expect(body).not.toMatch(/The runner ran|PASSED/);
});
