// Faults in git's fetches and pushes, and in Slack.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { BUILD, DELIVER, VERIFY, hostedProject, serveGit } from '../drive/steps/deliver/hosted-project.js';
import { skipWaits } from '../support/clock.js';
import { TOKENS } from '../support/github-server.js';
import { callCli } from '../support/in-process.js';
import { startFlakyServer } from './flaky-server.js';

skipWaits();

const ASK = { name: 'approve', type: 'ask', question: 'Ship?', dependsOn: ['verify'] };
const STEPS = [{ ...BUILD, command: 'echo built >> a.txt' }, VERIFY, ASK, { ...DELIVER, dependsOn: ['approve'] }];

const OPERATIONS = ['list', 'fetch', 'push run', 'push branch', 'delete run'];

/** Which of those a request of git's is. Null for the greeting before a push. */
function operationOf({ url }, body) {
  const text = body.toString('latin1');
  const [, next, kind] = /[0-9a-f]{40} ([0-9a-f]{40}) refs\/(heads|review-swarm)/.exec(text) ?? [];
  if (next) return /^0+$/.test(next) ? 'delete run' : kind === 'heads' ? 'push branch' : 'push run';
  return url.endsWith('service=git-upload-pack') ? 'list' : url.endsWith('/git-upload-pack') ? 'fetch' : null;
}

/** A run that parks on one machine of Actions, and is answered on another after its base has moved. */
async function twoMachines() {
  const project = await hostedProject(STEPS);
  const { repo, remote } = project;
  const upstream = await serveGit(remote, TOKENS.actions);
  const git = await startFlakyServer(async ({ url, method, headers }, body) => {
    const passed = ['authorization', 'content-type'].flatMap((name) => (headers[name] ? [[name, headers[name]]] : []));
    const reply = await fetch(upstream + url, { method, headers: passed as any, body: body.length > 0 ? body : null });
    return {
      status: reply.status,
      type: reply.headers.get('content-type'),
      body: Buffer.from(await reply.arrayBuffer()),
    };
  });
  const messages = [];
  const slack = await startFlakyServer(async (_, body) => {
    messages.push(body);
    return { status: 200, type: 'text/plain', body: Buffer.from('ok') };
  });
  const env = { ...project.env, GITHUB_ACTIONS: 'true', SLACK_WEBHOOK_URL: slack.url };
  const [first, second] = [remote.clone(), remote.clone()].map((clone) => {
    clone.git('remote', 'set-url', 'origin', `${git.url}/acme/shop`);
    return (...args) => callCli(['drive', ...args], { cwd: clone.dir, env });
  });
  const moveBase = () => {
    repo.commit('Move on', { 'b.txt': 'moved\n' });
    repo.git('push', '--quiet', remote.url, 'main');
  };
  const outcome = () => ({
    issues: project.pulls().map(({ isPull, state }) => `${isPull ? 'pull' : 'issue'} ${state}`),
    messages: messages.length,
    added: project.branches() && remote.git('diff', 'main', project.branches()).match(/^[+-](?![+-]).*/gm),
    runs: remote.git('for-each-ref', 'refs/review-swarm'),
  });
  return { git, slack, first, second, moveBase, outcome };
}

const DELIVERED = { issues: ['issue closed', 'pull open'], messages: 1, added: ['+built'], runs: '' };

// The last fault of a row may follow the request's work, and then nothing is left to repeat.
test.each([
  { inGit: ['reset', '429', '5xx', 'lost-reply'], inSlack: ['429', '5xx', 'lost-reply'] },
  { inGit: ['cut-body'], inSlack: ['cut-body'] },
])('every kind of fetch and push waits out $inGit, and Slack is told once', async ({ inGit, inSlack }) => {
  const { git, slack, first, second, moveBase, outcome } = await twoMachines();
  const left = Object.fromEntries(OPERATIONS.map((operation) => [operation, [...inGit]]));
  git.chooseFault = (request, body) => left[operationOf(request, body)]?.shift();
  const leftInSlack = [...inSlack];
  slack.chooseFault = () => leftInSlack.shift();

  const parked = await first('run', 'drive.yaml');
  expect([parked.code, parked.stderr]).toEqual([75, expect.stringContaining('Trying again in 2 seconds')]);
  for (const _ of inSlack) expect((await first('resume', 'latest')).code).toBe(75);
  moveBase();
  expect(await second('answer', 'latest', 'yes')).toMatchObject({ code: 0 });
  expect([outcome(), Object.values(left).flat(), leftInSlack]).toEqual([DELIVERED, [], []]);
});

test.each([
  ['push run', '5xx'],
  ['fetch', 'reset'],
  ['push branch', 'lost-reply'],
])('an outage that begins at a "%s" with a %s takes one more command', async (operation, kind) => {
  const { git, first, second, moveBase, outcome } = await twoMachines();
  let outage = 'to come';
  git.chooseFault = (request, body) => {
    if (outage === 'to come' && operationOf(request, body) === operation) outage = 'on';
    return outage === 'on' ? kind : undefined;
  };
  const throughOutage = async (machine, ...args) => {
    const ended = await machine(...args);
    if (outage !== 'on') return ended.code;
    outage = 'over';
    expect(ended).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/The git remote is out of reach .* It was tried \d+ times/),
    });
    // The second machine cannot take an answer to a run that it has yet to fetch.
    return (await (operation === 'fetch' ? machine(...args) : machine('resume', 'latest'))).code;
  };
  expect(await throughOutage(first, 'run', 'drive.yaml')).toBe(75);
  moveBase();
  expect(await throughOutage(second, 'answer', 'latest', 'yes')).toBe(0);
  expect([outage, outcome()]).toEqual(['over', DELIVERED]);
});

test.each([
  ['Unable to determine if workflow can be created or updated due to timeout', 0],
  ['Changes must be made through a pull request', 2],
])('a push that is refused once with "%s" exits with %i', async (words, code) => {
  const { run, resume, remote, pulls } = await hostedProject();
  const hook = `#!/bin/sh\n[ -e refused ] && exit 0\ntouch refused; echo "${words}"; exit 1\n`;
  remote.write({ 'hooks/.keep': '' });
  writeFileSync(join(remote.dir, 'hooks/pre-receive'), hook, { mode: 0o755 });
  expect(await run()).toMatchObject({ code, stderr: expect.stringContaining(words) });
  expect([(await resume()).code, pulls().length]).toEqual([0, 1]);
});

test('a run that is cancelled while it waits for the remote stops waiting', async () => {
  const { spawnDrive, drive, env, remote, branches } = await hostedProject();
  remote.write({ 'hooks/.keep': '' });
  const hook = '#!/bin/sh\ntouch refused; echo "try again later"; exit 1\n';
  writeFileSync(join(remote.dir, 'hooks/pre-receive'), hook, { mode: 0o755 });
  const running = spawnDrive(['run', 'drive.yaml'], { ...env, REVIEW_SWARM_WAIT_SECONDS: '600' });
  while (!existsSync(join(remote.dir, 'refused'))) await sleep(20);
  expect((await drive(['cancel', 'latest'], env)).code).toBe(0);
  expect([(await running).report.reason, branches()]).toEqual([expect.stringContaining('cancelled'), '']);
});
