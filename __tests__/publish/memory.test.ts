import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { parseHeader } from '../../src/publish/comments/comment-format.js';
import { catchUp } from '../../src/publish/memory/catch-up.js';
import { readMemory } from '../../src/publish/memory/read-memory.js';
import { Publisher } from '../../src/publish/publisher.js';
import { pullOnGitHub } from '../github/pull-on-github.js';
import { BASE, aFinding, aLens, aReport } from '../support/sample-report.js';
import { sampledTest, slowTest } from '../support/tiers.js';

const LENSES = ['maintainability', 'history', 'structure'];
const ONE = aFinding({ id: '11111111' });
const TWO = aFinding({ id: '22222222' });

async function setUp() {
  const pull = await pullOnGitHub();
  /** Starts a run whose lenses find `found`, which is by lens. */
  const start = async (found = {}, { only, ...options }: any = {}) => {
    const to = await pull.destination(options);
    const publisher = new Publisher(to);
    await publisher.announce({ complete: !only, lenses: only ?? [] });
    publisher.memory = await readMemory(to);
    const head = to.target.headSha;
    const lenses = (only ?? LENSES).map((name) => aLens({ name, findings: found[name] ?? [] }));
    for (const { name, findings } of lenses) {
      const remembered = findings.map((finding) => ({ finding, seenAt: { base: BASE, head } }));
      publisher.memory.keep(name, { head, reviewed: null, findings: remembered, probed: [], before: null });
    }
    const report = aReport({ lenses, change: { head }, complete: !only });
    const end = async () => publisher.publish(catchUp(report, publisher.memory, await readMemory(to), []));
    return { publisher, end };
  };
  const review = async (found?, options?) => (await start(found, options)).end();
  const remembered = async (lens = 'history') =>
    (await readMemory(await pull.destination())).earlier.get(lens)?.findings.map(({ finding }) => finding.id);
  return { ...pull, start, review, remembered };
}

sampledTest.each([
  ['first', false],
  ['last', false],
  ['first', true],
  ['last', true],
])('the blocker of an overtaken run that ends %s fails the commit (fold: %s)', async (when, fold) => {
  const { server, head, start, remembered } = await setUp();
  const runs = [await start({ history: [ONE] }, { fold }), await start({}, { fold })];
  for (const run of when === 'first' ? runs : runs.toReversed()) await run.end();
  expect([server.statesOf(head).at(-1), await remembered()]).toEqual(['failure', [ONE.id]]);
  expect(server.comments).toHaveLength(fold ? 1 : 4);
});

slowTest('a slow run for an old head adds its new blocker, and does not bring back a fixed one', async () => {
  const { server, push, start, review, remembered } = await setUp();
  await review({ history: [ONE] });
  const slow = await start({ history: [ONE, TWO] });
  push('two');
  await review();
  const shown = () => server.comments.map(({ body }) => body.split('\n').slice(2));
  const newer = shown();
  await slow.end();
  expect([await remembered(), shown()]).toEqual([[TWO.id], newer]);
});

test.each([false, true])('a cancel keeps the blockers of a lens that had finished (fold: %s)', async (fold) => {
  const { start, review, remembered } = await setUp();
  await review({ history: [ONE] }, { fold });
  await (await start({ history: [TWO] }, { fold })).publisher.abandon('Cancelled');
  expect(await remembered()).toEqual([ONE.id, TWO.id]);
});

test("an extra job's lens keeps its memory when the gate clears its comment away", async () => {
  const { server, push, review, remembered } = await setUp();
  await review({ security: [ONE] }, { only: ['security'] });
  push('two');
  await review();
  expect([server.comments.length, await remembered('security')]).toEqual([4, [ONE.id]]);
  await review({}, { only: ['security'] });
  expect(await remembered('security')).toEqual([]);
});

test('a switch to one comment that stops half-way leaves the newer memory in force', async () => {
  const { server, review, remembered } = await setUp();
  await review({ history: [ONE] });
  server.fault('DELETE /comments', 'locked');
  await expect(review({ history: [TWO] }, { fold: true })).rejects.toThrow('locked');
  expect(await remembered()).toEqual([TWO.id]);
});

test("another account's copy of our comment is not believed", async () => {
  const { server, review, remembered } = await setUp();
  await review();
  const forged = server.comments[1].body.replace('"serial":1', '"serial":99');
  await review({ history: [ONE] });
  server.addComment(7, 'mallory', forged);
  expect(await remembered()).toEqual([ONE.id]);
});

sampledTest.each([
  ['"data":"', '"data":"x'],
  ['"version":1', '"version":2'],
  ['{', ''],
])('a state in which %s became %j is an error on every run, until its comment is deleted', async (from, to) => {
  const { server, start, review, remembered } = await setUp();
  await review({ history: [ONE] });
  server.editComment(server.comments[1], server.comments[1].body.replace(from, to));
  for (let i = 0; i < 2; i++) await expect(start()).rejects.toThrow(/history lens's comment.*Delete that comment/);
  server.comments.splice(1, 1);
  expect(await remembered()).toBeUndefined();
});

slowTest.each([
  [false, 24_000],
  [true, 36_000],
])('a large memory fits, with every blocker (fold: %s)', async (fold, room) => {
  const { server, review, remembered } = await setUp();
  const noise = (bytes) => randomBytes(bytes).toString('hex');
  const many = () => Array.from({ length: 20 }, () => aFinding({ id: noise(4), body: noise(2000) }));
  await review(Object.fromEntries(LENSES.map((name) => [name, many()])), { fold });
  for (const name of LENSES) expect(await remembered(name)).toHaveLength(20);
  for (const { body } of server.comments) {
    expect(parseHeader(body).state.memory.reduce((sum, { data }) => sum + data.length, 0)).toBeLessThanOrEqual(room);
  }
});

test('inline comments that fail cost a warning, not the verdict', async () => {
  const { server, head, review, warnings } = await setUp();
  server.fault('GET /pulls/7/files', 'hour-limit');
  await review({ history: [ONE] });
  expect([server.statesOf(head).at(-1), warnings]).toEqual(['failure', [expect.stringContaining('inline comment')]]);
});
