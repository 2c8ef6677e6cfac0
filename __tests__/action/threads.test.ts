import { expect, test } from '@jest/globals';
import { TOKENS } from '../support/github-server.js';
import { slowTest } from '../support/tiers.js';
import { LEAK, TWICE, pay, scriptedPull } from './scripted-pull.js';

async function reviewedPull(options?) {
  const pr = await scriptedPull(pay(TWICE.quote), options);
  pr.says({ findings: [TWICE] });
  await pr.action();
  return { ...pr, root: pr.github.reviewComments[0], asked: pr.model.requests.length };
}

test('a reply dismisses the finding of its thread, is answered there once, and asks no model', async () => {
  const pr = await reviewedPull();
  expect(pr.root.body).toMatch(/can reply `\/review-swarm dismiss REASON`.<\/sub>$/);
  const id = pr.idOf(TWICE);
  const { comment, runAgain } = await pr.reply('alice', '/review-swarm dismiss The gateway ignores a repeat');
  await runAgain();
  expect([pr.state(), comment.reacted, pr.model.requests.length]).toEqual(['success', ['+1'], pr.asked]);
  expect(pr.github.reviewComments.slice(2)).toMatchObject([
    { in_reply_to_id: pr.root.id, body: expect.stringContaining(`Dismissed \`${id}\``) },
  ]);
  expect(pr.root.body).toMatch(/Dismissed[^]*alice[^]*The gateway ignores a repeat/);
  expect(pr.root.body).not.toContain('To dismiss');
});

slowTest('it holds after a push, until it is edited', async () => {
  const pr = await reviewedPull();
  const { comment } = await pr.reply('alice', '/review-swarm dismiss Meant');
  pr.push(pay(TWICE.quote, 'more();'));
  await pr.action();
  expect(pr.state()).toBe('success');
  pr.github.editComment(comment, '/review-swarm dismiss Other words');
  await pr.action();
  expect(pr.state()).toBe('failure');
});

slowTest('a reply with no reason, from a stranger or from a bot dismisses nothing', async () => {
  const pr = await reviewedPull();
  pr.github.roles['helper[bot]'] = 'write';
  await pr.reply('alice', '/review-swarm dismiss');
  await pr.reply('carol', '/review-swarm dismiss Fine');
  await pr.reply('helper[bot]', '/review-swarm dismiss Fine');
  await pr.action();
  expect([pr.state(), pr.github.comments.length]).toEqual(['failure', 4]);
  expect(pr.replies()).toEqual([expect.stringContaining('no reason'), expect.stringContaining('write access')]);
});

slowTest("a stranger's copy of our marker makes no thread of ours", async () => {
  const pr = await reviewedPull();
  const root = pr.github.addReviewComment(7, 'carol', `${pr.root.body.split('\n')[0]}\nA typo here?`);
  await pr.reply('alice', '/review-swarm dismiss No typo', { root });
  await pr.action();
  expect([pr.state(), pr.replies()]).toEqual(['failure', [expect.stringContaining("finding's id")]]);
});

slowTest(
  'on a fork the comment names the command that works at once, and a reply counts in the next review',
  async () => {
    const pr = await reviewedPull({ fields: { fork: true } });
    expect(pr.root.body).toContain(`\`/review-swarm dismiss ${pr.idOf(TWICE)} REASON\` in the main conversation`);
    const requests = pr.github.requests.length;
    const inputs = { 'github-token': TOKENS.readOnly, 'anthropic-api-key': '' };
    const result = await pr.reply('alice', '/review-swarm dismiss Meant', { inputs });
    expect([result.code, pr.github.requests.length]).toEqual([0, requests]);
    expect(result.stdout).toContain('counts from the next review on');
    await pr.comment('alice', '/review-swarm review');
    expect(pr.state()).toBe('success');
  },
);

slowTest('a finding that comes later does not join a thread with a reply, which could dismiss it', async () => {
  const pr = await reviewedPull();
  // As if another lens had raised it, since two findings of one lens never share a comment.
  pr.root.body = pr.root.body
    .replace('"lens":"structure"', '"lens":"history"')
    .replace(/"id":"\w+"/, '"id":"0badf00d"');
  pr.github.addReply(pr.root, 'alice', '/review-swarm dismiss Meant');
  pr.says({ findings: [{ ...LEAK, quote: TWICE.quote }] });
  await pr.action({ inputs: { lenses: 'structure' } });
  expect(pr.root.body.match(/"id":/g)).toHaveLength(1);
  await pr.action();
  expect(pr.state()).toBe('failure');
});
