import { expect, test } from '@jest/globals';
import { retryDelay } from '../../src/github/retry.js';

const NOW = 1_000_000;
const spent = (seconds) => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(NOW / 1000 + seconds) });

test.each([
  ['a broken connection', null, 'other side closed', {}, 500],
  ['an outage', 503, 'Unavailable', {}, 500],
  ['a named wait', 429, 'Slow down', { 'retry-after': '7' }, 7000],
  ['a secondary limit with no time', 403, 'You have exceeded a secondary rate limit', {}, 60_000],
  ['content made too quickly', 422, 'Validation Failed: was submitted too quickly', {}, 60_000],
  ['a limit that ends soon', 403, 'API rate limit exceeded', spent(20), 21_000],
  ['a limit that ends in an hour', 403, 'API rate limit exceeded', spent(3600), null],
  ['a missing permission', 403, 'Resource not accessible by integration', {}, null],
  ['a missing thing', 404, 'Not Found', {}, null],
])('%s', (_, status, message, headers, delay) => {
  expect(retryDelay({ status, message, headers }, 1, NOW)).toBe(delay);
});

test('the wait doubles, and the attempts end', () => {
  const outage = { status: 502, message: '', headers: {} };
  expect([1, 2, 3, 4].map((attempt) => retryDelay(outage, attempt, NOW))).toEqual([500, 1000, 2000, null]);
});
