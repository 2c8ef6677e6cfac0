import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { renderTranscript } from '../../src/report/markdown/render-transcript.js';
import { decodeMemory, encodeMemory } from '../../src/review/memory/encode-memory.js';
import { answer, blocker } from '../support/review.js';
import { BASE, HEAD, aFinding } from '../support/sample-report.js';
import { sampledTest, slowTest } from '../support/tiers.js';
import { accounting, concern, pay, pullRequest, twice } from './pull-request.js';

test('the same input costs nothing on another machine', async () => {
  const { round, id } = await pullRequest();
  expect(await round(answer())).toMatchObject({
    requests: [],
    lens: { verdict: 'fail', cached: true, findings: [{ id }] },
  });
});

sampledTest.each([
  ['a fresh review', () => undefined],
  ['an empty commit', (repo) => repo.commit('Again')],
  ['a reworded force-push', (repo) => repo.git('commit', '--amend', '-m', 'Pay, safely')],
  ['an unrelated push', (repo) => repo.commit('Docs', { 'README.md': 'More\n' })],
])('%s cannot turn red to green, whatever the model says', async (_, push) => {
  const { repo, round, id } = await pullRequest();
  push(repo);
  for (const reply of [answer(), accounting({ id, status: 'fixed', quote: 'charge(card);' })]) {
    expect((await round(reply, { reuse: 'never' })).lens).toMatchObject({
      verdict: 'fail',
      findings: [{ id, line: 12 }],
    });
  }
});

slowTest(
  'a lens is given its earlier findings and what changed, and is asked again for a missing account',
  async () => {
    const { repo, round, id } = await pullRequest();
    repo.commit('Fix', pay('sendOnce(order);'));
    const { lens, report, requests } = await round(answer());
    expect(requests[0].text).toMatch(new RegExp(`Sends twice[^]*${id}[^]*- 12 \\| sendTwice[^]*\\+ 12 \\| sendOnce`));
    expect(requests[1].lastText).toContain(`The earlier blocker ${id}`);
    expect(lens).toMatchObject({ verdict: 'pass', fixed: [{ id, title: 'Sends twice' }] });
    expect(renderTranscript(report, lens)).toContain('0 new, 0 still open, 1 fixed');
    expect((await round(answer())).lens.fixed).toEqual(lens.fixed);
  },
);

slowTest('a fix beside the quoted code closes the blocker, if the model can show it', async () => {
  const { repo, round, id } = await pullRequest();
  repo.commit('Guard', pay('if (sent) return;\nsendTwice(order);'));
  const { lens } = await round(accounting({ id, status: 'fixed', path: 'pay.js', quote: 'if (sent) return;' }));
  expect(lens).toMatchObject({ verdict: 'pass', fixed: [{ id }] });
});

slowTest('a blocker whose code was only reworded stays open under its id, through re-runs too', async () => {
  const { repo, round, id } = await pullRequest();
  repo.commit('Rename', pay('\nsendBoth(order);'));
  const { lens } = await round(accounting({ id, status: 'open', path: 'pay.js', quote: 'sendBoth(order);' }));
  expect(lens.findings).toMatchObject([{ id, status: 'open', line: 13, quote: 'sendBoth(order);' }]);
  expect((await round(answer(), { reuse: 'never' })).lens.verdict).toBe('fail');
});

slowTest('new blockers block anywhere, but new concerns count only on what changed', async () => {
  const { repo, round } = await pullRequest(answer());
  repo.commit('More', pay('sendOnce(order);'));
  const late = blocker({ path: 'pay.js', quote: 'charge(card);' });
  const { lens } = await round(
    answer(late, concern('sendOnce(order);'), concern('charge(card)'), concern('refund(order);')),
  );
  expect(lens.findings).toMatchObject([
    { severity: 'blocker', status: 'new' },
    { title: 'About sendOnce(order);', status: 'new' },
  ]);
  expect(lens.notices.join()).toContain('2 lesser findings');
});

slowTest('a round that errs forgets nothing, and calls nothing fixed', async () => {
  const { repo, round, id } = await pullRequest();
  repo.commit('Rename', pay('sendBoth(order);'));
  expect((await round({ status: 401 })).lens).toMatchObject({ verdict: 'error', fixed: [] });
  expect((await round(accounting({ id, status: 'open' }))).lens).toMatchObject({ verdict: 'fail', findings: [{ id }] });
});

slowTest('dropping the model does not drop its blocker', async () => {
  const { round } = await pullRequest();
  expect((await round(answer(), { models: ['none'] })).lens.verdict).toBe('fail');
});

slowTest('a blocker on a message goes when the words do', async () => {
  const { repo, round } = await pullRequest(answer());
  repo.git('commit', '--amend', '-m', 'Pay: all 40 tests pass');
  expect((await round(answer(blocker({ path: null, quote: 'all 40 tests pass' })))).lens.verdict).toBe('fail');
  repo.git('commit', '--amend', '-m', 'Pay');
  expect((await round(answer())).lens.verdict).toBe('pass');
});

slowTest(
  'a dismissal settles a blocker with no model call, even after the base has moved, and says who and why',
  async () => {
    const { repo, round, id, dismissals } = await pullRequest();
    repo.git('update-ref', 'refs/heads/main', repo.git('commit-tree', '-p', 'main', '-m', 'Later', 'main^{tree}'));
    dismissals.push({ id, by: 'alice', reason: 'The gateway ignores repeats' });
    const { lens, report, requests } = await round(answer(), { reuse: 'same-change' });
    expect({ verdict: lens.verdict, requests }).toEqual({ verdict: 'pass', requests: [] });
    expect(renderTranscript(report, lens)).toContain(
      '**Dismissed** by alice, as a blocker: The gateway ignores repeats',
    );
    repo.commit('Docs', { 'README.md': 'More\n' });
    expect((await round(answer(twice))).lens).toMatchObject({ verdict: 'pass', findings: [{ id, severity: 'note' }] });
  },
);

test('a memory that is too large keeps its blockers, and a damaged one reads as none', () => {
  const entry = (severity, i) => ({
    finding: aFinding({ id: `${severity}${i}`, severity, body: randomBytes(1500).toString('hex') }),
    seenAt: { base: BASE, head: HEAD },
  });
  const findings = Array.from({ length: 60 }, (_, i) => entry(i % 6 ? 'concern' : 'blocker', i));
  const text = encodeMemory({ head: HEAD, reviewed: null, findings, probed: [], before: null }, 8000);
  expect(text.length).toBeLessThanOrEqual(8000);
  expect(decodeMemory(text).findings.map(({ finding }) => finding.severity)).toEqual(Array(10).fill('blocker'));
  expect(decodeMemory(text.slice(0, 100))).toBeNull();
});
