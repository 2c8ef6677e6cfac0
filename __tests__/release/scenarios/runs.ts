// Each scenario uses a product on what a release stored, and returns what happened. None asserts anything.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startGitHub } from '../../support/github-server.js';
import { createRepo } from '../../support/repo.js';
import { tempDir } from '../../support/temp-dir.js';
import { readJson } from '../fixtures.js';
import { AGENT, HANG, say, scriptAgents } from './scripted-agents.js';
import { asAlice } from './scripted-review.js';

export const RUNS = '.git/review-swarm/runs';

export async function sampleWorkflow(product, fixtures) {
  const repo = createRepo({
    'agent.sh': { executable: AGENT },
    'workflow.yaml': fixtures.text('samples/workflow.yaml'),
    'policy.yaml': fixtures.text('samples/policy.yaml'),
    'invalid.yaml': 'workflows: 7\n',
  });
  const drive = (...args) => product.json(['drive', ...args], { cwd: repo.dir });
  const choices = ['workflow.yaml', '--var', 'task=Greet', '--model', 'checker=command:agent.sh'];
  return {
    valid: await drive('check', ...choices),
    invalid: await drive('check', 'invalid.yaml'),
    prepared: await drive('prepare', ...choices),
  };
}

export async function localRuns(product, fixtures) {
  const repo = fixtures.restoreRepo('runs/local.bundle');
  fixtures.restoreFolder('runs/folders', repo, RUNS);
  // Somewhere to push to, for a run that has forgotten its `--no-deliver`.
  repo.git('remote', 'add', 'origin', repo.clone('--bare').url);
  const ids = fixtures.json('runs/ids.json');
  const agents = scriptAgents({ builder: ['echo 8081 >> ports.txt'], critic: [say({ approve: true })] });
  const drive = (...args) => product.json(['drive', ...args], { cwd: repo.dir, env: agents.env });
  const status = await drive('status');
  const answered = await drive('answer', ids.parked, 'Take the port after 8080');
  const resumed = await drive('resume', ids.interrupted);
  const log = readFileSync(join(repo.dir, RUNS, ids.interrupted, 'deliberations/agree.jsonl'), 'utf8');
  const deliberation = log
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  return { repo, agents, status, answered, resumed, deliberation };
}

/** The Action answers the run that is kept on the remote, in a fresh clone. */
export async function remoteRun(product, fixtures) {
  const remote = fixtures.restoreRepo('runs/remote.bundle');
  const github = await fixtures.restoreGitHub('runs/github.json', remote);
  const id = remote.git('for-each-ref', '--format=%(refname:lstrip=3)', 'refs/review-swarm/runs');
  const [clone, agents] = [remote.clone(), scriptAgents()];
  const action = await product.action(github, {
    event: 'workflow_dispatch',
    payload: { inputs: {} },
    inputs: { mode: 'drive', run: id, answer: 'yes' },
    env: agents.env,
    cwd: clone.dir,
  });
  const status = await product.json(['drive', 'status', id], { cwd: clone.dir, env: asAlice(github) });
  return { id, github, agents, action, status };
}

/** New runs that end in each way but success. */
export async function newRuns(product, fixtures) {
  const remote = fixtures.restoreRepo('runs/remote.bundle');
  const [github, clone] = [await startGitHub({ repo: remote }), remote.clone()];
  const start = (line, ...flags) => {
    const script = scriptAgents({ step: [line] });
    const options = { cwd: clone.dir, env: { ...script.env, ...asAlice(github) } };
    return script.interrupt(product.cli(['drive', 'run', 'script.yaml', '--format', 'json', ...flags], options));
  };
  return {
    github,
    parked: await start('echo Which port?; exit 75', '--announce'),
    failed: await start('exit 1'),
    interrupted: await start(HANG),
  };
}

/** Plays GitHub's part for one job of an exported workflow: a fresh clone, and the artifacts that the job asks for. */
export async function runExportedJob(product, exported, id, repo, artifacts) {
  const [clone, temp] = [repo.clone(), tempDir()];
  const values = { 'runner.temp': temp, 'inputs.greeting': 'Good day' };
  const fill = (text) => text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => values[name] ?? '');
  const runner = { RUNNER_TEMP: temp, GITHUB_RUN_ID: '7', REVIEW_SWARM: `node ${join(product.dist, 'cli.js')}` };
  let result;
  for (const step of parse(exported).jobs[id].steps) {
    const [stored, path] = [join(artifacts, step.with?.name ?? ''), fill(step.with?.path ?? '')];
    if (step.uses?.includes('download-artifact') && existsSync(stored)) cpSync(stored, path, { recursive: true });
    if (step.uses?.includes('upload-artifact') && existsSync(path)) cpSync(path, stored, { recursive: true });
    if (!step.run?.startsWith('$REVIEW_SWARM ')) continue;
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, text]) => [name, fill(text)]));
    result = await product.start('bash', ['-ec', step.run], { cwd: clone.dir, env: { ...runner, ...own } });
  }
  return result;
}

/** The release ran the first job of its export. The product runs the others, by the release's command lines. */
export async function exportedJobs(product, fixtures) {
  const [repo, artifacts] = [fixtures.restoreRepo('runs/remote.bundle'), tempDir()];
  const exported = fixtures.text('export/jobs.yml');
  cpSync(fixtures.path('export/artifacts'), artifacts, { recursive: true });
  for (const id of Object.keys(parse(exported).jobs).slice(1)) {
    const { code, stdout, stderr } = await runExportedJob(product, exported, id, repo, artifacts);
    if (code !== 0) throw new Error(`The job ${id} exited with ${code}:\n${stdout}${stderr}`);
  }
  repo.git('fetch', join(artifacts, 'drive-result/work.bundle'), 'refs/review-swarm/*:refs/review-swarm/*');
  return { repo, result: readJson(artifacts, 'drive-result/job.json') };
}

/** The workflow has changed since the release exported it. */
export async function exportAgain(product, fixtures) {
  const repo = fixtures.restoreRepo('runs/remote.bundle');
  repo.write({ '.github/workflows/jobs.yml': fixtures.text('export/jobs.yml') });
  const again = (...flags) =>
    product.json(['drive', 'export', 'jobs.yaml', '--var', 'greeting=Hi', ...flags], { cwd: repo.dir });
  return { drifted: await again('--check'), written: await again() };
}
