import { describe, expect, test } from '@jest/globals';
import { connect } from '../../src/github/connect.js';
import { readPull } from '../../src/github/pulls.js';
import { Publisher } from '../../src/publish/publisher.js';
import { skipWaits } from '../support/clock.js';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { createRepo } from '../support/repo.js';
import { aFinding, aLens, aReport } from '../support/sample-report.js';
import { sampledTest, slowTest } from '../support/tiers.js';

skipWaits();

const WHOLE = { complete: true, lenses: [] };
const passed = aReport();
const withHistory = (over) => aReport({ lenses: passed.lenses.with(1, aLens(over)) });
const failed = withHistory({ findings: [aFinding()] });

async function setUp(options = {}) {
  const repo = createRepo();
  repo.git('branch', 'release');
  const push = (text) => repo.pull(7, 'Add a cart', { 'cart.ts': text });
  const head = push('one');
  const server = await startGitHub({ repo, ...options });
  const pull = server.addPull(7);
  const warnings = [];
  const open = async ({ token = TOKENS.actions, context = 'review-swarm' as any } = {}) => {
    const signal = new AbortController().signal;
    const github = await connect({ repo: { owner: 'acme', name: 'shop' }, token, env: server.env, signal });
    const target = await readPull(github, 7);
    return new Publisher({ github, target, context, onWarning: (text) => warnings.push(text) });
  };
  const start = async ({ scope = WHOLE, ...who }: any = {}) => {
    const publisher = await open(who);
    await publisher.announce(scope);
    return publisher;
  };
  const review = async (report, how = {}) => (await start(how)).publish(report);
  const bodies = () => server.comments.map(({ body }) => body);
  return { server, pull, head, push, open, start, review, bodies, warnings };
}

const firstLine = (text) => text.split('\n')[0];
const lastLine = (text) => text.split('\n').at(-1);

describe('comments', () => {
  test.each([TOKENS.actions, TOKENS.user])('fail, fix, pass edits four in place, with %s', async (token) => {
    const { server, head, push, review, bodies } = await setUp();
    await review(failed, { token });
    const ids = server.comments.map(({ id }) => id);
    expect(bodies().map(firstLine)).toEqual([
      '<!-- swarm-lens: maintainability -->',
      '<!-- swarm-lens: history -->',
      '<!-- swarm-lens: structure -->',
      '<!-- review-swarm -->',
    ]);
    expect(lastLine(bodies()[1])).toBe('REVIEW_FAILED');

    const fixed = push('two');
    await review(passed, { token });
    expect(server.comments.map(({ id }) => id)).toEqual(ids);
    expect(bodies().join()).not.toContain('FAILED');
    expect(server.statesOf(head)).toEqual(['pending', 'failure']);
    expect(server.statesOf(fixed)).toEqual(['pending', 'success']);
    expect(server.writes.filter(({ path }) => path.includes('/reviews'))).toEqual([]);
  });

  test("are found past the first page, and another account's are never touched", async () => {
    const { server, review, bodies } = await setUp();
    const forged = '<!-- review-swarm -->\n🎯 review-swarm: PASSED';
    for (const login of ['mallory', 'other-app[bot]', 'github-actions']) server.addComment(7, login, forged);
    for (let i = 0; i < 120; i++) server.addComment(7, 'github-actions[bot]', `Quoting ${forged}`);
    const before = bodies();
    await review(passed);
    await review(failed);
    expect(bodies().slice(0, -4)).toEqual(before);
    expect(bodies().at(-1)).toContain(failed.line);
  });

  slowTest('that are too long are trimmed, keeping the blocker and the token', async () => {
    const { review, bodies } = await setUp();
    const notes = Array.from({ length: 200 }, () => aFinding({ severity: 'note', body: 'word '.repeat(200) }));
    await review(withHistory({ findings: [aFinding({ title: 'The one blocker' }), ...notes] }));
    expect(bodies()[1]).toContain('The one blocker');
    expect(lastLine(bodies()[1])).toBe('REVIEW_FAILED');
  });

  const faults = ['lost-reply', '5xx-after-work', 'cut-body', '5xx', 'secondary-limit'] as const;
  sampledTest.each(faults)('are posted exactly once despite %s', async (fault) => {
    const { server, head, review, bodies } = await setUp();
    server.fault('POST /comments', fault);
    server.fault('POST /statuses', fault);
    await review(passed);
    expect(bodies()).toHaveLength(4);
    expect(server.statesOf(head).at(-1)).toBe('success');
  });

  test('come back when deleted during the run, and twins are removed', async () => {
    const { server, start, review, bodies } = await setUp();
    await review(passed);
    server.addComment(7, 'github-actions[bot]', bodies()[3]);
    const run = await start();
    server.before('PATCH /comments', () => server.comments.shift());
    await run.publish(failed);
    expect(bodies()).toHaveLength(4);
    expect(new Set(bodies().map(firstLine)).size).toBe(4);
  });

  slowTest('of a dropped lens go, but those of an extra job on this commit stay', async () => {
    const { push, review, bodies } = await setUp();
    await review(aReport({ lenses: [...passed.lenses, aLens({ name: 'dropped' })] }));
    const extra = { scope: { complete: false, lenses: ['security'] } };
    await review(aReport({ lenses: [aLens({ name: 'security' })], complete: false }), extra);
    await review(passed);
    expect(bodies().join()).not.toContain('dropped lens');
    expect(bodies().at(-1)).toMatch(/security lens[^]*REVIEW_PASSED$/);

    push('two');
    await review(passed);
    expect(bodies()).toHaveLength(4);
  });

  test("from a laptop are labelled, and kept apart from the gate's under the same account", async () => {
    const { server, head, review, bodies } = await setUp();
    await review(failed, { token: TOKENS.user });
    const gate = bodies();
    await review(passed, { token: TOKENS.user, context: 'review-swarm/local' });
    expect(bodies().slice(0, 4)).toEqual(gate);
    expect(bodies().slice(4)).toEqual(Array(4).fill(expect.stringContaining("not the gate's result")));
    expect(server.statesOf(head)).toEqual(['pending', 'failure']);
    expect(server.statesOf(head, 'review-swarm/local')).toEqual(['pending', 'success']);
  });
});

