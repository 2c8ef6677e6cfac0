import { describe, expect, test } from '@jest/globals';
import { connect } from '../../src/github/connect.js';
import { lookUpDiscussion } from '../../src/github/discussions.js';
import { readPull } from '../../src/github/pulls.js';
import { Interrupted } from '../../src/system/errors.js';
import { skipWaits } from '../support/clock.js';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { createRepo } from '../support/repo.js';

skipWaits();

const repo = createRepo();
const head = repo.pull(7, 'Add a cart', { 'cart.ts': 'export const cart = [];\n' });

async function setUp(connection = {}, options = {}) {
  const server = await startGitHub({ repo, ...options });
  const pull = server.addPull(7, { title: 'Add a cart' });
  const defaults = { token: TOKENS.user, env: server.env, signal: new AbortController().signal };
  const github = await connect({ repo: { owner: 'acme', name: 'shop' }, ...defaults, ...connection });
  return { server, pull, github };
}

describe('a pull request', () => {
  test('from a fork is fetched from the base repository, by its pull ref', async () => {
    const { github } = await setUp();
    expect(await readPull(github, 7)).toEqual({
      kind: 'hosted',
      remote: { url: repo.url, token: TOKENS.user },
      pr: 7,
      title: 'Add a cart',
      description: '',
      headSha: head,
      headRef: 'refs/pull/7/head',
      baseRef: 'refs/heads/main',
    });
  });

  test('that is merged keeps the base it had', async () => {
    const { github, pull } = await setUp();
    Object.assign(pull, { state: 'closed', merged: true });
    expect((await readPull(github, 7)).baseSha).toBe(pull.baseSha);
  });

  test('is read without a token', async () => {
    const { github, server } = await setUp({ token: null });
    expect((await readPull(github, 7)).remote).toEqual({ url: repo.url });
    expect(server.requests.map(({ token }) => token)).toEqual([null]);
  });

  test('that is missing names the repository and the other forms', async () => {
    const { github } = await setUp();
    await expect(readPull(github, 8)).rejects.toThrow(/#8 in acme\/shop[^]*--repo OWNER\/NAME[^]*--base REF/);
  });
});

describe('a failing request', () => {
  const passing = ['reset', 'cut-body', '5xx', 'secondary-limit', 'short-limit'] as const;
  test.each(passing)('is repeated after %s', async (fault) => {
    const { github, server } = await setUp();
    server.fault('GET /pulls', fault);
    expect((await readPull(github, 7)).headSha).toBe(head);
    expect(server.requests).toHaveLength(2);
  });

  test('that never answers is given up', async () => {
    const { github, server } = await setUp({ timeoutMs: 50 });
    server.fault('GET /pulls', 'hang', Infinity);
    await expect(readPull(github, 7)).rejects.toThrow(/no answer from http:.*timed out.*GITHUB_API_URL/);
  });

  test('is not repeated for ever', async () => {
    const { github, server } = await setUp();
    server.fault('GET /pulls', '5xx', Infinity);
    await expect(readPull(github, 7)).rejects.toThrow('GitHub answered 502');
    expect(server.requests).toHaveLength(4);
  });

  test('ends with a cancel', async () => {
    const cancel = new AbortController();
    const { github, server } = await setUp({ signal: cancel.signal });
    server.fault('GET /pulls', 'hang');
    server.before('GET /pulls', () => cancel.abort(new Interrupted()));
    await expect(readPull(github, 7)).rejects.toThrow(Interrupted);
  });

  test('says to set a token when there is none', async () => {
    const { github, server } = await setUp({ token: null }, { isPrivate: true });
    await expect(readPull(github, 7)).rejects.toThrow('private, set GITHUB_TOKEN');
    server.fault('GET /pulls', 'hour-limit');
    await expect(readPull(github, 7)).rejects.toThrow(/rate limit.*set GITHUB_TOKEN.*5\d minutes/);
  });

  test('names the permission that is missing', async () => {
    const tokens = { bare: { login: 'github-actions[bot]', permissions: {} } };
    const { github } = await setUp({ token: 'bare' }, { isPrivate: true, tokens });
    await expect(readPull(github, 7)).rejects.toThrow('permission `pull-requests: read`');
  });

  test('blames a bad token without printing it', async () => {
    const { github } = await setUp({ token: 'expired' });
    await expect(readPull(github, 7)).rejects.toThrow('The token is wrong or has expired');
    await expect(setUp({ token: 'first\nsecond' })).rejects.toThrow(/^The GitHub token holds a space/);
  });
});

describe('a discussion', () => {
  test('has every page of comments, reviews and review comments, oldest first', async () => {
    const { github, server, pull } = await setUp();
    pull.state = 'closed';
    const said = Array.from({ length: 330 }, (_, i) => `remark ${i}`);
    said.forEach((body, i) => server[['addReview', 'addComment', 'addReviewComment'][i % 3]](7, 'carol', body));
    server.addReview(7, 'carol', '');
    server.addReview(7, 'alice', 'not submitted').submitted_at = undefined;

    const discussion = await lookUpDiscussion(github)(7);
    expect(discussion).toMatchObject({ kind: 'pull request', state: 'closed', author: 'bob', headSha: head });
    expect(discussion.comments).toEqual(said.map((body) => ({ author: 'carol', body })));
  });

  test('can be an issue, a merged pull request, or nothing', async () => {
    const { github, server, pull } = await setUp();
    server.addIssue(3, { body: 'It stalls' });
    Object.assign(pull, { state: 'closed', merged: true });
    const lookUp = lookUpDiscussion(github);
    expect(await lookUp(3)).toMatchObject({ kind: 'issue', state: 'open', body: 'It stalls', headSha: null });
    expect((await lookUp(7)).state).toBe('merged');
    expect(await lookUp(99)).toBeNull();
  });

  test('is read once, unless reading failed', async () => {
    const { github, server } = await setUp();
    const lookUp = lookUpDiscussion(github);
    server.fault('GET /issues/7', 'hour-limit');
    await expect(lookUp(7)).rejects.toThrow('rate limit');
    await Promise.all([lookUp(7), lookUp(7)]);
    expect(server.requests.filter(({ path }) => path.endsWith('/pulls/7'))).toHaveLength(1);
  });
});
