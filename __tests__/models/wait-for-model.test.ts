import { expect, test } from '@jest/globals';
import { waitingForOutages } from '../../src/models/wait-for-model.js';
import { skipWaits } from '../support/clock.js';
import { converse, open, serve } from './harness.js';

skipWaits();

test.each([
  [503, 'failed (503'],
  [429, 'busy or over its rate limit'],
])('a wait for a server that answers %d is told once', async (status, told) => {
  let requests = 0;
  const server = await serve(() => (++requests <= (status === 503 ? 5 : 4) ? { status } : { text: 'ok' }));
  const waits: string[] = [];
  const patience = { seconds: 300, onWait: (text) => void waits.push(text) };
  const { answer, notices } = await converse(waitingForOutages(await open('openai:m', server.env.openai), patience));
  expect([answer, ...notices, ...waits]).toEqual(['ok', expect.stringContaining(told)]);
});
