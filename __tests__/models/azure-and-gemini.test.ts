import { describe, expect, test } from '@jest/globals';
import { ModelRefusal } from '../../src/models/model.js';
import { skipWaits } from '../support/clock.js';
import { converse, open, prompt, read, serve } from './harness.js';

const clock = skipWaits();
const ok = { text: 'ok' };

async function ask(service, spec, script, change = (env) => env) {
  const server = await serve(script);
  const model = await open(spec, change(server.env[service]));
  return { ...(await converse(model, { prompt: { ...prompt, effort: 'high' } })), ...server };
}

const withWrongKey = (env) => ({ ...env, OPENAI_API_KEY: 'mistyped' });

describe('Azure OpenAI', () => {
  test.each(['', '/', '/responses?api-version=preview'])('works with "%s" after its address', async (end) => {
    const change = (env) => ({ ...env, OPENAI_BASE_URL: env.OPENAI_BASE_URL + end });
    const result = await ask('azure', 'openai:reviews', [{ calls: [read('a')] }, ok], change);
    expect(result).toMatchObject({ answer: 'ok', refused: [] });
  });

  test.each([
    ['the default model', 'openai', undefined, /not a deployment.*Write openai:DEPLOYMENT/],
    ['a wrong key', 'openai:reviews', withWrongKey, /Set OPENAI_API_KEY/],
    [
      "the portal's bare address",
      'openai:reviews',
      (env) => ({ ...env, OPENAI_BASE_URL: new URL(env.OPENAI_BASE_URL).origin }),
      /Set OPENAI_BASE_URL to https:\/\/RESOURCE\.openai\.azure\.com\/openai\/v1/,
    ],
  ])('says what to change for %s', async (_, spec, change, message) => {
    expect((await ask('azure', spec, [ok], change)).error.message).toMatch(message);
  });

  test('waits out a rate limit, and takes its content filter for a refusal', async () => {
    const limit = { status: 429, message: 'Requests have exceeded token rate limit. Please retry after 6 seconds.' };
    const filter = { status: 400, code: 'content_filter', message: 'The response was filtered' };
    const { error, requests } = await ask('azure', 'openai:reviews', [limit, filter]);
    expect([error, requests.length]).toEqual([expect.any(ModelRefusal), 2]);
  });
});

describe('Gemini', () => {
  const SPEC = 'compatible:gemini-3-pro';
  const quota = (quotaId) => {
    const details = [{ violations: [{ quotaId }] }, { retryDelay: '40s' }];
    const message = 'You exceeded your current quota, please check your plan and billing details.';
    return { status: 429, body: [{ error: { code: 429, status: 'RESOURCE_EXHAUSTED', message, details } }] };
  };

  test('gets its thought signatures back', async () => {
    const { answer, refused, requests } = await ask('gemini', SPEC, [
      { calls: [read('a')] },
      { calls: [read('b')] },
      ok,
    ]);
    expect([answer, refused]).toEqual(['ok', []]);
    expect(JSON.stringify(requests[2].raw).match(/thought_signature/g)).toHaveLength(2);
  });

  test("waits as long as a minute's quota asks, and not for a day's", async () => {
    const before = clock.skippedMs;
    expect((await ask('gemini', SPEC, [quota('InputTokensPerModelPerMinute'), ok])).answer).toBe('ok');
    expect(clock.skippedMs - before).toBeGreaterThanOrEqual(40_000);
    expect((await ask('gemini', SPEC, [quota('RequestsPerDayPerProject'), ok])).error.message).toMatch(/out of quota/);
  });

  test.each([
    [SPEC, withWrongKey, /API key not valid.*Set OPENAI_API_KEY/],
    ['compatible:gemni', undefined, /no model "gemni" \(404: models\/gemni is not found/],
  ])('an error that comes in an array keeps its cause (%#)', async (spec, change, message) => {
    expect((await ask('gemini', spec, [ok], change)).error.message).toMatch(message);
  });
});
