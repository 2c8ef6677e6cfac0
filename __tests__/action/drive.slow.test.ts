// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse, stringify } from 'yaml';
import { EXAMPLE, exampleRepo } from '../drive/actions/example-repo.js';
import { host, hostSteps } from '../drive/handover/hosted.js';
import { toolchainEnv } from '../sandbox/open-test-shell.js';
import { command } from '../support/drive.js';
import { TOKENS } from '../support/github-server.js';
import { KEYS } from '../support/model-server.js';
import { createRepo } from '../support/repo.js';
import { UPHELD, answer, blocker, calls, isChallenge, lensOf, modelServer } from '../support/review.js';
import { projectRoot } from '../support/run-bundle.js';
import { testWith } from '../support/tools.js';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const MAIN = `${EXAMPLE}/kernel/src/main.rs`;
const PACKAGE = `---
title: Answer a ping
scope: [${EXAMPLE}/kernel/src]
done:
  - '"$KERNEL_BIN" ping | grep -x pong'
---
The kernel answers ping with pong.
`;
const PONG = '["ping"] => Ok("pong".to_owned()),';
const ROUNDABOUT = '["ping"] => Ok("gnop".chars().rev().collect()),';
const withArm = (arm) => read(MAIN).replace('        ["preflight"', `        ${arm}\n$&`);
const write = (path, content) => ['write', { path, content }];

const hostWithModel = (repo, model, inputs = {}) =>
  host(repo, {
    inputs: { 'anthropic-api-key': KEYS.anthropic, 'openai-api-key': KEYS.openai, ...inputs },
    env: { ...toolchainEnv(), ANTHROPIC_BASE_URL: model.url, OPENAI_BASE_URL: `${model.url}/v1` },
  });

/** The builder first breaks the definition of done, then meets it in a way that the swarm rejects. */
function play(request) {
  const { text, turn } = request;
  if (isChallenge(request)) return UPHELD;
  if (lensOf(request)) {
    const objects = lensOf(request) === 'maintainability' && text.includes(ROUNDABOUT);
    return objects ? answer(blocker({ title: 'Spelt backwards', path: MAIN, quote: ROUNDABOUT })) : answer();
  }
  if (text.includes('PLAN_REJECTED')) return { text: 'It is sound.\nPLAN_APPROVED' };
  if (turn > 0) return { text: 'Done.' };
  if (text.includes('Choose one piece of work'))
    return calls(write('ops/NEXT.md', PACKAGE), ['run', { command: 'env' }]);
  if (text.includes('Spelt backwards')) return calls(write(MAIN, withArm(PONG)));
  return calls(write(MAIN, withArm(text.includes('Verification failed') ? ROUNDABOUT : PONG.replace('pong', 'pang'))));
}

testWith('bwrap', 'cargo')(
  'a dispatched tick goes through a failed verification and a swarm rejection to one draft pull request',
  async () => {
    const repo = exampleRepo();
    const tick = { ...parse(read('workflows/drive.yaml')), prepare: parse(read(`${EXAMPLE}/drive.yaml`)).prepare };
    repo.commit('Drive it', {
      'tick.yaml': stringify(tick),
      '.review-swarm/config.yaml': stringify({ verify: [`bash ${EXAMPLE}/tests/run.sh`] }),
    });
    const model = await modelServer(play);
    const { action, remote, pulls, issues, runRefs, github } = await hostWithModel(repo, model, {
      workflow: 'tick.yaml',
    });
    const { code, outputs, summary, stdout, commands } = await action({ task: 'Add a ping command' });

    expect(commands('error')).toEqual([]);
    const url = `${github.url}/acme/shop/pull/1`;
    expect({ code, outputs }).toMatchObject({ code: 0, outputs: { status: 'completed', 'pull-request': url } });
    expect(pulls()).toMatchObject([
      { title: 'Answer a ping', draft: true, base: 'main', head: `drive/${outputs.run}` },
    ]);
    expect(remote.git('diff', '--name-only', 'main', 'refs/pull/1/head')).toBe(MAIN);
    expect(remote.git('show', `refs/pull/1/head:${MAIN}`)).toBe(withArm(PONG).trim());
    expect(pulls()[0].body).toContain('ok: ready-cli\nok: expired-cli');
    expect([issues(), runRefs(), model.refused]).toEqual([[], ['refs/review-swarm/memory'], []]);
    const groups = commands('group').flatMap((line) => /::((?:verify|review) · \w+)/.exec(line)?.[1] ?? []);
    expect(groups.join(', ')).toBe(
      'verify · failed, verify · completed, review · failed, verify · completed, review · completed',
    );
    expect(summary).toContain(url);
    expect(stdout).toContain('isolation: bubblewrap');

    expect(model.requests[0].text).toContain('<task>Add a ping command</task>');
    const seen = model.requests[1].toolResults[1].output;
    expect(seen).toContain('KERNEL_BIN=');
    expect(seen).not.toMatch(/INPUT_|GITHUB_|_KEY=/);
  },
  240_000,
);