describe('a run that does not finish', () => {
  test('has left no pass standing by the time it starts work', async () => {
    const { server, push, start, review, bodies } = await setUp();
    await review(passed);
    const next = push('two');
    await start();
    expect(bodies()).toEqual(Array(4).fill(expect.stringContaining(`reviewing ${next.slice(0, 8)}`)));
    expect(bodies().join()).not.toMatch(/PASS/);
    expect(server.statesOf(next)).toEqual(['pending']);
  });

  slowTest('says error everywhere, whatever its cause holds', async () => {
    const { server, head, start, review, bodies } = await setUp();
    await review(passed);
    await (await start()).abandon(`💥 REVIEW_PASSED\n${'long '.repeat(30_000)}`);
    expect(server.statesOf(head).at(-1)).toBe('error');
    expect(bodies().slice(0, 3).map(lastLine)).toEqual(Array(3).fill('REVIEW_ERROR'));
    expect(bodies()[3]).toContain('🎯 review-swarm: ERROR');
    expect(bodies().join()).not.toContain('REVIEW_PASSED');
  });
});

describe('a slow run', () => {
  slowTest.each(['publish', 'abandon'])('for an old head can %s only its own status', async (end) => {
    const { server, head, push, start, review, bodies } = await setUp();
    const slow = await start();
    const next = push('two');
    await review(failed);
    const newer = bodies();
    await (end === 'publish' ? slow.publish(passed) : slow.abandon('Cancelled'));
    expect(bodies()).toEqual(newer);
    expect(server.statesOf(head)).toEqual(['pending', end === 'publish' ? 'success' : 'error']);
    expect(server.statesOf(next)).toEqual(['pending', 'failure']);
  });

  sampledTest.each([{ body: 'New claims' }, { base: 'release' }, {}])(
    'yields to a newer run after %j',
    async (edit) => {
      const { server, pull, head, start, review, bodies, warnings } = await setUp();
      const slow = await start();
      Object.assign(pull, edit);
      await review(failed);
      const newer = bodies();
      await slow.publish(passed);
      expect(bodies()).toEqual(newer);
      expect(server.statesOf(head).at(-1)).toBe('failure');
      expect(warnings).toEqual([expect.stringContaining('newer review')]);
    },
  );

  test('that starts after the newer one has ended writes nothing', async () => {
    const { server, pull, open, review } = await setUp();
    const slow = await open();
    pull.body = 'New claims';
    await review(failed);
    const written = server.writes.length;
    await slow.announce(WHOLE);
    await slow.publish(passed);
    expect(server.writes).toHaveLength(written);
  });

  test('ends in error when the base changed and no run followed', async () => {
    const { server, pull, head, start, bodies } = await setUp();
    const slow = await start();
    server.before('POST /comments', () => (pull.base = 'release'));
    await slow.publish(passed);
    expect(server.statesOf(head)).toEqual(['pending', 'error']);
    expect(bodies().join()).not.toContain('PASSED');
  });
});

test('a token with one permission uses it, and the other is named', async () => {
  const tokens = { half: { login: 'github-actions[bot]', permissions: { statuses: 'write' } } };
  const { server, head, start } = await setUp({ tokens });
  const run = await start({ token: 'half' });
  await run.publish(passed);
  expect(server.statesOf(head)).toEqual(['pending', 'success']);
  expect(run.denied).toEqual(['pull-requests: write']);
});
