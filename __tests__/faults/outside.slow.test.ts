import { expect, jest, test } from '@jest/globals';
import { TOKENS, addRun, startGitHub } from '../support/github-server.js';
import { createRepo } from '../support/repo.js';
import { withFaults } from './expect-drive.js';
import { unreachedCalls } from './in-process.js';
import { Injector, TIME_LIMIT, expectEachFault, savePosts } from './matrix.js';

const { GITHUB_POLICY, openStep } = await import('../drive/actions/outside-project.js');

jest.setTimeout(TIME_LIMIT);

const repo = createRepo({ 'a.txt': 'a\n' });
const commit = repo.git('rev-parse', 'HEAD');
const github: any = await startGitHub({ repo });
github.addIssue(7, { labels: ['team'] });
github.addComment(7, 'alice', 'Go on.');
github.workflows['ci.yml'] = {};
github.required = { ruleset: ['test'] };
const { id } = addRun(github, commit, {
  conclusion: 'failure',
  jobs: [{ name: 'test', conclusion: 'failure', log: 'Red' }],
});
addRun(github, commit, { workflow: 'lint.yml', jobs: [{ name: 'lint' }] });
const restore = savePosts(github);
const env = {
  ...github.env,
  GITHUB_REPOSITORY: 'acme/shop',
  GITHUB_TOKEN: TOKENS.user,
  REVIEW_SWARM_WAIT_SECONDS: '5',
};

/** What the action gave, and what is on GitHub. A new comment or run has another id each time. */
async function perform(step, type, params, injector) {
  return withFaults({ github }, injector, async () => {
    const said = await step.run(type, params).then(({ output }) => output, String);
    const posts = [github.comments.length, github.runs.length, github.issues.get(7).labels];
    return { result: { said: said.replace(/\b1\d{3}\b/g, 'ID'), posts } };
  });
}

test.each([
  ['github.issue.read', { issue: 7 }, /"canWrite":true/],
  ['github.issue.label', { issue: 7, add: 'status: busy', remove: 'team' }, /"labels":\["status: busy"\]/],
  ['github.issue.comment', { issue: 7, body: 'Done.' }, /issuecomment-ID/],
  ['github.workflow.start', { workflow: 'ci.yml' }, /"run":ID/],
  ['github.ci.result', { commit }, /^StepFailure.*Red$/s],
  ['github.ci.result', { commit, run: id }, /^StepFailure.*Red$/s],
])('%s %j gives the same through any fault, or stops and then does', async (type, params, said) => {
  restore();
  const clean = await perform(await openStep(GITHUB_POLICY, env), type, params, new Injector());
  expect(clean.result.said).toMatch(said);
  const check = async (injector, { lasts }) => {
    restore();
    const step = await openStep(GITHUB_POLICY, env);
    const { result } = await perform(step, type, params, injector);
    const isStopped = lasts !== 'once' && result.said.startsWith('OutsideFault');
    expect(isStopped ? (await perform(step, type, params, new Injector())).result : result).toEqual(clean.result);
  };
  await expectEachFault(clean.calls, check, {
    pinned: /^POST .* (lost-reply|5xx-after-work|cut-body) always|^POST .* outage/,
  });
});

test('the tests above, run together, fail every line of the outside actions that calls GitHub', () => {
  expect(unreachedCalls('outside')).toEqual([]);
});
