import { expect, test } from '@jest/globals';
import { runActionBundle } from '../support/run-bundle.js';
import { slowTest } from '../support/tiers.js';
import { TWICE, pay } from './scripted-pull.js';
import { teamPull } from './team-pull.js';

const QUIET = 'comments: quiet';
const BOTH = 'lenses: [history, structure]';
const SUMMARY = '<!-- review-swarm -->';
const REVIEW = '/review-swarm review';

test('a clean change gets a status and nothing else, even with a note', async () => {
  const pr = await teamPull(pay(TWICE.quote), QUIET);
  pr.says({ findings: [{ ...TWICE, severity: 'note' }] });
  expect((await pr.action()).summary).toContain(TWICE.title);
  expect(pr.github.writes.map(({ body }) => body.state)).toEqual(['pending', 'success']);
});

test('a blocker gets an inline comment and one summary, is remembered, and its fix updates both', async () => {
  const pr = await teamPull(pay(TWICE.quote), QUIET);
  pr.says({ findings: [TWICE] });
  await pr.action();
  const [{ id }] = pr.github.comments;
  pr.says({});
  pr.push(pay(TWICE.quote, 'more();'));
  await pr.action();
  expect(pr.state()).toBe('failure');
  pr.push(pay());
  await pr.action();
  expect(pr.github.comments).toEqual([
    expect.objectContaining({ id, body: expect.stringMatching(/PASSED[^]*1 fixed/) }),
  ]);
  expect(pr.github.reviewComments).toEqual([expect.objectContaining({ body: expect.stringMatching(/fixed/i) })]);
});

slowTest('an error is something to say, but an edit during a clean review is not', async () => {
  const pr = await teamPull(pay(), QUIET);
  pr.says(() => ((pr.pull.body = 'New claims'), {}));
  await pr.action();
  expect([pr.state(), pr.ours()]).toEqual(['error', []]);
  await pr.action({ inputs: { 'anthropic-api-key': '' } });
  expect(pr.ours()).toEqual([expect.stringContaining('No API key is set')]);
});

slowTest('a dismissed blocker is named under the verdict line and in the status', async () => {
  const pr = await teamPull(pay(TWICE.quote), QUIET);
  pr.says({ findings: [TWICE] });
  await pr.action();
  await pr.comment('alice', `/review-swarm dismiss ${pr.idOf(TWICE)} It is meant`);
  expect(pr.ours()).toEqual([expect.stringContaining('PASSED (S:pass)\n\nBlocker dismissed by alice: Sends twice')]);
  expect(pr.description()).toBe('PASSED (S:pass) · 1 blocker dismissed by alice: Sends twice');
});

slowTest('a blocker outlasts every change of style', async () => {
  const pr = await teamPull(pay(TWICE.quote), 'comments: full');
  pr.says({ findings: [TWICE] });
  await pr.action();
  pr.says({});
  for (const style of ['quiet', 'folded', 'full', 'folded', 'quiet', 'full']) {
    pr.configure(`comments: ${style}`);
    await pr.comment('alice', REVIEW);
    expect([style, pr.state(), pr.ours().length]).toEqual([style, 'failure', style === 'full' ? 2 : 1]);
  }
});

slowTest.each([
  ['comments: folded', {}],
  [QUIET, { fold: 'true' }],
])('%s with the inputs %j is one comment and no inline ones', async (settings, inputs) => {
  const pr = await teamPull(pay(TWICE.quote), settings);
  pr.says({ findings: [TWICE] });
  await pr.action({ inputs });
  expect([pr.markers(), pr.github.reviewComments]).toEqual([[SUMMARY], []]);
});

slowTest('the blocker of a run that a push overtook is kept, though there was no comment to keep it in', async () => {
  const pr = await teamPull(pay(TWICE.quote), QUIET);
  pr.says(() => (pr.push(pay(TWICE.quote, 'more();')), { findings: [TWICE] }));
  await pr.action();
  pr.says({});
  await pr.action();
  expect([pr.state(), pr.markers()]).toEqual(['failure', [SUMMARY]]);
});

slowTest('a blocker fails the commit though a newer run has passed it in silence', async () => {
  const pr = await teamPull(pay(TWICE.quote), QUIET);
  pr.says(async () => {
    pr.says({});
    await pr.action();
    return { findings: [TWICE] };
  });
  await pr.action({ via: runActionBundle });
  expect(pr.github.statesOf(pr.head)).toEqual(['pending', 'pending', 'success', 'pending', 'failure']);
  expect(pr.markers()).toEqual([SUMMARY]);
});

slowTest('a waived blocker is remembered, so that it stands when the waiver goes', async () => {
  const pr = await teamPull(pay(TWICE.quote), QUIET);
  pr.says({ findings: [TWICE] });
  await pr.action();
  pr.configure(`${QUIET}\nwaivers: [{ id: "${pr.idOf(TWICE)}", reason: Meant }]`);
  pr.github.comments.length = 0;
  await pr.action();
  expect(pr.state()).toBe('success');
  pr.says({});
  pr.configure(QUIET);
  await pr.comment('alice', REVIEW);
  expect(pr.state()).toBe('failure');
});

slowTest('in a matrix, only a lens with something to say comments, and memory moves both ways', async () => {
  const pr = await teamPull(pay(), `${QUIET}\n${BOTH}`);
  const matrix = () => pr.matrix(['history', 'structure']);
  await matrix();
  expect([pr.state(), pr.ours()]).toEqual(['success', []]);

  pr.push(pay(TWICE.quote));
  pr.says({ findings: [TWICE] });
  await matrix();
  expect([pr.state(), pr.markers()]).toEqual(['failure', ['<!-- swarm-lens: structure -->', SUMMARY]]);
  pr.says({});
  await pr.comment('alice', REVIEW);
  expect([pr.state(), pr.markers()]).toEqual(['failure', [SUMMARY]]);
  await matrix();
  expect(pr.state()).toBe('failure');
});

slowTest.each(['wait', 'probes'])('a clean fork can be approved with one command, under forks: %s', async (forks) => {
  const pr = await teamPull(pay(), QUIET, { fork: true });
  await pr.followUp({ inputs: { forks } });
  expect(pr.ours()).toEqual([expect.stringContaining('`/review-swarm review`')]);
  await pr.comment('alice', REVIEW, { inputs: { forks } });
  await pr.followUp({ inputs: { forks } });
  expect([pr.state(), pr.model.requests.length, pr.markers()]).toEqual(['success', 1, [SUMMARY]]);
});

slowTest("the follow-up leaves alone a silent pass from Dependabot's own run, and from no other", async () => {
  const pr = await teamPull(pay(), QUIET, { author: 'dependabot[bot]' });
  await pr.action({ inputs: { model: 'none' }, env: { GITHUB_ACTOR: 'dependabot[bot]' } });
  await pr.followUp({ run: { id: 42 } });
  expect([pr.state(), pr.ours()]).toEqual(['success', []]);
  await pr.followUp({ run: { id: 2 } });
  expect(pr.state()).toBe('pending');
});
