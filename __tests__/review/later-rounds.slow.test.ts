import { describe, expect, test } from '@jest/globals';
import { linesOf } from '../support/repo.js';
import { FAKE_TOKEN, answer, blocker } from '../support/review.js';
import { accounting, pay, pullRequest, twice } from './pull-request.js';

const GUARDED = pay('if (sent) return;\nsendTwice(order);');
const seesGuard = (id) => accounting({ id, status: 'fixed', path: 'pay.js', quote: 'if (sent) return;' });
const against = (base) => ({ target: { kind: 'local', base, head: 'HEAD' } });

describe('a fixed blocker can be cleared', () => {
  test('on the machine where the model failed before', async () => {
    const { repo, round, id } = await pullRequest();
    repo.commit('Guard', GUARDED);
    const clone = repo.clone();
    expect((await round({ status: 401 }, { clone })).lens.verdict).toBe('fail');
    expect((await round(seesGuard(id), { clone })).lens).toMatchObject({ verdict: 'pass', error: null });
  });

  test('at the next push, when the model overlooked the fix', async () => {
    const { repo, round, id } = await pullRequest();
    repo.commit('Guard', GUARDED);
    expect((await round(answer())).lens.verdict).toBe('fail');
    expect((await round(seesGuard(id), { reuse: 'never' })).lens.verdict).toBe('fail');
    repo.commit('Docs', { 'README.md': 'More\n' });
    expect((await round(seesGuard(id))).lens.verdict).toBe('pass');
  });

  test('when its code has become part of the base, until the old base is back', async () => {
    const { repo, round, id } = await pullRequest();
    repo.git('branch', 'stacked');
    repo.commit('Docs', { 'README.md': 'More\n' });
    expect((await round(answer())).lens.verdict).toBe('fail');
    expect((await round(accounting({ id, status: 'fixed' }), against('origin/stacked'))).lens.verdict).toBe('pass');
    expect((await round(answer())).lens).toMatchObject({ verdict: 'fail', findings: [{ id }] });
  });
});

describe('a blocker stands', () => {
  test.each([
    ['a force-push', ['reset', '--hard', 'HEAD~1']],
    ['a revert', ['revert', '--no-edit', 'HEAD']],
  ])('again when %s undoes its fix, whatever the model says', async (_, undo) => {
    const { repo, round, id } = await pullRequest();
    repo.commit('Guard', GUARDED);
    expect((await round(seesGuard(id))).lens.verdict).toBe('pass');
    repo.git(...undo);
    expect((await round(seesGuard(id))).lens).toMatchObject({ verdict: 'fail', findings: [{ id, line: 12 }] });
  });

  test('when a push only takes back the one before', async () => {
    const { repo, round, id } = await pullRequest();
    repo.commit('Guard', GUARDED);
    await round(accounting({ id, status: 'open' }));
    repo.git('revert', '--no-edit', 'HEAD');
    expect((await round(seesGuard(id))).lens.verdict).toBe('fail');
  });

  test('again when the words of a description are put back', async () => {
    const { round } = await pullRequest(answer());
    const saying = (description) => ({ target: { ...against('origin/main').target, description } });
    const claim = 'all 40 tests pass';
    expect((await round(answer(blocker({ path: null, quote: claim })), saying(claim))).lens.verdict).toBe('fail');
    expect((await round(answer(), saying('Pays'))).lens.verdict).toBe('pass');
    expect((await round(answer(), saying(claim))).lens.verdict).toBe('fail');
  });

  test('on new code, though a dismissed one has its title', async () => {
    const { repo, round, id, dismissals } = await pullRequest();
    dismissals.push({ id, by: 'alice', reason: 'This one is harmless' });
    repo.commit('More', pay('sendTwice(order);\n\nsendTwice(invoice);'));
    const { lens } = await round(answer({ ...twice, quote: 'sendTwice(invoice);' }));
    expect(lens.findings).toMatchObject([
      { severity: 'blocker', line: 14 },
      { id, severity: 'note' },
    ]);
  });
});

test('a dismissal does not reuse a round that skipped files which now count', async () => {
  const config = '.review-swarm/config.yaml';
  const { repo, round, id, dismissals } = await pullRequest(undefined, {
    base: { [config]: 'ignore: lib.js' },
    files: { 'lib.js': 'unseen();\n' },
  });
  repo.git('checkout', '--quiet', 'main');
  repo.commit('Review all', { [config]: null });
  repo.git('checkout', '--quiet', 'work');
  dismissals.push({ id, by: 'alice', reason: 'Harmless' });
  expect((await round(answer(), { reuse: 'same-change' })).requests[0]?.text).toContain('unseen();');
});

test("a secret of an earlier head, or in a dismissal's reason, reaches no model and no report", async () => {
  const files = { '.env': 'PASSWORD=hunter2hunter2\n', 'key.js': `connect('${FAKE_TOKEN}');\n` };
  const { repo, round, id, dismissals } = await pullRequest(undefined, { files });
  dismissals.push({ id, by: 'alice', reason: `${'so '.repeat(60)}${FAKE_TOKEN}` });
  repo.commit('Remove them', { '.env': null, 'key.js': null });
  const { requests, report } = await round(answer());
  expect(requests[0].text).toContain("connect('[redacted]')");
  expect(JSON.stringify([requests.map(({ text }) => text), report])).not.toMatch(/hunter2|ghp_/);
});

test('a model with a small context is still told of every earlier blocker', async () => {
  const body = 'It goes wrong. '.repeat(50);
  const found = [0, 1, 2, 3].map((i) => blocker({ title: `Fault ${i}`, body, path: 'pay.js', quote: `value${i} =` }));
  const { repo, round } = await pullRequest(answer(...found), {
    base: { '.review-swarm/config.yaml': 'budget: { contextTokens: 8000 }' },
  });
  repo.commit('Guard', GUARDED);
  const { lens, requests } = await round(accounting());
  expect(lens.findings.map(({ id }) => requests[0].text.includes(id))).toEqual([true, true, true, true]);
});

describe('in a change that is read in parts', () => {
  const hasCode = ({ text }) => /^\+ \d+ \| sendTwice/m.test(text);
  const long = `${linesOf(500)}sendTwice(order);\n`;
  const inParts = () =>
    pullRequest((request) => (hasCode(request) ? answer(twice) : answer()), {
      base: { '.review-swarm/config.yaml': 'budget: { contextTokens: 12000 }' },
      files: { 'pay.js': long, 'api/route.js': linesOf(200, 'route') },
    });

  test('the challenger gets the part with the code, and a part without it cannot close the blocker', async () => {
    const { repo, round, id, challenges } = await inParts();
    expect(challenges.map(hasCode)).toEqual([true]);
    repo.commit('Guard', { 'pay.js': `if (sent) return;\n${long}` });
    const { lens } = await round((request) => (hasCode(request) ? accounting({ id, status: 'open' }) : seesGuard(id)));
    expect(lens.verdict).toBe('fail');
  });

  test('the part with a blocker is shown a fix in another part', async () => {
    const { repo, round, id } = await inParts();
    repo.commit('Guard', { 'api/route.js': `if (sent) return;\n${linesOf(200, 'route')}` });
    const { lens } = await round(({ text }) =>
      text.includes('if (sent) return;') ? seesGuard(id) : accounting({ id, status: 'open' }),
    );
    expect(lens.verdict).toBe('pass');
  });
});