testWith('bwrap')('a scheduled tick of the shipped workflow with nothing to do passes', async () => {
  const nothing = calls(write('ops/NEXT.md', '---\nnothing: All is well\n---\n'));
  const model = await modelServer(({ turn }) => (turn === 0 ? nothing : { text: 'Done.' }));
  const { action, pulls } = await hostWithModel(createRepo(), model, { model: 'planner=openai' });
  const result = await action({}, { event: 'schedule' });
  expect(result).toMatchObject({ code: 0, outputs: { status: 'completed', 'pull-request': '' } });
  expect(result.summary).toContain('Nothing to do: All is well');
  expect([pulls(), model.requests[0].protocol]).toEqual([[], 'openai']);
});

test('a failed tick fails the job, and an input that is asked for by name does not arrive', async () => {
  const { action, runRefs } = await hostSteps([
    command('test', 'echo "mode: ${INPUT_MODE-unset}"; exit 3', { env: ['INPUT_MODE'] }),
  ]);
  const result = await action();
  expect(result).toMatchObject({
    code: 1,
    outputs: { status: 'failed' },
    stdout: expect.stringContaining('mode: unset'),
  });
  expect(runRefs()).toEqual([]);
});

test.each([
  [{}, 'workflow_dispatch', "GITHUB_TOKEN into a sandbox, and that holds one of the runner's own secrets"],
  [{}, 'issue_comment', 'does not run on the event'],
  [{ answer: 'yes' }, 'workflow_dispatch', '`answer` needs `run`'],
  [{ cancel: true }, 'workflow_dispatch', '`cancel` needs `run`'],
  [{ run: '1', retry: 'please' }, 'workflow_dispatch', '`retry` value'],
  [{ run: '1', answer: 'yes', question: 'Ship?' }, 'workflow_dispatch', '`question` must be'],
  [{ run: '1', task: 'More' }, 'workflow_dispatch', 'Set only one'],
  [{ run: '../1' }, 'workflow_dispatch', 'There is no run'],
])('%j on %s is refused: %s', async (inputs, event, message) => {
  const { action } = await hostSteps([command('test', 'true', { env: ['GITHUB_TOKEN'] })]);
  const { code, outputs, summary } = await action(inputs, { event });
  expect({ code, outputs }).toEqual({ code: 1, outputs: { status: 'error' } });
  expect(summary).toContain(message);
  expect(summary).not.toContain(TOKENS.actions);
});

test.each(['.github', 'examples'])('the drive workflow in %s leaves no token behind, and queues no answer', (top) => {
  const { concurrency, jobs } = parse(read(`${top}/workflows/drive.yml`));
  expect(concurrency).toEqual({ group: expect.stringContaining('inputs.answer && github.run_id ||') });
  expect(jobs.tick.steps[0].with).toEqual({ 'fetch-depth': 0, 'persist-credentials': false });
});

test("the job summary has a report step's sections", async () => {
  const { action } = await hostSteps([{ name: 'sum', type: 'report', sections: { title: 'Kept', show: 'All of it' } }]);
  expect((await action()).summary).toContain('Kept\n- All of it');
});
