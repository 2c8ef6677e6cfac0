import { describe, expect, test } from '@jest/globals';
import { UserError } from '../../src/system/errors.js';
import { PROVIDERS, converse, open, play, prompt, read, serve } from './harness.js';

describe.each(PROVIDERS)('%s', (provider) => {
  test('holds a conversation of tool calls and repairs that the strict server accepts', async () => {
    const script = [
      ...['a', 'b', 'c', 'd', 'e'].map((path) => ({ calls: [read(path), read('empty')] })),
      { text: 'draft' },
      { text: 'é 🎯 done' },
    ];
    const judge = async (text) => (text === 'draft' ? { retry: 'Again.' } : { accept: text });
    const { answer, requests, refused, notices } = await play(provider, script, { judge });

    expect({ answer, refused, notices }).toEqual({ answer: 'é 🎯 done', refused: [], notices: [] });
    expect(requests[0]).toMatchObject({ protocol: provider, model: 'test-model', system: 'Be exact.', turn: 0 });
    expect(requests[0]).toMatchObject({ text: 'The dossier.\n\nReview it.', tools: [{ name: 'read' }] });
    expect(requests[1].toolResults.map(({ output }) => output)).toEqual(['text of a', '']);
    expect(requests[6]).toMatchObject({ turn: 6, lastText: 'Again.', toolResults: [], raw: { stream: true } });
    expect(requests.flatMap(({ raw }) => Object.keys(raw)).join()).not.toMatch(/temperature|tool_choice/);
  });

  test('works with no tools, no dossier and half a surrogate pair', async () => {
    const bare = { ...prompt, system: '', shared: '', task: 'Cut here: \uD83C' };
    expect(await play(provider, [{ text: 'ok' }], { tools: [], prompt: bare })).toMatchObject({
      answer: 'ok',
      notices: [],
    });
  });

  test('reports usage with cached tokens inside the input', async () => {
    const { usage } = await play(provider, [{ text: 'ok', usage: { input: 900, cached: 700, output: 30 } }]);
    expect(usage).toEqual({ requests: 1, inputTokens: 900, cachedTokens: 700, outputTokens: 30 });
  });

  test('estimates usage when the server reports none', async () => {
    const long = { ...prompt, shared: 'word '.repeat(3000) };
    const { usage } = await play(provider, [{ text: 'ok '.repeat(100), usage: null }], { prompt: long });
    expect(usage.inputTokens).toBeGreaterThan(3000);
    expect(usage.outputTokens).toBeGreaterThan(99);
  });

  test.each(['localhost:8080', 'not a url', 'http://user:hunter2@127.0.0.1'])(
    'refuses the base URL %s',
    async (url) => {
      const env = { ANTHROPIC_API_KEY: 'k', OPENAI_API_KEY: 'k', ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: url };
      const error = await open(`${provider}:m`, env).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UserError);
      expect(error.message).toMatch(/^\w+_BASE_URL must be a URL/);
      expect(error.message).not.toContain('hunter2');
    },
  );

  test('refuses to open without its setting', async () => {
    await expect(open(`${provider}:m`, {})).rejects.toThrow(/needs \w+, which is not set/);
  });
});

test('a key may end in a newline, but not hold one', async () => {
  const { env } = await serve([{ text: 'ok' }]);
  const withKey = (key) => open('openai', { ...env.openai, OPENAI_API_KEY: key });
  expect(await converse(await withKey(`${env.openai.OPENAI_API_KEY}\n`))).toMatchObject({ answer: 'ok' });
  await expect(withKey('two\nlines')).rejects.toThrow('OPENAI_API_KEY holds a line break');
});

test('anthropic marks the dossier and the moving end of the conversation for the cache', async () => {
  const { requests } = await play('anthropic', [{ calls: [read('a')] }, { calls: [read('b')] }, { text: 'ok' }]);
  const marked = requests.map(({ raw }) =>
    raw.messages.flatMap(({ content }) =>
      content.filter((block) => block.cache_control).map((block) => block.text ?? block.content[0].text),
    ),
  );
  expect(marked).toEqual([
    ['The dossier.', 'Review it.'],
    ['The dossier.', 'text of a'],
    ['The dossier.', 'text of b'],
  ]);
});

