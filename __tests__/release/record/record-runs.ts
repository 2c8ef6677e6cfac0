import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { expect } from '@jest/globals';
import { stringify } from 'yaml';
import { startGitHub } from '../../support/github-server.js';
import { TestRepo, createRepo } from '../../support/repo.js';
import { tempDir } from '../../support/temp-dir.js';
import { RUNS, runExportedJob } from '../scenarios/runs.js';
import { AGENT, HANG, say, scriptAgents } from '../scenarios/scripted-agents.js';
import { asAlice } from '../scenarios/scripted-review.js';

const command = (name, text, more = {}) => ({ name, type: 'deterministic', command: text, ...more });
const action = (name, type, params) => ({ name, type: 'deterministic', action: type, params });
const write = (path, content) => ({ type: 'fs.write', params: { path, content } });
const plan = (summary, ...actions) => say({ summary, actions });

/** A file of one pipeline. Its agents are scripted, and it needs no bubblewrap. */
function workflow(name, steps, { agents = [], workspace = 'shared', ...more }: any = {}) {
  const file = {
    version: '1.0',
    swarm: { pattern: 'pipeline' },
    sandbox: { isolation: 'none', workspace, env: agents.length > 0 ? ['SCRIPTS'] : [] },
    agents: agents.map((agent) => ({ name: agent, model: 'command:agent.sh' })),
    ...more,
    workflows: [{ name, steps }],
  };
  return { [`${name}.yaml`]: stringify(file) };
}

const agree = { name: 'agree', type: 'deliberate', proposer: 'proposer', critic: 'critic', task: 'Write the notes' };
const DELIBERATORS = ['proposer', 'critic'];
const FILES = {
  'agent.sh': { executable: AGENT },
  'images/Dockerfile': 'FROM scratch\n',
  'limits.yaml': stringify({
    actions: ['fs.write', 'fs.replace', { type: 'web.fetch', allowed_domains: ['docs.example.invalid'] }],
  }),
  ...workflow(
    'tick',
    [
      { name: 'plan', agent: 'planner', task: '{{task}}' },
      { name: 'gate', type: 'gate' },
      { name: 'build', agent: 'builder', task: '{{steps.gate.output}}' },
      command('stamp', 'echo 2 > VERSION'),
      { name: 'verify', type: 'verify', commands: ['cat src/greeting.txt'] },
      { name: 'review', type: 'review', model: 'none' },
      { name: 'ask', type: 'ask', question: 'Ship it?' },
      { name: 'deliver', type: 'deliver' },
    ],
    { agents: ['planner', 'builder'], workspace: 'per-step' },
  ),
  ...workflow(
    'rounds',
    [
      { name: 'build', agent: 'builder', task: 'Choose a port for {{service}}' },
      command('check', 'grep -x 8081 ports.txt || ! echo That port is taken', {
        onFailure: { backTo: 'build', rounds: 2 },
      }),
      { name: 'deliver', type: 'deliver' },
    ],
    { agents: ['builder'] },
  ),
  ...workflow('deliberate', [{ ...agree, rounds: 4 }], { agents: DELIBERATORS, policy: 'limits.yaml' }),
  ...workflow('failing', [command('flaky', 'echo Broken; exit 3', { retries: 1 }), command('never', 'true')]),
  ...workflow(
    'image',
    [
      agree,
      action('image', 'docker.build', { image_tag: 'acme/app', context_path: 'images' }),
      { name: 'deliver', type: 'deliver' },
      action('stop', 'job.stop', { reason: 'Enough' }),
      command('never', 'true'),
    ],
    {
      agents: DELIBERATORS,
      policy: {
        actions: [
          'fs.write',
          'job.stop',
          { type: 'docker.build', image_tag_allowlist: ['acme/*'], allowed_base_images: ['scratch'] },
        ],
      },
    },
  ),
  ...workflow('moved', [command('write', 'echo ours > both.txt'), { name: 'ask', type: 'ask', question: 'Go on?' }]),
  ...workflow(
    'jobs',
    [
      command('first', 'echo {{greeting}} > first.txt; echo From the first job'),
      command('second', 'echo {{steps.first.output}} > second.txt'),
    ],
    { workspace: 'per-step', vars: { greeting: 'Hello' } },
  ),
  ...workflow('script', [command('script', 'sh "$SCRIPTS/step.script"', { env: ['SCRIPTS'] })]),
};

/** Builds nothing, and gives an image's id. */
const DOCKER = `#!/bin/sh
for each; do case $each in --iidfile=*) echo sha256:${'1'.repeat(64)} > "\${each#*=}";; esac; done
`;

export async function recordRuns(product, fixtures) {
  const repo = createRepo(FILES);
  repo.git('config', 'user.name', 'Alice');
  repo.git('branch', 'develop');
  await recordExport(product, fixtures, repo);
  await recordRemoteRun(product, fixtures, repo.clone('--bare'));

  const github = await startGitHub({ repo: repo.clone('--bare') });
  await recordEndedRuns(product, repo, github);
  const ids = { parked: await parkRun(product, repo), interrupted: await interruptDeliberation(product, repo, github) };
  fixtures.save('runs/ids.json', ids);
  fixtures.save('runs/status.json', (await product.json(['drive', 'status'], { cwd: repo.dir })).json, repo);
  fixtures.saveFolder('runs/folders', repo, RUNS);
  fixtures.saveRepo('runs/local.bundle', repo);
}

