import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { missingCredentials } from '../../src/cli/doctor/check-models.js';
import { readGateWorkflow } from '../../src/cli/init/gate-workflows.js';
import { callCli } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { projectRoot } from '../support/run-bundle.js';

const read = (dir, path) => readFileSync(join(dir, path), 'utf8');
const faultsIn = (text) => missingCredentials(readGateWorkflow('gate.yml', text), text);

test.each([
  ['bedrock:global.anthropic.claude-sonnet-5-6', 'gh variable set AWS_ROLE_ARN'],
  ['vertex:claude-sonnet-5-6', 'gh variable set GCP_PROJECT_ID'],
])('init --model %s writes workflows that sign in, as the manual shows', async (spec, advice) => {
  const repo = createRepo();
  const { stdout } = await callCli(['init', '--model', spec, '--action', 'OWNER/review-swarm@main'], { cwd: repo.dir });
  expect(stdout).toContain(advice);
  const [gate, followUp] = ['', '-follow-up'].map((end) => read(repo.dir, `.github/workflows/review-swarm${end}.yml`));
  const shown = [...read(projectRoot, 'docs/clouds.md').matchAll(/```yaml\n([^`]*)```/g)].map(([, text]) =>
    parse(text),
  );
  expect(shown.map(({ jobs }) => jobs?.review.steps)).toContainEqual(parse(gate).jobs.review.steps);
  expect(parse(followUp).jobs.review.steps).toMatchObject(parse(gate).jobs.review.steps);
  for (const text of [gate, followUp]) {
    expect(faultsIn(text)).toEqual([]);
    expect(faultsIn(text.replace('id-token', '# id-token'))).toEqual([expect.stringContaining('`id-token: write`')]);
  }
});

test.each([
  ['model: anthropic', ['anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}']],
  [
    "model: 'history=bedrock:m, vertex:m'",
    ['configure-aws-credentials first, or add the input `bedrock', 'auth first.'],
  ],
  ['model: "bedrock:m", bedrock-api-key: a', []],
  ['model: none', []],
])('a workflow with only %s is told what it lacks', (inputs, cures) => {
  const text = `on: pull_request\njobs: { a: { steps: [{ uses: a/review-swarm@v1, with: { ${inputs} } }] } }`;
  expect(faultsIn(text)).toEqual(cures.map((cure) => expect.stringContaining(cure)));
});

test('doctor says what each model of the config lacks, and then what each signs in with', async () => {
  const config =
    'models: { maintainability: anthropic, history: "bedrock:m", structure: "bedrock:m", challenge: "vertex:m" }';
  const { dir } = createRepo({ '.review-swarm/config.yaml': config });
  async function models(env) {
    const { stdout } = await callCli(['doctor', '--format', 'json'], { cwd: dir, env });
    const { status, detail } = JSON.parse(stdout).checks.find(({ name }) => name === 'models');
    return `${status}: ${detail}`;
  }
  expect(await models({})).toMatch(/^problem: .*ANTHROPIC_API_KEY.*\n.*AWS_REGION.*\n.*CLOUD_ML_REGION/);
  const placed = {
    ANTHROPIC_API_KEY: 'k',
    AWS_REGION: 'us-east-1',
    CLOUD_ML_REGION: 'eu',
    GOOGLE_CLOUD_PROJECT: 'acme',
  };
  expect(await models(placed)).toMatch(/^warning: .*no AWS credentials.*\n.*no Google Cloud credentials/);
  expect(await models({ ...placed, AWS_BEARER_TOKEN_BEDROCK: 'k', CLOUDSDK_AUTH_ACCESS_TOKEN: 'k' })).toMatch(
    /^ok: .*\nbedrock:m runs in us-east-1, with the key in AWS_BEARER.*\nvertex:m runs in eu, in the project acme/,
  );
});
