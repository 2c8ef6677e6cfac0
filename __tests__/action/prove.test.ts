// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { grantOf } from '../../src/action/workflow-grants.js';
import { readGateWorkflow } from '../../src/cli/init/gate-workflows.js';
import { TOKENS } from '../support/github-server.js';
import { projectRoot } from '../support/run-bundle.js';
import { slowTestWith } from '../support/tools.js';
import { scriptedPull } from './scripted-pull.js';

const example = (name) => readFileSync(join(projectRoot, 'examples/workflows', name), 'utf8');
const PROVE_YML = example('prove.yml');
const PATH = '.github/workflows/prove.yml';
const KEYLESS = { model: 'none', 'anthropic-api-key': '' };
/** What prove.yml gives the Action. */
const BARE = { ...KEYLESS, prove: 'true', lenses: 'maintainability', 'github-token': TOKENS.readOnly };
const FORK = { fork: true };
const DEPENDABOT = { fork: false, author: 'dependabot[bot]' };

/** A pull request that breaks the tests, in a repository whose running workflow is `workflow`. */
async function breakingPull(fields, { isPrivate = false, workflow = PROVE_YML } = {}) {
  const config = "prove: { test: 'test ! -e broken.txt', prepare: [] }\n";
  const pr = await scriptedPull({ 'broken.txt': 'yes\n' } as any, { config, fields });
  pr.github.isPrivate = isPrivate;
  const sha = pr.repo.pull(99, 'Add the workflow', { [PATH]: workflow });
  const env = { GITHUB_WORKFLOW_REF: `${pr.github.name}/${PATH}@refs/pull/7/merge`, GITHUB_WORKFLOW_SHA: sha };
  const merge_group = {
    head_sha: pr.head,
    head_ref: 'refs/pull/7/head',
    base_sha: pr.repo.idOf('HEAD'),
    base_ref: 'refs/heads/main',
  };
  const queue = (name) => {
    const head_ref = `refs/heads/gh-readonly-queue/main/${name}-${merge_group.base_sha}`;
    pr.repo.git('update-ref', head_ref, pr.head);
    return {
      event: 'merge_group',
      payload: { ...pr.pullEvent(), pull_request: undefined, merge_group: { ...merge_group, head_ref } },
    };
  };
  const run = ({ inputs = {}, env: more = {}, ...rest } = {}) =>
    pr.action({ inputs: { ...BARE, ...inputs }, env: { ...env, ...more }, ...rest });
  return { ...pr, run, queue };
}

const WITH_SECRET = { workflow: `${PROVE_YML}env: { NPM_TOKEN: '\${{ secrets.NPM_TOKEN }}' }\n` };
const WRITING = { workflow: PROVE_YML.replace('contents: read', 'contents: write') };
const PRIVATE = { isPrivate: true };

test.each<any>([
  ['a key', FORK, {}, (pr) => pr.run({ inputs: { 'openai-api-key': 'a-key' } }), 'the secret `openai-api-key`'],
  ['a key in a variable', FORK, {}, (pr) => pr.run({ env: { ANTHROPIC_API_KEY: 'a-key' } }), 'the secret `anthropic'],
  [
    'a Bedrock key',
    FORK,
    {},
    (pr) => pr.run({ inputs: { 'bedrock-api-key': 'a-key' } }),
    'the secret `bedrock-api-key`',
  ],
  ...['AWS_SECRET_ACCESS_KEY', 'GOOGLE_APPLICATION_CREDENTIALS'].map((name) => [
    name,
    FORK,
    {},
    (pr) => pr.run({ env: { [name]: 'set' } }),
    `the secret \`${name}\``,
  ]),
  ['a write token', FORK, {}, (pr) => pr.run({ inputs: { 'github-token': TOKENS.actions } }), 'token can write'],
  ['an identity', FORK, {}, (pr) => pr.run({ env: { ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'x' } }), 'id-token: write'],
  ...['pull_request_target', 'workflow_dispatch', 'schedule'].map((event) => [
    event,
    FORK,
    {},
    (pr) => pr.run({ event, inputs: { pr: '7' } }),
    `a run on ${event}`,
  ]),
  ['workflow_run', FORK, {}, (pr) => pr.followUp({ inputs: BARE }), 'a run on workflow_run'],
  [
    'a command',
    FORK,
    {},
    (pr) => pr.comment('alice', '/review-swarm review', { inputs: { prove: 'true', forks: 'review' } }),
    'a run on issue_comment',
  ],
  [
    "another pull request's run",
    FORK,
    {},
    (pr) => pr.run({ inputs: { pr: '7' }, payload: { pull_request: { ...pr.github.pullJson(7), number: 8 } } }),
    'another pull request',
  ],
  ["a private repository's secret", FORK, { ...PRIVATE, ...WITH_SECRET }, (pr) => pr.run(), `${PATH} uses a secret`],
  ["Dependabot's write token", DEPENDABOT, WRITING, (pr) => pr.run(), 'asks for a write permission'],
  ['a queued fork', FORK, WITH_SECRET, (pr) => pr.run(pr.queue('pr-7')), 'uses a secret'],
  ['a group of unknown origin', {}, WITH_SECRET, (pr) => pr.run(pr.queue('other')), 'uses a secret'],
  ['an unnamed workflow', FORK, PRIVATE, (pr) => pr.run({ env: { GITHUB_WORKFLOW_REF: '' } }), 'cannot be told'],
  ['an unread workflow', FORK, PRIVATE, (pr) => pr.run({ env: { GITHUB_WORKFLOW_SHA: pr.head } }), 'cannot be told'],
])("a stranger's change is not proved with %s", async (_, fields, options, start, why) => {
  const pr = await breakingPull(fields, options);
  const { code, outputs, commands } = await start(pr);
  expect([code, outputs]).toEqual([1, { verdict: 'error' }]);
  expect(commands('error')).toEqual([expect.stringMatching(/`prove` is refused.*prove\.yml/)]);
  expect(commands('error')[0]).toContain(why);
  expect(pr.github.statesOf(pr.head).filter((state) => state !== 'error')).toEqual([]);
});

