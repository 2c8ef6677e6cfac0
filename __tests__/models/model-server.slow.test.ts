import { describe, expect, test } from '@jest/globals';
import { KEYS } from '../support/model-server.js';
import { play, read, serve } from './harness.js';

const ROUTES = { anthropic: 'messages', openai: 'responses', compatible: 'chat/completions' };
const user = (content) => ({ role: 'user', content });

/** Takes a provider's own second request, which holds a call and its result, changes it, and sends it again. */
async function resend(provider, change, key = KEYS[provider] ?? KEYS.openai) {
  const { requests } = await play(provider, [{ calls: [read('a')] }, { text: 'ok' }]);
  const body = requests[1].raw;
  change(body, body.messages ?? body.input);
  const { url } = await serve([{ text: 'accepted' }]);
  const init = { method: 'POST', headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) };
  const response = await fetch(`${url}/v1/${ROUTES[provider]}`, init);
  return { status: response.status, text: await response.text() };
}

const fiveMarked = (type, mark) => user(Array.from({ length: 5 }, () => ({ type, text: 'x', [mark]: {} })));
const COMMON = [
  ['temperature', (body) => (body.temperature = 0), /temperature/],
  ['a forced tool', (body) => (body.tool_choice = { type: 'any' }), /tool_choice/],
  ['a required tool', (body) => (body.tool_choice = 'required'), /tool_choice/],
  ['prefill', (_, items) => items.push({ role: 'assistant', content: '{' }), /prefill/],
  ['empty text', (_, items) => items.push(user('')), /non-empty/],
  ['a call with no result', (_, items) => items.splice(-1, 1, user('Go on.')), /has no result/],
  ['a result with no call', (_, items) => items.splice(-2, 1), /answers no call|come (first|right after)/],
];
const OWN = {
  anthropic: [
    ['five breakpoints', (_, items) => items.push(fiveMarked('text', 'cache_control')), /maximum of 4/],
    ['missing thinking', (_, items) => items[1].content.shift(), /thinking block/],
    ['altered thinking', (_, items) => (items[1].content[0].thinking += '!'), /Invalid signature/],
    ['broken arguments', (_, items) => (items[1].content[1].input = '{'), /must be an object/],
    ['half a surrogate pair', (_, items) => items.push(user('\uD83C')), /surrogate/],
    ['no max_tokens', (body) => delete body.max_tokens, /max_tokens/],
  ],
  openai: [
    ['five breakpoints', (_, items) => items.push(fiveMarked('input_text', 'prompt_cache_breakpoint')), /maximum of 4/],
    ['missing reasoning', (_, items) => items.splice(1, 1), /required 'reasoning' item/],
    ['reasoning with no content', (_, items) => delete items[1].encrypted_content, /not persisted/],
    ['altered reasoning', (_, items) => (items[1].encrypted_content += '!'), /could not be verified/],
  ],
  compatible: [
    ['tools for gpt-5.6', (body) => (body.model = 'gpt-5.6-sol'), /Function tools/],
    ['tools for gpt-6', (body) => (body.model = 'gpt-6.1-terra'), /Function tools/],
    ['an empty list of tools', (body) => (body.tools = []), /empty array/],
    ['broken arguments', (_, items) => (items[2].tool_calls[0].function.arguments = '{'), /as JSON/],
  ],
};

describe.each(Object.keys(ROUTES))('the %s route', (provider) => {
  test('answers a sound request, without streaming too', async () => {
    const { status, text } = await resend(provider, (body) =>
      Object.assign(body, { stream: false, stream_options: undefined }),
    );
    expect([status, JSON.stringify(JSON.parse(text))]).toEqual([200, expect.stringContaining('"accepted"')]);
  });

  test('refuses a wrong key', async () => {
    expect(await resend(provider, () => undefined, 'wrong')).toMatchObject({ status: 401 });
  });

  test.each([...COMMON, ...OWN[provider]])('refuses %s', async (_, change, reason) => {
    const { status, text } = await resend(provider, change);
    expect([400, 404]).toContain(status);
    expect(text).toMatch(reason);
  });
});
