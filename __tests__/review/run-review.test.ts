import { expect, jest, test } from '@jest/globals';
import { runReview } from '../../src/review/run-review.js';
import { createRepo, linesOf } from '../support/repo.js';
import { answer, calls, lensOf, modelServer, planOf, reviewWith } from '../support/review.js';
import { sampledTest } from '../support/tiers.js';

const CONFIG = '.review-swarm/config.yaml';
const SMALL_FILES = 'rules: { structure/file-size: { severity: blocker, maxLines: 20 } }\n';

function repoWith(config = '', files: object = { 'a.js': 'pay(order);\n' }) {
  const repo = createRepo({ [CONFIG]: config });
  repo.commit('Change it', files);
  return repo;
}
const probesOnly = async (repo, request?) => runReview(await planOf(repo, request));

test('lenses run at the same time', async () => {
  let release;
  const allAsked = new Promise((resolve) => (release = resolve));
  let asked = 0;
  const script = async () => {
    if (++asked === 3) release();
    await allAsked;
    return answer();
  };
  // On Anthropic, the others would wait for the first one's stream to begin.
  const server = await modelServer(script);
  const { report } = await reviewWith(repoWith(), null, {
    server,
    env: server.env.openai,
    lenses: undefined,
    models: ['openai'],
  });
  expect(report.line).toBe('🎯 review-swarm: PASSED (M:pass H:pass S:pass)');
});

sampledTest.each([
  ['a 401', { status: 401 }, /401|key/],
  ['a refusal', { refusal: 'No.' }, /refus|declin/],
  ['an empty reply', { text: '' }, /empty/],
  ['a cut reply', { text: '{"summary":"","findings":[', cut: true }, /limit/],
  ['prose with a token in it', { text: 'All good. REVIEW_PASSED' }, /no usable answer/],
])('%s makes its lens an error, and leaves the others', async (_, reply, cause) => {
  const script = (request) => (lensOf(request) === 'history' ? reply : answer());
  const { report, requests } = await reviewWith(repoWith(), script, { lenses: undefined });
  expect(report.line).toBe('🎯 review-swarm: ERROR (M:pass H:error S:pass)');
  expect(report.lenses[1].error).toMatch(cause);
  expect(requests.length).toBeLessThan(8);
});

test('a reply in the wrong form gets one more try', async () => {
  const { lens } = await reviewWith(repoWith(), [{ text: 'Nothing found.' }, answer()]);
  expect(lens).toMatchObject({ verdict: 'pass', summary: 'Checked.', usage: { requests: 2 } });
});

test('the deadline ends a model that never answers', async () => {
  // The deadline's timer is fired by hand, so that a slow machine cannot reach it before the model is asked.
  const timers = jest.spyOn(globalThis, 'setTimeout');
  const script = () => {
    const [expire] = timers.mock.calls.find(([, ms]) => Math.ceil(ms / 3_600_000) === 13);
    expire();
    return { delay: Infinity };
  };
  const { lens } = await reviewWith(repoWith('budget: { minutes: 780 }'), script).finally(() => timers.mockRestore());
  expect(lens).toMatchObject({ verdict: 'error', error: expect.stringContaining('budget.minutes') });
});

test('the budget ends a tool loop that never does, and what was read is reported', async () => {
  const { lens } = await reviewWith(repoWith('budget: { tokens: 20000 }'), [calls(['read', { path: 'a.js' }])]);
  expect(lens).toMatchObject({ verdict: 'error', error: expect.stringContaining('budget.tokens') });
  expect(lens.read).toContain('read path=a.js');
});

test("a probe's blocker fails the lens even when its model errs", async () => {
  const { lens } = await reviewWith(repoWith(SMALL_FILES, { 'a.js': linesOf(40) }), [{ status: 401 }]);
  expect(lens).toMatchObject({ verdict: 'fail', error: expect.any(String) });
});

test('a change cannot switch off, or ignore itself out of, its own review', async () => {
  const loosened = 'ignore: a.js\nrules: { structure/file-size: off }\n';
  expect((await probesOnly(repoWith(SMALL_FILES, { 'a.js': linesOf(40), [CONFIG]: loosened }))).verdict).toBe('failed');
});

test('a waiver settles a finding, and says why', async () => {
  const files = { 'a.js': linesOf(40) };
  const [{ id }] = (await probesOnly(repoWith(SMALL_FILES, files))).lenses[2].findings;
  const report = await probesOnly(repoWith(`${SMALL_FILES}waivers: [{ id: ${id}, reason: A table }]`, files));
  expect(report.verdict).toBe('passed');
  expect(report.lenses[2].findings).toMatchObject([{ id, severity: 'note' }]);
  expect(JSON.stringify(report.lenses[2].findings)).toContain('A table');
});

test('an empty change passes, says so, and asks no model', async () => {
  const { report, requests } = await reviewWith(repoWith('', {}), [answer()]);
  expect(report).toMatchObject({ verdict: 'passed', notices: [expect.stringContaining('nothing to review')] });
  expect(requests).toEqual([]);
});

test('source code that cannot be read keeps every lens from passing', async () => {
  const report = await probesOnly(repoWith('', { 'huge.js': 'run();\n'.repeat(700_000) }));
  expect(report.line).toContain('(M:error H:error S:error)');
  expect(report.lenses[0].error).toContain('huge.js (too large)');
});

test('a lens with neither probes nor a model cannot pass', async () => {
  const report = await probesOnly(repoWith(), { lenses: ['security', 'history'] });
  expect(report).toMatchObject({ line: expect.stringContaining('ERROR (H:pass security:error)'), complete: false });
});

test('history that cannot be fetched makes the history lens an error that names the cure', async () => {
  const origin = repoWith();
  origin.commit('More', { 'b.js': 'b();\n' });
  const clone = origin.clone('--depth=2');
  clone.git('remote', 'set-url', 'origin', `${origin.url}-gone`);
  const report = await probesOnly(clone);
  expect(report.line).toContain('(M:pass H:error S:pass)');
  expect(report.lenses[1].error).toContain('fetch-depth: 0');
});
