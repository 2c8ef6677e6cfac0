import { describe, expect, test } from '@jest/globals';
import { BLOCKED, CLEAN, openPull } from '../action/workflow-run.js';
import { TOKENS } from '../support/github-server.js';
import { lens } from '../support/in-process.js';
import { tempDir } from '../support/temp-dir.js';

const PR = ['--pr', '7'];
const LOCAL = 'review-swarm/local';

/** Pull request 7, and the CLI in a clone whose origin is that repository on the loopback GitHub, or in no clone. */
async function setUp(files = CLEAN) {
  const opened = await openPull(files);
  const { repo, github } = opened;
  const clone = repo.clone();
  clone.git('remote', 'set-url', 'origin', `${github.url}/acme/shop.git`);
  const from =
    (place) =>
    (args, env = {}) =>
      lens(place, args, { ...github.env, GITHUB_TOKEN: TOKENS.user, ...env });
  return { ...opened, clone, inClone: from(clone), outside: from({ dir: tempDir() }) };
}

describe('lens --pr', () => {
  test('by number asks the repository of origin, posts nothing and leaves the clone alone', async () => {
    const { github, head, clone, inClone } = await setUp(BLOCKED);
    const state = () => [clone.git('for-each-ref'), clone.git('status', '--short'), clone.git('config', '--list')];
    const before = state();
    const { code, report } = await inClone(PR);
    expect(report.change).toMatchObject({ pr: 7, head, title: 'Add a cart', files: [{ path: 'cart.ts' }] });
    expect(code).toBe(1);
    expect(github.requests).toMatchObject(
      ['pulls/7', 'issues/7/comments', 'pulls/7/comments'].map((path) => ({
        method: 'GET',
        path: `/repos/acme/shop/${path}`,
        token: TOKENS.user,
      })),
    );
    expect(state()).toEqual(before);
  });

  test.each(['inClone', 'outside'])('by URL works %s', async (place) => {
    const { github, head, [place]: review } = (await setUp()) as any;
    const { code, report } = await review(['--pr', `${github.url}/acme/shop/pull/7/files`]);
    expect(report.change).toMatchObject({ pr: 7, head, files: [{ path: 'cart.ts' }] });
    expect(code).toBe(0);
    expect(github.writes).toEqual([]);
  });

  test("with --repo works outside a clone, under the base's config", async () => {
    const { head, outside } = await setUp(BLOCKED);
    const { code, report } = await outside([...PR, '--repo', 'acme/shop']);
    expect(report).toMatchObject({ verdict: 'failed', change: { pr: 7, head } });
    expect(code).toBe(1);
  });

  test('that is merged is reviewed against the base it had', async () => {
    const { repo, pull, head, inClone } = await setUp();
    const base = repo.git('rev-parse', 'main');
    repo.git('merge', '--no-ff', '--message', 'Merge the cart', head);
    repo.commit('Move on', { 'later.txt': 'later\n' });
    Object.assign(pull, { merged: true, state: 'closed' });
    expect((await inClone(PR)).report.change).toMatchObject({ base, head, files: [{ path: 'cart.ts' }] });
  });

  test('that is missing names the repository and the other forms', async () => {
    const { inClone } = await setUp();
    const { code, stdout, stderr } = await inClone(['--pr', '8']);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(/no pull request #8 in acme\/shop[^]*--repo OWNER\/NAME[^]*--base REF/);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('by number outside a clone asks for --repo', async () => {
    const { github, outside } = await setUp();
    expect(await outside(PR)).toMatchObject({ code: 2, stderr: expect.stringContaining('--repo') });
    expect(github.requests).toEqual([]);
  });
});

describe('lens --post', () => {
  test("writes four comments and the local status, never the gate's, and edits them next time", async () => {
    const { github, head, push, bodies, inClone } = await setUp(BLOCKED);
    const { code, report } = await inClone([...PR, '--post']);
    expect(code).toBe(1);
    expect(bodies()).toEqual(Array(4).fill(expect.stringContaining('Local run')));
    expect(bodies()[3]).toContain(report.line);
    expect(github.statesOf(head, LOCAL)).toEqual(['pending', 'failure']);

    const mended = push(CLEAN);
    expect((await inClone([...PR, '--post'])).code).toBe(0);
    expect(bodies()).toEqual(Array(4).fill(expect.stringContaining('PASSED')));
    expect(github.statesOf(mended, LOCAL)).toEqual(['pending', 'success']);
    expect(github.statuses.filter(({ context }) => context !== LOCAL)).toEqual([]);
  });

  test('with some lenses writes only their comments', async () => {
    const { github, bodies, inClone } = await setUp(BLOCKED);
    expect((await inClone([...PR, '--post', '--lens', 'history'])).code).toBe(0);
    expect(bodies()).toEqual([expect.stringMatching(/^<!-- swarm-lens: history -->/)]);
    expect(github.statuses).toEqual([]);
  });

  test('that GitHub refuses still prints the report, and is no pass', async () => {
    const { github, head, inClone } = await setUp();
    github.fault('POST /comments', 'locked', Infinity);
    const { code, report, stderr } = await inClone([...PR, '--post']);
    expect(report.lenses).toHaveLength(3);
    expect(stderr).toContain('not posted');
    expect(code).toBe(2);
    expect(github.statesOf(head, LOCAL)).toEqual(['pending', 'error']);
  });

  test('needs a pull request', async () => {
    const { github, inClone } = await setUp();
    expect(await inClone(['--post'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--pr') });
    expect(github.requests).toEqual([]);
  });
});
