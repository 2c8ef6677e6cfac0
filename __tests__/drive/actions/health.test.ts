import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { readHealthCheck } from '../../../src/drive/actions/container/health-check.js';
import { waitForHealth } from '../../../src/drive/actions/container/wait-for-health.js';

let now;
beforeEach(() => {
  now = 0;
  jest.spyOn(Date, 'now').mockImplementation(() => now);
});
afterEach(() => void jest.restoreAllMocks());

/** A container whose probe passes from `readyAt`. Time passes only when its state is asked for, 1 ms each time. */
async function watch(timings, readyAt = Infinity) {
  const probedAt = [];
  const call = async ([verb], _signal, log) => {
    if (verb === 'inspect') now++;
    if (verb !== 'exec') return { code: 0, stdout: '[{ "State": { "Running": true } }]', stderr: '' };
    probedAt.push(now);
    log(`refused at ${now}`);
    return { code: now >= readyAt ? 0 : 7, stdout: '', stderr: '' };
  };
  const check = readHealthCheck({ Test: ['CMD', 'probe'], ...timings });
  const waiting = { engine: { call }, name: 'a', check, log: () => undefined, signal: new AbortController().signal };
  const failure = await waitForHealth(waiting as any).catch(({ message }) => message);
  return { probedAt, failure };
}

test("the image's retries are spent at its interval, and the failure has the probe's output", async () => {
  const { probedAt, failure } = await watch({ Interval: 9e6, Retries: 2 });
  expect(probedAt).toEqual([0, 10, 20]);
  expect(failure).toMatch(/failed 2 times.*exited with code 7:\nrefused at 20$/);
});

test('failures within the start period do not count', async () => {
  const timings = { Interval: 9e6, StartPeriod: 14e6, StartInterval: 4e6, Retries: 1 };
  expect(await watch(timings, 15)).toEqual({ probedAt: [0, 5, 10, 15], failure: undefined });
});

test("a check has the engines' defaults and the image's shell, and NONE is no check", () => {
  expect(readHealthCheck({ Test: ['CMD-SHELL', 'a || b'], Interval: 0 }, ['bash', '-c'])).toEqual({
    argv: ['bash', '-c', 'a || b'],
    intervalMs: 30_000,
    timeoutMs: 30_000,
    startPeriodMs: 0,
    startIntervalMs: 5000,
    retries: 3,
  });
  expect([readHealthCheck({ Test: ['NONE'] }), readHealthCheck(null)]).toEqual([null, null]);
});
