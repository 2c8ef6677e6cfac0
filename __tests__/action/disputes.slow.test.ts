import { expect, test } from '@jest/globals';
import { TWICE, pay, scriptedPull } from './scripted-pull.js';
import { BLOCKED, CONFIG } from './workflow-run.js';

const PROBES = { inputs: { model: 'none' } };

async function blockedPull(options?) {
  const pr = await scriptedPull(BLOCKED as any, options);
  await pr.action(PROBES);
  return { ...pr, id: /id `(\w+)`/.exec(pr.ours()[3])[1] };
}

test('a command that is not carried out is told why, once, and changes nothing', async () => {
  const pr = await blockedPull();
  pr.github.roles.carol = 'triage';
  const [before, statuses] = [pr.ours(), pr.github.statuses.length];
  for (const [login, command, reaction, said] of [
    ['carol', `dismiss ${pr.id} Fine`, '-1', 'carol does not have write access'],
    ['alice', 'dismiss 0badf00d Fine', 'confused', 'has the id 0badf00d'],
    ['alice', `dismiss ${pr.id}`, 'confused', 'gives no reason'],
    ['alice', `dimiss ${pr.id} Fine`, 'confused', 'Did you mean `dismiss`?'],
    ['alice', 'dismiss It is fine', 'confused', 'own inline comment can leave the id out'],
  ]) {
    const result = await pr.comment(login, `/review-swarm ${command}`);
    expect(result).toMatchObject({ code: 0, comment: { reacted: [reaction] } });
    expect([result.commands('warning'), result.outputs]).toEqual([[expect.stringContaining(said)], {}]);
    await pr.deliver(result.comment);
    expect(pr.replies().filter((body) => body.includes(said))).toHaveLength(1);
  }
  expect([pr.ours().slice(0, -5), pr.github.statuses.length, pr.model.requests]).toEqual([before, statuses, []]);
});

test('any other comment makes no request at all, even with the input `pr`', async () => {
  const pr = await scriptedPull();
  for (const [login, body, options] of [
    ['alice', '> /review-swarm review', { inputs: { pr: '7' } }],
    ['helper[bot]', '/review-swarm review', {}],
    ['alice', '/review-swarm review', { issue: { number: 7 } }],
  ]) {
    const result = await pr.comment(login, body, options);
    expect([result.code, result.outputs, result.commands('warning')]).toEqual([0, {}, []]);
  }
  expect(pr.github.requests).toEqual([]);
});

/** The states of the merge group that would merge the pull request. */
async function queue({ repo, github, action }) {
  const base_sha = repo.git('rev-parse', 'main');
  const branch = `gh-readonly-queue/main/pr-7-${base_sha}`;
  const head_sha = repo.branch(branch).commit('Merge 7', BLOCKED);
  const merge_group = { base_sha, head_sha, base_ref: 'refs/heads/main', head_ref: `refs/heads/${branch}` };
  await action({ ...PROBES, event: 'merge_group', payload: { merge_group, repository: github.repoJson() } });
  return github.statesOf(head_sha);
}

test("the author's dismissal holds though its own run never came, and in the merge queue", async () => {
  const pr = await blockedPull();
  pr.github.roles.bob = 'maintain';
  pr.github.addComment(7, 'bob', `/review-swarm dismiss ${pr.id} It is a table`);
  await pr.action(PROBES);
  expect([pr.state(), await queue(pr)]).toEqual(['success', ['pending', 'success']]);
});

test('with `dismiss: others` the author is told no, here and in the merge queue, and a colleague may', async () => {
  const pr = await blockedPull({
    config: `${CONFIG}dismiss: others
`,
  });
  pr.github.roles.bob = 'maintain';
  const refused = await pr.comment('bob', `/review-swarm dismiss ${pr.id} It is a table`, PROBES);
  expect([refused.comment.reacted, refused.outputs]).toEqual([['confused'], {}]);
  expect(pr.replies()).toEqual([expect.stringContaining('You opened this pull request')]);
  const { summary } = await pr.action(PROBES);
  expect(summary).toContain(`their dismissal of ${pr.id} does not count`);
  expect([pr.state(), await queue(pr)]).toEqual(['failure', ['pending', 'failure']]);

  await pr.comment('alice', `/review-swarm dismiss ${pr.id} Agreed`, PROBES);
  expect(pr.state()).toBe('success');
});

test('`review` asks the models again, and a dismissal made meanwhile counts', async () => {
  const pr = await scriptedPull(pay(TWICE.quote));
  pr.says({ findings: [TWICE] });
  await pr.action();
  const [asked, id] = [pr.model.requests.length, pr.idOf(TWICE)];
  pr.says(() => (pr.github.addComment(7, 'alice', `/review-swarm dismiss ${id} Meant`), {}));
  await pr.comment('alice', '/review-swarm review');
  expect([pr.state(), pr.model.requests.length]).toEqual(['success', asked + 4]);
});
