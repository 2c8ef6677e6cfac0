import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable, pipeline } from 'node:stream';
import { expect, test } from '@jest/globals';
import { MAX_REPLY_BYTES, MAX_TOOL_CALLS } from '../../src/models/protocols/reply-limits.js';
import { MAX_CITATIONS } from '../../src/review/grounding/ground-finding.js';
import { MAX_FINDINGS, parseAnswer } from '../../src/review/lens/parse-answer.js';
import { runReview } from '../../src/review/run-review.js';
import { createRepo } from '../support/repo.js';
import { answer, blocker, calls, planOf, reviewWith } from '../support/review.js';

const QUOTE = { path: 'a.ts', quote: 'run(input)' };
const notes = (count) => Array.from({ length: count }, (_, i) => ({ ...QUOTE, severity: 'note', title: `Note ${i}` }));

function changed() {
  const repo = createRepo();
  repo.commit('Add', { 'a.ts': 'run(input);\n' });
  return repo;
}

test.each(
  [
    ['anthropic', 'text/event-stream', 'a', '4 MiB'],
    ['openai', 'text/event-stream', `: ${'a'.repeat(1000)}\n\n`, '32 MiB'],
    ['compatible:m', 'application/json', '[', '4 MiB'],
  ].map(([model, ...rest]) => [model, rest] as any),
)('a reply that never ends, from %s', async (model, [type, unit, amount]) => {
  const chunk = Buffer.from(unit.repeat(2 ** 18 / unit.length));
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    const endless = new Readable({ read: () => endless.push(chunk) });
    pipeline(endless, response.writeHead(200, { 'content-type': type }), () => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  const env = { ANTHROPIC_API_KEY: 'key', ANTHROPIC_BASE_URL: url, OPENAI_API_KEY: 'key', OPENAI_BASE_URL: url };
  const report = await planOf(changed(), { env, models: [model], lenses: ['structure'] })
    .then(runReview)
    .finally(() => server.close().closeAllConnections());
  expect({ verdict: report.verdict, requests }).toEqual({ verdict: 'error', requests: 1 });
  expect(report.lenses[0].error).toContain(`sent more than ${amount} in one reply`);
});

test('the text of a reply', async () => {
  const padded = (size) => [{ text: answer().text.padEnd(size), usage: { input: 5000, output: 10 } }];
  expect((await reviewWith(changed(), padded(MAX_REPLY_BYTES - 2 ** 17))).lens.verdict).toBe('pass');
  expect((await reviewWith(changed(), padded(MAX_REPLY_BYTES + 1))).lens.error).toContain('more than 4 MiB');
});

test('tool calls in one reply', async () => {
  const asking = (count) => [calls(...Array.from({ length: count }, () => ['list', {}])), answer()];
  expect((await reviewWith(changed(), asking(MAX_TOOL_CALLS))).lens.verdict).toBe('pass');
  expect((await reviewWith(changed(), asking(MAX_TOOL_CALLS + 1))).lens.error).toContain('more than 100 tool calls');
});

test('too many findings never pass, and a blocker at their end still counts', async () => {
  expect(parseAnswer(answer(...notes(MAX_FINDINGS)).text)).toMatchObject({ problem: null, findings: { length: 200 } });
  expect((await reviewWith(changed(), [answer(...notes(MAX_FINDINGS + 1))])).lens.error).toContain('200 findings');
  const { lens } = await reviewWith(changed(), [answer(...notes(5000), blocker(QUOTE))]);
  expect(lens).toMatchObject({ verdict: 'fail', findings: [{ severity: 'blocker' }] });
});

test('a finding with thousands of citations keeps the first', async () => {
  const evidence = Array.from({ length: 5000 }, () => ({ ref: 'head', ...QUOTE }));
  const { lens } = await reviewWith(changed(), [answer(blocker({ ...QUOTE, evidence }))]);
  expect(lens.findings[0].evidence).toHaveLength(MAX_CITATIONS);
});

test('deep nesting is no answer, and hides none', () => {
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  expect(parseAnswer(`{"findings":${deep}}`).problem).toContain('not valid');
  const { findings } = parseAnswer(
    `{"findings":[{"severity":"blocker","title":"A","line":${deep},"commits":${deep}}]}`,
  );
  expect(findings).toMatchObject([{ severity: 'blocker', line: null, commits: [] }]);
});
