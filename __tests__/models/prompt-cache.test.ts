import { expect, test } from '@jest/globals';
import { CONCURRENT_REQUESTS } from '../../src/models/protocols/request-queue.js';
import { converse, gate, open, prompt, readTool, serve } from './harness.js';

const OTHER_PREFIXES = [
  { prompt: { ...prompt, shared: 'Another dossier.' } },
  { prompt: { ...prompt, system: 'Be brief.' } },
  { tools: [{ ...readTool, description: 'Reads.' }] },
];

/** The first request has its headers, and waits for `begin` to be answered with `first`. More than fill the queue follow. */
async function startFirst(first) {
  const [arrived, begin, controller] = [gate(), gate(), new AbortController()];
  const server = await serve(async ({ text }) => {
    if (!text.endsWith('first')) return { text: 'ok' };
    arrived.release();
    if (first.status) await begin.opened;
    return { ...first, beforeEvents: () => begin.opened };
  });
  const model = await open('anthropic:m', server.env.anthropic);
  const leader = converse(model, { prompt: { ...prompt, task: 'first' }, signal: controller.signal });
  const held = Array.from({ length: CONCURRENT_REQUESTS + 1 }, () =>
    converse(model, { prompt: { ...prompt, task: 'held' } }),
  );
  await arrived.opened;
  const sent = () => server.requests.filter(({ text }) => text.endsWith('held')).length;
  const answers = async () => new Set((await Promise.all(held)).map(({ answer }) => answer));
  return { model, leader, sent, answers, begin: begin.release, cancel: () => controller.abort('cancelled') };
}

test('on Anthropic, only the same prefix waits, with no slot, and only for the first event', async () => {
  const { model, leader, sent, answers, begin, cancel } = await startFirst({ text: 'so far', stop: 'hang' });
  for (const other of OTHER_PREFIXES) expect(await converse(model, other)).toMatchObject({ answer: 'ok' });
  expect(sent()).toBe(0);
  begin();
  expect(await answers()).toEqual(new Set(['ok']));
  cancel();
  expect((await leader).error).toBe('cancelled');
});

test.each([
  ['fails', { status: 400 }],
  ['waits to retry', { status: 503, headers: { 'retry-after': '1800' } }],
])('the others go ahead when the first %s', async (_, first) => {
  const { answers, begin, cancel } = await startFirst(first);
  begin();
  expect(await answers()).toEqual(new Set(['ok']));
  cancel();
});

test('a held request leaves on its own signal, and the others go ahead when the first is cancelled', async () => {
  const { model, answers, cancel } = await startFirst({ text: 'late' });
  const controller = new AbortController();
  const leaving = converse(model, { signal: controller.signal });
  controller.abort('deadline');
  expect(await leaving).toMatchObject({ error: 'deadline', usage: { requests: 0 } });
  cancel();
  expect(await answers()).toEqual(new Set(['ok']));
});

test("OpenAI's cache key is that of the whole prefix, and not of the task", async () => {
  const server = await serve([{ text: 'ok' }]);
  const model = await open('openai:m', server.env.openai);
  for (const options of [{}, { prompt: { ...prompt, task: 'Other.' } }, ...OTHER_PREFIXES])
    await converse(model, options);
  const keys = server.requests.map(({ raw }) => raw.prompt_cache_key);
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 4]);
});
