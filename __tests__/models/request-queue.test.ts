import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { openModels } from '../../src/models/assign-models.js';
import { parseModelSpec } from '../../src/models/model-spec.js';
import { diagnose } from '../../src/models/protocols/diagnose.js';
import { CONCURRENT_REQUESTS, RequestQueue, withJitter } from '../../src/models/protocols/request-queue.js';
import { waitAfter } from '../../src/models/protocols/send-request.js';
import { PROVIDERS, converse, gate, prompt, serve } from './harness.js';

function openAll(server) {
  const open = openModels({ env: { ...server.env.anthropic, ...server.env.openai }, cwd: '.' });
  return Promise.all(PROVIDERS.map((provider) => open(parseModelSpec(`${provider}:m`))));
}

test('one limiter covers every provider', async () => {
  const full = gate();
  let [active, most] = [0, 0];
  const server = await serve(async () => {
    most = Math.max(most, ++active);
    if (active === CONCURRENT_REQUESTS) setTimeout(() => full.release(), 100);
    await full.opened;
    active--;
    return { text: 'ok' };
  });
  const models = await openAll(server);
  const runs = await Promise.all([...models, ...models, ...models, ...models].map((model) => converse(model)));
  expect(runs.map(({ answer }) => answer)).toEqual(Array(12).fill('ok'));
  expect(most).toBe(CONCURRENT_REQUESTS);
});

/** Starts conversations that are told to wait half an hour, and resolves once all of them are waiting. */
async function startWaiting(model, count, signal) {
  const waiting = Array.from({ length: count }, gate);
  const runs = waiting.map(({ release }) =>
    converse(model, { signal, onNotice: release, prompt: { ...prompt, task: 'wait' } }),
  );
  await Promise.all(waiting.map(({ opened }) => opened));
  return runs;
}

const waitOrAnswer =
  (status) =>
  ({ text }) =>
    text.endsWith('wait') ? { status, headers: { 'retry-after': '1800' } } : { text: 'ok' };

test('a request that waits to retry holds no slot', async () => {
  const controller = new AbortController();
  const [first, second] = await openAll(await serve(waitOrAnswer(503)));
  const runs = await startWaiting(first, CONCURRENT_REQUESTS + 1, controller.signal);
  expect(await converse(second)).toMatchObject({ answer: 'ok' });
  controller.abort();
  await Promise.all(runs);
});

test('a rate limit holds back the other conversations too', async () => {
  const controller = new AbortController();
  const server = await serve(waitOrAnswer(429));
  const [first, second] = await openAll(server);
  const runs = await startWaiting(first, 1, controller.signal);
  const held = await converse(second, { signal: AbortSignal.timeout(200) });
  expect([held.error.name, held.usage.requests, server.requests.length]).toEqual(['TimeoutError', 0, 1]);
  controller.abort();
  await Promise.all(runs);
});

test('a queued request leaves at once on its signal, and is never sent', async () => {
  const queue = new RequestQueue();
  const busy = gate();
  const others = Array.from({ length: CONCURRENT_REQUESTS }, () =>
    queue.run(new AbortController().signal, () => busy.opened),
  );
  const controller = new AbortController();
  const request = jest.fn(async () => 'sent');
  const queued = queue.run(controller.signal, request);
  controller.abort('cancelled');
  await expect(queued).rejects.toBe('cancelled');
  busy.release();
  await Promise.all([...others, queue.run(new AbortController().signal, async () => 'last')]);
  expect(request).not.toHaveBeenCalled();
});

describe('the wait', () => {
  afterEach(() => jest.restoreAllMocks());

  test.each([
    [{ 'retry-after': '7' }, 7000],
    [{ 'retry-after': '0' }, 0],
    [{ 'retry-after': '7', 'retry-after-ms': '250' }, 250],
    [{ 'retry-after': 'Thu, 01 Jan 1970 00:01:00 GMT' }, 60_000],
    [{ 'retry-after': 'soon' }, undefined],
    [{}, undefined],
  ])('for %j is %s', (headers, waitMs) => {
    jest.spyOn(Date, 'now').mockReturnValue(0);
    const endpoint: any = { name: 'm', url: new URL('http://127.0.0.1') };
    expect(diagnose({ status: 429, headers: new Headers(headers) }, endpoint)).toMatchObject({
      kind: 'rate-limit',
      waitMs,
    });
  });

  test.each([
    [1, undefined, 1000],
    [3, undefined, 4000],
    [5000, undefined, 30_000],
    [3, 90_000, 90_000],
    [11, 0, 1024],
  ])('after %s faults, with %s named, is %s', (faults, named, waitMs) => {
    expect(waitAfter(faults, named, 1000)).toBe(waitMs);
  });

  test('varies, and is never shorter than asked', () => {
    jest.spyOn(Math, 'random').mockReturnValueOnce(0).mockReturnValueOnce(0.5);
    expect([withJitter(1000), withJitter(1000)]).toEqual([1000, 1125]);
  });
});
