import { describe, expect, test } from '@jest/globals';
import { assignModels } from '../../src/models/assign-models.js';
import { allowedInRepository, modelName, parseModelSpec } from '../../src/models/model-spec.js';
import { UserError } from '../../src/system/errors.js';

const lenses = ['maintainability', 'history', 'structure'];
const both = { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'o' };
const [CLAUDE, GPT] = ['anthropic:claude-sonnet-5-6', 'openai:gpt-6.1-terra'];

function assign(options) {
  const defaults = {
    lenses,
    knownLenses: [...lenses, 'security'],
    flags: [],
    configured: {},
    env: both,
    requireModel: false,
  };
  const { byLens, notices } = assignModels({ ...defaults, ...options });
  return { names: [...byLens.values()].map((spec) => spec && modelName(spec)), notices };
}

describe('a spec', () => {
  test.each([
    ['auto', 'auto', true],
    ['none', 'none', true],
    ['anthropic', CLAUDE, true],
    [' openai ', GPT, true],
    ['openai:ft:any/name', 'openai:ft:any/name', true],
    ['compatible:qwen3:8b', 'compatible:qwen3:8b', true],
    ['command:./a b', 'command:./a b', false],
  ])('%s is %s', (text, name, allowed) => {
    const spec = parseModelSpec(text);
    expect([modelName(spec), allowedInRepository(spec)]).toEqual([name, allowed]);
  });

  test.each([
    [
      'antropic:x',
      'Did you mean "anthropic"? Known: auto, none, anthropic, openai, compatible, bedrock, vertex, claude, codex, opencode, command.',
    ],
    ['gpt-6-luna', 'follows its provider'],
    ['constructor', 'Unknown model provider'],
    ['', 'Unknown model provider'],
    ['compatible', 'Write compatible:MODEL'],
    ['command:', 'Write command:PATH'],
    ['anthropic:', 'Write anthropic:MODEL'],
    ['none:x', 'takes no model name'],
  ])('"%s" is refused', (text, message) => {
    expect(() => parseModelSpec(text)).toThrow(UserError);
    expect(() => parseModelSpec(text)).toThrow(message);
  });
});

test('auto spreads lenses over both families, whichever others run', () => {
  expect(assign({})).toEqual({ names: [CLAUDE, GPT, CLAUDE], notices: [] });
  expect(lenses.flatMap((lens) => assign({ lenses: [lens] }).names)).toEqual([CLAUDE, GPT, CLAUDE]);
});

test('an empty key is a missing key', () => {
  expect(assign({ env: { ...both, ANTHROPIC_API_KEY: '' } }).names).toEqual([GPT, GPT, GPT]);
});

test('with no key, auto says what went unchecked and which key to set', () => {
  const notice = expect.stringMatching(/for history, structure:.*unchecked.*ANTHROPIC_API_KEY or OPENAI_API_KEY/);
  expect(assign({ env: {}, flags: ['maintainability=none'] })).toEqual({
    names: [null, null, null],
    notices: [notice],
  });
});

test('none needs no key, even where a model is required', () => {
  expect(assign({ env: {}, flags: ['none'], requireModel: true })).toEqual({ names: [null, null, null], notices: [] });
});

test("a lens's flag beats a bare flag, which beats the config, which beats auto", () => {
  const configured = { history: 'anthropic:c', structure: 'anthropic:c' };
  expect(assign({ configured }).names).toEqual([CLAUDE, 'anthropic:c', 'anthropic:c']);
  expect(assign({ configured, flags: ['history=openai:l', 'openai:b'] }).names).toEqual([
    'openai:b',
    'openai:l',
    'openai:b',
  ]);
});

test('a path may hold an equals sign', () => {
  const { names } = assign({ flags: ['command:./a=b', 'history=command:c=d'] });
  expect(names).toEqual(['command:./a=b', 'command:c=d', 'command:./a=b']);
});

test('a lens that does not run needs no key', () => {
  expect(assign({ env: { OPENAI_API_KEY: 'o' }, configured: { security: 'anthropic' } }).names).toEqual([
    GPT,
    GPT,
    GPT,
  ]);
});

test.each([
  [{ env: {}, requireModel: true }, /`anthropic-api-key` or `openai-api-key`.*`model: none`/],
  [{ env: { ANTHROPIC_API_KEY: ' ' }, flags: ['anthropic'] }, /needs ANTHROPIC_API_KEY/],
  [{ env: {}, configured: { history: 'openai' } }, /needs OPENAI_API_KEY/],
  [{ flags: ['compatible:m'] }, /needs OPENAI_BASE_URL/],
  [{ flags: ['histroy=none'] }, /Did you mean "history"/],
  [{ configured: { histroy: 'none' } }, /Did you mean "history"/],
  [{ configured: { history: 'command:./x' } }, /runs no program that a repository chooses/],
])('%j is refused', (options, message) => {
  expect(() => assign(options)).toThrow(UserError);
  expect(() => assign(options)).toThrow(message);
});