describe('openai', () => {
  test('stores nothing, and keys its cache by what the lenses share', async () => {
    const prompts = [prompt, { ...prompt, lens: 'structure', task: 'Other.' }, { ...prompt, shared: 'Another.' }];
    const runs = await Promise.all(prompts.map((each) => play('openai', [{ text: 'ok' }], { prompt: each })));
    const [first, otherLens, otherChange] = runs.map(({ requests }) => requests[0].raw);
    expect(first.store).toBe(false);
    expect(first.input[0].content[0]).toMatchObject({
      text: 'The dossier.',
      prompt_cache_breakpoint: { mode: 'explicit' },
    });
    expect(otherLens.prompt_cache_key).toBe(first.prompt_cache_key);
    expect(otherChange.prompt_cache_key).not.toBe(first.prompt_cache_key);
  });

  test('leaves out what an older model rejects', async () => {
    const noReasoning = { status: 400, message: 'Encrypted content is not supported with this model.' };
    const { answer, usage } = await play('openai', ({ raw }) => (raw.include ? noReasoning : { text: 'ok' }), {
      model: 'gpt-4.1',
    });
    expect([answer, usage.requests]).toEqual(['ok', 3]);
  });
});

describe('compatible', () => {
  test('sends a key only when there is one', async () => {
    const keyless = await play('compatible', [{ text: 'ok' }]);
    const keyed = await play('compatible', [{ text: 'ok' }], { env: { OPENAI_API_KEY: 'loopback-openai-key' } });
    expect(keyless.requests[0].headers.authorization).toBeUndefined();
    expect(keyed.requests[0].headers.authorization).toBe('Bearer loopback-openai-key');
  });

  test.each([
    [400, 'registry.ollama.ai/library/gemma:2b does not support tools'],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [400, 'JSON schema conversion failed'],
    [404, 'No endpoints found that support tool use'],
    [500, 'tools param requires --jinja flag'],
  ])('goes on without tools, and says so, after %i %s', async (status, message) => {
    const script = ({ tools, turn }) => (tools.length > 0 ? { status, message } : { text: `reply ${turn}` });
    const judge = async (text) => (text === 'reply 0' ? { retry: 'Again.' } : { accept: text });
    const { answer, notices, requests, usage } = await play('compatible', script, { judge });
    expect([answer, usage.requests]).toEqual(['reply 1', 3]);
    expect(notices).toEqual([expect.stringContaining(`rejected tools (${message})`)]);
    expect(requests[1].text).toContain('No tools are available');
  });

  test("goes on without tools for OpenAI's own newer models", async () => {
    const { answer, notices } = await play('compatible', [{ text: 'ok' }], { model: 'gpt-6-luna' });
    expect([answer, notices.length]).toEqual(['ok', 1]);
  });

  test('keeps its tools when a server rejects only the request for usage', async () => {
    const script = ({ raw }) =>
      raw.stream_options ? { status: 422, message: 'stream_options: extra input' } : { text: 'ok' };
    const { answer, requests, notices } = await play('compatible', script);
    expect([answer, requests[1].tools.length, notices]).toEqual(['ok', 1, [expect.stringContaining('called no tool')]]);
  });

  test('reads plain JSON sent in place of a stream', async () => {
    const { answer, calls } = await play('compatible', [
      { calls: [read('a'), read('b')], plain: true },
      { text: 'ok', plain: true },
    ]);
    expect({ answer, calls }).toEqual({ answer: 'ok', calls: [read('a'), read('b')] });
  });

  test('notices a server that silently drops part of the prompt', async () => {
    const long = { ...prompt, shared: 'const value = compute(input);\n'.repeat(4000) };
    const { error } = await play('compatible', [{ text: 'ok', usage: { input: 4096, output: 1 } }], { prompt: long });
    expect(error).toMatchObject({ name: 'ContextOverflow', message: expect.stringContaining('read only 4096 tokens') });
  });
});
