import { dirname } from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { expectGateToHold } from './expect-gate.js';
import { REFUTED, UPHELD, answer, openGate } from './gate.js';
import { unreachedCalls } from './in-process.js';
import { TIME_LIMIT } from './matrix.js';

jest.setTimeout(TIME_LIMIT);

const finding = (severity, title, quote) => ({ severity, title, body: 'Because.', path: 'pay.txt', quote });
const TWICE = finding('blocker', 'Sends twice', 'sendTwice(order);');
const LEAK = finding('blocker', 'Logs the card', 'log(card);');
const SLOW = finding('concern', 'Waits in a loop', 'spin(forever);');
const PROSE = { text: 'Let me think.' };
const namesIn = ({ calls }, wanted) => calls.flatMap(({ server, name }) => (server === wanted ? name : []));

/** Pushes code that has these faults, and has the model find them. */
function push(gate, ...findings) {
  gate.push({ 'pay.txt': findings.map(({ quote }) => `charge();\n${quote}\n`).join('') + 'end();\n' });
  gate.replies = [answer(...findings)];
}

/** Runs the gate, and has a maintainer dismiss this finding. */
async function dismiss(gate, { title }) {
  const [, id] = new RegExp(`${title} · .* · id \`(\\w+)\``).exec((await gate.run()).comments.join('\n'));
  return gate.github.addComment(7, 'alice', `/review-swarm dismiss ${id} It is meant`);
}

test.each(['anthropic', 'openai', 'compatible'])('a tool call, a repair and a challenge, with %s', async (provider) => {
  const gate = await openGate({ provider });
  push(gate, TWICE);
  const read = { calls: [{ name: 'read', input: { path: 'guard.js' } }] };
  gate.replies = [read, PROSE, answer(TWICE)];
  gate.challenges = [read, PROSE, UPHELD];
  const clean = await expectGateToHold(gate, 'failed', { lasting: /^model/ });
  expect([namesIn(clean, 'model').length, gate.model.requests[0].protocol]).toEqual([6, provider]);
});

test('a first review of three lenses, whose blocker cites another pull request', async () => {
  const gate = await openGate({ lenses: ['maintainability', 'history', 'structure'] });
  gate.repo.pull(3, 'Send once', { 'once.txt': 'once\n' });
  gate.github.addPull(3, { body: 'Each order is sent once.' });
  push(gate, TWICE, SLOW);
  const annotations = [{ annotation_level: 'failure', path: 'pay.txt', start_line: 2, message: 'Sent twice' }];
  gate.github.checks.push({ head_sha: gate.head, name: 'test', conclusion: 'failure', annotations });
  const evidence = [{ ref: '#3', path: null, quote: 'Each order is sent once.' }];
  gate.replies = [{ calls: [{ name: 'lookup', input: { number: 3 } }] }, answer({ ...TWICE, evidence }, SLOW)];
  const clean = await expectGateToHold(gate, 'failed', {
    lasting: /^model|\/3\b|POST/,
    pinned: /POST .* lost-reply spell/,
  });
  expect([clean.comments.length, clean.inline.length, clean.reviews.length]).toEqual([4, 2, 1]);
});

test('a first review with quiet comments, whose summary is the only place for its blocker', async () => {
  const gate = await openGate({ comments: 'quiet' });
  push(gate, TWICE);
  const clean = await expectGateToHold(gate, 'failed', { lasting: /issues\/7\/comments|statuses/ });
  expect([clean.comments.length, clean.inline.length]).toEqual([1, 1]);
});

test('a pass, after a blocker is refuted', async () => {
  const gate = await openGate();
  push(gate, TWICE);
  gate.challenges = [REFUTED];
  await expectGateToHold(gate, 'passed', { lasting: /^model|POST/, pinned: /turn .* cut-unframed always/ });
});

test('a push that must fail, over a pass', async () => {
  const gate = await openGate();
  push(gate, SLOW);
  expect((await gate.run()).verdict).toBe('passed');
  push(gate, TWICE);
  const clean = await expectGateToHold(gate, 'failed');
  expect(clean.inline.map(({ resolvedBy }) => resolvedBy)).toEqual(['github-actions[bot]', null]);
});

test('a push with one blocker dismissed, and another that only the comments remember', async () => {
  const gate = await openGate();
  push(gate, TWICE, LEAK);
  (await dismiss(gate, LEAK)).updated_at = gate.github.tick();
  push(gate, TWICE, LEAK, { quote: 'more();' });
  gate.replies = [answer()];
  const lasting = /GET .*(issues\/7\/comments|permission)|node$|^model/;
  await expectGateToHold(gate, 'failed', { lasting, pinned: /GET .* cut-unframed spell/ });
});

test('a commit that has passed, and a new description that a probe must block', async () => {
  const gate = await openGate({ lenses: ['history'], rules: { 'history/false-reference': { severity: 'blocker' } } });
  push(gate);
  expect((await gate.run()).verdict).toBe('passed');
  gate.pull.body = 'Fixes #99.';
  await expectGateToHold(gate, 'failed', { lasting: /issues\/99|POST .*statuses|PATCH/, pinned: /99 1 5xx always/ });
});

