import { expect } from '@jest/globals';
import { slowTest } from '../support/tiers.js';
import { TWICE, pay } from './scripted-pull.js';
import { teamPull } from './team-pull.js';

const limitTo = (pr, paths) =>
  pr.repo.commit('Limit the lens', { '.review-swarm/lenses/structure.md': `---\npaths: ${paths}\n---\n` });

slowTest(
  'a lens that is no longer needed closes its inline comment, and its blocker returns with the code',
  async () => {
    const pr = await teamPull(pay(TWICE.quote), 'comments: quiet');
    limitTo(pr, 'pay.js');
    pr.says({ findings: [TWICE] });
    await pr.action();
    pr.says({});
    pr.push({ 'cart.js': 'cart();\n' });
    await pr.action();
    expect([pr.state(), pr.github.reviewComments[0].body]).toEqual(['success', expect.stringMatching(/fixed/i)]);
    pr.push(pay(TWICE.quote));
    await pr.action();
    expect(pr.state()).toBe('failure');
  },
);

slowTest.each([
  ['is no longer needed', 'paths: db'],
  ['is capped', 'maxSeverity: concern'],
])('`aggregate` does not bring back the blocker of a lens that %s', async (_what, keys) => {
  const pr = await teamPull(pay(TWICE.quote), 'lenses: [history, structure]');
  pr.says({ findings: [TWICE] });
  await pr.action();
  pr.repo.commit('Limit the lens', { '.review-swarm/lenses/structure.md': `---\n${keys}\n---\n` });
  await pr.matrix(['history', 'structure']);
  expect(pr.state()).toBe('success');
});
