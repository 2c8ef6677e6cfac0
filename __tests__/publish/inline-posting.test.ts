import { describe, expect, test } from '@jest/globals';
import { skipWaits } from '../support/clock.js';
import { TOKENS } from '../support/github-server.js';
import { linesOf } from '../support/repo.js';
import { sampledTest, slowTest } from '../support/tiers.js';
import { BOT, CHANGED, at, history, openPull, security } from './open-pull.js';

skipWaits();

describe('placing', () => {
  test('ten findings, one outside every hunk, make one review with nine comments', async () => {
    const { server, head, post, comments, warnings } = await openPull();
    const lines = [7, 8, 9, 10, 11, 12, 13, 37, 43];
    await post([history([at(25), ...lines.map((line) => at(line, { severity: line > 9 ? 'concern' : 'blocker' }))])]);
    expect(server.reviews).toMatchObject([{ event: 'COMMENT', commit_id: head }]);
    expect(comments.map(({ line }) => line)).toEqual(lines);
    expect(server.writes).toHaveLength(1);
    expect(warnings).toEqual([]);
  });

  test('notes, and findings with no line or no patch, make no review', async () => {
    const { server, pull, post } = await openPull({ ...CHANGED, 'big.ts': linesOf(5) });
    pull.tooLarge = ['big.ts'];
    const elsewhere = [at(1, { path: 'big.ts' }), at(2, { path: 'old.ts' }), at(null), at(null, { path: null })];
    await post([history([at(10, { severity: 'note' }), ...elsewhere])]);
    expect(server.writes).toEqual([]);
  });

  test('a range is narrowed to one hunk and then loses its suggestion; removed lines are on the left', async () => {
    const { post, comments } = await openPull({ ...CHANGED, 'old.ts': null });
    const suggestion = 'fixed();';
    await post([
      history([
        at(9, { endLine: 11, suggestion }),
        at(12, { endLine: 42, suggestion }),
        at(39, { endLine: 41, side: 'base' }),
        at(2, { endLine: 4, side: 'base', path: 'old.ts', suggestion }),
      ]),
    ]);
    expect(comments.map((each) => [each.side, each.start_line, each.line, each.body.includes(suggestion)])).toEqual([
      ['RIGHT', 9, 11, true],
      ['RIGHT', 37, 42, false],
      ['LEFT', undefined, 40, false],
      ['LEFT', 2, 4, false],
    ]);
    expect(comments[0].body).toContain('\n```suggestion\nfixed();\n```\n');
  });

  test('a comment that GitHub refuses costs the others nothing', async () => {
    const { pull, post, comments, warnings } = await openPull({ ...CHANGED, 'odd.ts': 'one\n' });
    pull.refusesPaths = ['odd.ts'];
    await post([history([at(7), at(1, { path: 'odd.ts' }), at(8), at(9), at(10)])]);
    expect(comments.map(({ line }) => line).sort((a, b) => a - b)).toEqual([7, 8, 9, 10]);
    expect(warnings).toEqual([expect.stringMatching(/^1 inline comment could not .*Path could not be resolved/)]);
  });

  test("a person's draft review is reported after one try", async () => {
    const { server, post, warnings } = await openPull();
    server.addReview(7, 'alice', 'Draft').state = 'PENDING';
    await post([history([at(7), at(8)])], { token: TOKENS.user, local: true });
    expect(server.writes).toHaveLength(1);
    expect(warnings.join()).toContain('one pending review');
  });

  test('a run for an old head, or with a read-only token, posts nothing', async () => {
    const { head, push, post, comments } = await openPull();
    push();
    await post([history([at(10)])], { headSha: head });
    await expect(post([history([at(10)])], { token: TOKENS.readOnly })).rejects.toMatchObject({ denied: true });
    expect(comments).toEqual([]);
  });
});

describe('never twice', () => {
  test('two pushes with the flagged code unchanged, though moved and reworded', async () => {
    const { server, push, post } = await openPull();
    await post([history([at(10, { suggestion: 'a();' })])]);
    push({ 'cart.ts': `// Moved.\n${CHANGED['cart.ts']}` });
    await post([history([at(11, { id: 'id10', title: 'Other words', suggestion: 'a();' })])]);
    expect(server.writes).toHaveLength(1);
  });

  sampledTest.each(['lost-reply', '5xx-after-work', 'secondary-limit', 'reset'] as const)('after %s', async (fault) => {
    const { server, post, comments } = await openPull();
    server.fault('POST /reviews', fault);
    await post([history([at(10), at(40)])]);
    expect([server.reviews.length, comments.length]).toEqual([1, 2]);
  });

  slowTest('every page of files, comments and threads is read', async () => {
    const files = Object.fromEntries(Array.from({ length: 101 }, (_, i) => [`a${i}.ts`, `${i}\n`]));
    const { server, post, comments } = await openPull({ ...files, ...CHANGED });
    for (let i = 0; i < 101; i++) server.addReviewComment(7, 'bob', 'Hm.');
    await post([history([at(10)])]);
    await post([history([at(10)])]);
    await post([history([])]);
    expect(comments.slice(101)).toMatchObject([{ path: 'cart.ts', resolvedBy: BOT }]);
  });

  test("someone else's comment with our marker, or a laptop's, is neither believed nor edited", async () => {
    const { server, post, comments } = await openPull();
    await post([history([at(10)])], { local: true });
    await post([history([at(10)])], { token: TOKENS.user });
    const others = structuredClone(comments);
    await post([history([at(10)])]);
    await post([history([])]);
    expect(server.reviews).toHaveLength(3);
    expect(comments).toEqual([...others, expect.objectContaining({ resolvedBy: BOT })]);
  });
});

describe('one problem, two lenses', () => {
  const first = history([at(10, { severity: 'concern' })]);
  const second = security([at(10, { id: 'sec', endLine: 11, title: 'Guessable' })]);
  const BOTH = /Blocker[^]*Guessable · security lens[^]*Concern[^]*history lens/;

  sampledTest.each([
    ['in one run', (post) => post([first, second])],
    ['in one job after another', (post) => post([first]).then(() => post([second]))],
    [
      'in jobs that post at the same moment',
      (post, server) => {
        server.before('POST /reviews', () => post([first]));
        return post([second]);
      },
    ],
  ])('is one comment %s', async (_, run) => {
    const { server, post, comments } = await openPull();
    await run(post, server);
    expect(comments.map(({ body }) => body)).toEqual([expect.stringMatching(BOTH)]);
    const writes = server.writes.length;
    await post([first]);
    await post([second]);
    expect(server.writes).toHaveLength(writes);
  });

  test('is resolved only when both have let go', async () => {
    const { post, comments } = await openPull();
    await post([first, second]);
    await post([security([])]);
    expect(comments[0].resolvedBy).toBeNull();
    await post([history([])]);
    expect(comments[0].resolvedBy).toBe(BOT);
  });

  test('two findings of one lens, a line inside a long range, and a resolved thread each stand alone', async () => {
    const { post, comments } = await openPull();
    await post([history([at(10), at(10, { id: 'other' }), at(37, { endLine: 43 })]), security([at(40)])]);
    expect(comments).toHaveLength(4);
    for (const comment of comments) comment.resolvedBy = 'alice';
    await post([history([at(10, { id: 'third' })], { name: 'structure' })]);
    expect(comments).toHaveLength(5);
  });
});