test('a dismissal, by the comment that starts the run', async () => {
  const gate = await openGate();
  push(gate, TWICE, LEAK);
  const payload = { action: 'created', issue: { number: 7, pull_request: {} }, comment: await dismiss(gate, LEAK) };
  gate.step = () => gate.action({ event: 'issue_comment', payload });
  const clean = await expectGateToHold(gate, 'failed', { mayNotStart: true, lasting: /permission|reactions/ });
  expect(clean.reactions).toEqual(['+1']);
});

test('a dismissal, by a reply in its thread', async () => {
  const gate = await openGate();
  push(gate, TWICE, LEAK);
  await gate.run();
  const comment = gate.github.addReply(gate.github.reviewComments[1], 'alice', '/review-swarm dismiss It is meant');
  gate.step = () => gate.action({ event: 'pull_request_review_comment', payload: { action: 'created', comment } });
  const lasting = /replies|reactions|GET .*pulls\/7\/comments/;
  const clean = await expectGateToHold(gate, 'failed', {
    mayNotStart: true,
    lasting,
    pinned: /replies .* lost-reply spell/,
  });
  expect(clean.inline.map(({ body }) => /Dismissed/.test(body))).toEqual([false, true, false, true]);
});

test('a fork, which must wait for a maintainer', async () => {
  const gate = await openGate({ fork: true });
  push(gate);
  const { sha, ref, repo } = gate.github.pullJson(7).head;
  const workflow_run = { event: 'pull_request', head_sha: sha, head_branch: ref, head_repository: repo };
  gate.step = () => gate.action({ event: 'workflow_run', payload: { workflow_run } });
  await expectGateToHold(gate, 'pending', { mayNotStart: true, lasting: /pulls$|POST/ });
});

test('a merge group, with a blocker that only its pull request remembers', async () => {
  const gate = await openGate();
  push(gate, TWICE);
  await gate.run();
  gate.replies = [answer()];
  const base = { base_sha: gate.pull.baseSha, base_ref: 'refs/heads/main' };
  const merge_group = { ...base, head_sha: gate.head, head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${gate.head}` };
  gate.repo.git('update-ref', merge_group.head_ref, gate.head);
  gate.step = () => gate.action({ event: 'merge_group', payload: { merge_group } });
  await expectGateToHold(gate, 'failed', { lasting: /comments$/, pinned: /5xx spell/ });
});

test('the aggregate job, on a passing result from before a blocker was found', async () => {
  const gate = await openGate({ lenses: ['history', 'structure'] });
  push(gate, TWICE);
  gate.replies = [answer()];
  const reports = dirname((await gate.run()).report);
  gate.replies = [answer(TWICE)];
  gate.step = () => gate.action({ inputs: { lenses: 'structure', model: 'anthropic:another' } });
  await gate.run();
  gate.step = () => gate.action({ inputs: { mode: 'aggregate', reports } });
  expect(gate.posts().states.at(-1)).toBe('success');
  await expectGateToHold(gate, 'failed', { pinned: /GET .* 5xx (?:spell|always)/ });
});

test('--post', async () => {
  const gate = await openGate();
  push(gate, TWICE);
  Object.assign(gate, { step: () => gate.post(), context: 'review-swarm/local' });
  const clean = await expectGateToHold(gate, 'failed', { mayNotStart: true, lasting: /pulls\/7$|POST|user/ });
  expect([clean.comments.length, clean.inline.length]).toEqual([2, 1]);
});

test('a run that removes what two earlier ones both posted', async () => {
  const gate = await openGate();
  push(gate, TWICE);
  await gate.run();
  const { comments, reviewComments } = gate.github;
  for (const list of [comments, reviewComments]) list.push({ ...list[0], id: list[0].id + 500 });
  const clean = await expectGateToHold(gate, 'failed', { lasting: /DELETE/ });
  expect([clean.comments.length, clean.inline.length]).toEqual([2, 1]);
});

test("a fork is not proved if the job's workflow cannot be read", async () => {
  const gate = await openGate({ fork: true });
  push(gate);
  gate.github.fault('GET /contents/', '5xx', 4);
  const env = {
    GITHUB_WORKFLOW_REF: `${gate.github.name}/.github/workflows/a.yml@main`,
    GITHUB_WORKFLOW_SHA: gate.head,
  };
  gate.github.isPrivate = true;
  const { log } = await gate.action({
    inputs: { prove: 'true', model: 'none' },
    env: { ...env, ANTHROPIC_API_KEY: '' },
  });
  expect(log).toMatch(/`prove` is refused.*cannot be told.*502/);
});

test('the tests above, run together, fail every line of the gate that calls GitHub', () => {
  expect(unreachedCalls('gate')).toEqual([]);
});
