import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sampledTest } from '../support/tiers.js';
import { PROVIDERS, converse, open, serve } from './harness.js';

// The clock is replaced before undici loads, because it keeps one timer for all requests.
beforeAll(() => jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'clearImmediate', 'queueMicrotask'] }));
afterAll(() => jest.useRealTimers());

async function passHalfAnHour() {
  for (let second = 0; second < 1800; second += 10) {
    await nextTurn();
    jest.advanceTimersByTime(10_000);
  }
}

async function answerLate() {
  await passHalfAnHour();
  return { text: 'late' };
}

test('on this clock, an ordinary agent gives up on late headers', async () => {
  const { default: undici } = await import('undici');
  const { url } = await serve(answerLate);
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hello' }] });
  const request = undici.fetch(`${url}/v1/chat/completions`, { method: 'POST', body, dispatcher: new undici.Agent() });
  await expect(request).rejects.toMatchObject({ cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } });
});

sampledTest.each(PROVIDERS)('%s waits half an hour for headers', async (provider) => {
  const server = await serve(answerLate);
  const { answer, usage } = await converse(await open(`${provider}:m`, server.env[provider]));
  expect([answer, usage.requests]).toEqual(['late', 1]);
});

test.each(PROVIDERS)('%s leaves a silent stream to the signal', async (provider) => {
  const controller = new AbortController();
  const server = await serve(() => {
    void passHalfAnHour().then(() => controller.abort('deadline'));
    return { text: 'so far', stop: 'hang' };
  });
  const { error, usage } = await converse(await open(`${provider}:m`, server.env[provider]), {
    signal: controller.signal,
  });
  expect([error, usage.requests]).toEqual(['deadline', 1]);
});