for (const [name, fields, options, event] of <any[]>[
  ['a fork', FORK, WITH_SECRET],
  ['a fork of a private repository', FORK, PRIVATE],
  ['Dependabot', DEPENDABOT, {}],
  ['a queued fork', FORK, {}, (pr) => pr.queue('pr-7')],
  ["the repository's own branch", {}, {}],
]) {
  slowTestWith('bwrap')(
    `a job that only proves fails for the tests that ${name} breaks, and posts nothing`,
    async () => {
      const pr = await breakingPull(fields, options);
      const { code, outputs, summary, commands } = await pr.run(event?.(pr));
      expect([code, outputs.verdict, commands('warning')]).toEqual([1, 'failed', []]);
      expect(summary).toContain('maintainability/failing-test');
      expect([pr.github.statuses, pr.ours()]).toEqual([[], []]);
    },
  );
}

slowTestWith('bwrap')('neither the config nor a command proves, and no later run wipes a failing test', async () => {
  const pr = await breakingPull({});
  await pr.action();
  await pr.comment('alice', '/review-swarm review');
  expect(pr.state()).toBe('success');

  const other = { severity: 'blocker', title: 'Says yes', body: 'It should not.', path: 'broken.txt', quote: 'yes' };
  pr.says({ findings: [other] });
  await pr.comment('alice', '/review-swarm review');
  await pr.action({ inputs: { prove: 'true' } });
  const failing = pr.idOf({ title: 'The tests pass at the base and fail with this change' });
  for (const command of ['review', `dismiss ${pr.idOf(other)} Meant`, 'review']) {
    const { comment } = await pr.comment('alice', `/review-swarm ${command}`);
    expect([comment.reacted, pr.state()]).toEqual([['+1'], 'failure']);
  }
  await pr.comment('alice', `/review-swarm dismiss ${failing} Known`);
  expect(pr.state()).toBe('success');
});

test.each([
  ['prove.yml', PROVE_YML, null],
  ['the gate', example('review-swarm.yml'), 'uses a secret'],
  ['its own token', `${PROVE_YML}env: { A: '\${{ secrets.GITHUB_TOKEN }}' }`, null],
  ['all secrets', `${PROVE_YML}env: { A: "\${{\\n toJSON(SECRETS) }}" }`, 'uses a secret'],
  ['no permissions', 'jobs: { a: {} }', 'sets no `permissions`, so its token may write'],
  ['a job that may write', 'permissions: {}\njobs: { a: { permissions: write-all } }', 'asks for a write permission'],
  ['a job that may not', 'permissions: write-all\njobs: { a: { permissions: read-all } }', null],
  ['a call', 'permissions: {}\njobs: { a: { uses: ./b.yml } }', 'calls another workflow, which may use secrets'],
  ['broken YAML', 'jobs: [', 'cannot be read as a workflow'],
])('what a workflow grants: %s', (_, text, grant) => {
  expect(grantOf(text)).toBe(grant);
});

test('init and doctor take prove.yml for no gate, and a gate that proves for one', () => {
  expect(readGateWorkflow(PATH, PROVE_YML)).toMatchObject({ role: 'other', placeholder: true });
  const gate = example('review-swarm.yml').replace(/^( +)model: none/m, '$1prove: true');
  expect(readGateWorkflow(PATH, gate).role).toBe('gate');
});