async function recordExport(product, fixtures, repo) {
  const exported = await product.cli(['drive', 'export', 'jobs.yaml', '--out', '-'], { cwd: repo.dir });
  expect(exported).toMatchObject({ code: 0 });
  fixtures.save('export/jobs.yml', exported.stdout);
  const artifacts = tempDir();
  expect(await runExportedJob(product, exported.stdout, 'step-first', repo, artifacts)).toMatchObject({ code: 0 });
  cpSync(artifacts, fixtures.path('export/artifacts'), { recursive: true });
}

/** A tick on Actions, from the branch `develop`, parks just before it delivers. */
async function recordRemoteRun(product, fixtures, remote) {
  const github = await startGitHub({ repo: remote });
  const slack = createServer((_, response) => response.end('ok'));
  await once(slack.listen(0, '127.0.0.1'), 'listening');
  const { env } = scriptAgents({
    planner: [`mkdir ops; cp "${fixtures.path('samples/work-package.md')}" ops/NEXT.md`],
    builder: ['mkdir src; echo Good morning > src/greeting.txt'],
  });
  const webhook = `http://127.0.0.1:${(slack.address() as any).port}/hook`;
  const { outputs } = await product
    .action(github, {
      event: 'workflow_dispatch',
      payload: { inputs: {} },
      inputs: { mode: 'drive', workflow: 'tick.yaml', task: 'Greet', 'slack-webhook': webhook },
      env,
      cwd: remote.clone('--branch=develop').dir,
    })
    .finally(() => slack.close().closeAllConnections());
  expect(outputs.status).toBe('parked');
  fixtures.saveGitHub('runs/github.json', github);
  fixtures.saveRepo('runs/remote.bundle', remote);
}

/** Between them, these have the kinds of journal entry that the unfinished runs lack. */
async function recordEndedRuns(product, repo, github) {
  const drive = async (args, env = {}) => (await product.json(['drive', ...args], { cwd: repo.dir, env })).json;
  expect(await drive(['run', 'failing.yaml'])).toMatchObject({ status: 'failed' });

  const bin = new TestRepo(tempDir()).write({ docker: { executable: DOCKER } }).dir;
  const agents = scriptAgents({ proposer: [plan('Notes', write('notes.txt', 'a'))], critic: [say({ approve: true })] });
  const engine = { PATH: bin + delimiter + process.env.PATH, REVIEW_SWARM_ENGINE: 'docker' };
  expect(await drive(['run', 'image.yaml'], { ...agents.env, ...engine })).toMatchObject({ status: 'completed' });

  repo.branch('moving').git('remote', 'add', 'origin', github.repo.url);
  const { run } = await drive(['run', 'moved.yaml', '--announce'], asAlice(github));
  repo.commit('Take the same file', { 'both.txt': 'theirs\n' });
  expect(await drive(['answer', run, 'yes'], asAlice(github))).toMatchObject({ status: 'parked' });
  repo.commit('Give way', { 'both.txt': null, 'other.txt': 'theirs\n' });
  expect(await drive(['answer', run, 'Try again'], asAlice(github))).toMatchObject({ status: 'completed' });
  repo.git('checkout', '--quiet', 'main');
}

/** It has used up its rounds. */
async function parkRun(product, repo) {
  const { env } = scriptAgents({ builder: ['echo 80 >> ports.txt', 'echo 8080 >> ports.txt'] });
  const args = ['drive', 'run', 'rounds.yaml', '--workflow', 'rounds', '--var', 'service=billing', '--no-deliver'];
  const { json } = await product.json([...args, '--model', 'builder=command:./agent.sh'], { cwd: repo.dir, env });
  expect(json).toMatchObject({ status: 'parked' });
  return json.run;
}

/** Three rounds end in a refusal, an objection and a failed action. The critic has yet to judge the fourth and last. */
async function interruptDeliberation(product, repo, github) {
  const proposer = [
    'echo Let me think',
    say({ lookup: [{ type: 'web.fetch', params: { url: `${github.url}/not-allowed` } }] }),
    plan('Move it', { type: 'fs.move', params: { from: 'a', to: 'b' } }),
    plan('Write little', write('notes.txt', 'Brief')),
    plan('Edit it', { type: 'fs.replace', params: { path: 'absent.txt', find: 'a', replace: 'b' } }),
    plan('Write it out', write('notes.txt', 'The fourth plan')),
  ];
  const critic = [
    say({ approve: false, objections: ['Too brief to help'], questions: ['Who reads it?'] }),
    say({ approve: true }),
    HANG,
  ];
  const interrupt = async (args, scripts) => {
    const agents = scriptAgents(scripts);
    const options = { cwd: repo.dir, env: agents.env };
    const { stdout } = await agents.interrupt(product.cli(['drive', ...args, '--format', 'json'], options));
    expect(JSON.parse(stdout)).toMatchObject({ status: 'interrupted' });
    return JSON.parse(stdout).run;
  };
  const run = await interrupt(['run', 'deliberate.yaml'], { proposer, critic });
  await interrupt(['resume', run], { critic: [HANG] });
  expect(readFileSync(join(repo.dir, RUNS, run, 'deliberations/agree.jsonl'), 'utf8')).toContain('The fourth plan');
  return run;
}
