import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { assignModels } from '../../src/models/assign-models.js';
import { modelName, parseModelSpec } from '../../src/models/model-spec.js';
import { ContextOverflow, ModelError } from '../../src/models/model.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { sampledTest } from '../support/tiers.js';
import { AGENTS, FAILS, SAYS, fakeAgent } from './fake-agent.js';
import { converse, hasEnded, open, prompt, until } from './harness.js';

async function start(spec, replies, { env = {}, folder = tempDir(), ...options }: any = {}) {
  const fake = fakeAgent(spec.split(':')[0], replies);
  const model = await open(spec, cleanEnv({ ...fake.env, ...env }));
  return { ...fake, ended: converse(model, { prompt: { ...prompt, folder: async () => folder }, ...options }) };
}

async function ask(spec, replies, options?) {
  const { ended, runs } = await start(spec, replies, options);
  return { ...(await ended), run: runs()[0] };
}

describe.each(AGENTS)('%s', (name) => {
  const ok = { events: SAYS[name]('ok') };

  test('gets the prompt on standard input, and its answer and usage are read', async () => {
    const { answer, usage, notices, run } = await ask(name, [ok]);
    expect([answer, usage]).toEqual(['ok', { requests: 1, inputTokens: 1000, cachedTokens: 400, outputTokens: 10 }]);
    expect(run.input).toMatch(/^Be exact.*The dossier.*Use your own tools.*Review it\.$/s);
    expect(run.args.join(' ')).not.toMatch(/dossier|--model/);
    expect(notices).toEqual([expect.stringMatching(/history tools.*not available/)]);
  });

  sampledTest.each([
    ['a failed login', { events: FAILS[name]('401 Unauthorized'), code: 1 }, /could not log in.*Run `/],
    ['an error result with exit code 0', { events: FAILS[name]('Out of credit') }, /failed.*Out of credit/],
    ['an answer with exit code 3', { ...ok, code: 3, stderr: 'It broke' }, /exit code 3: It broke/],
    ['an old version', { code: 2, stderr: "unknown option '--x'" }, /Update /],
    ['output that stops', { events: ok.events.slice(1, -1) }, /stopped before its reply was complete/],
    ['an empty reply', { events: SAYS[name](' ') }, /empty reply/],
  ])('%s is an error with its cause', async (_, reply, cause) => {
    const { error, usage } = await ask(name, [reply]);
    expect(error).toBeInstanceOf(ModelError);
    expect([error.message, usage.requests]).toEqual([expect.stringMatching(cause), 1]);
  });

  test('an overflow is one that the review can split', async () => {
    const { error } = await ask(name, [{ events: FAILS[name]('Prompt is too long'), code: 1 }]);
    expect(error).toBeInstanceOf(ContextOverflow);
  });

  test.each([false, true])('a child that it leaves is ended (cancelled: %s)', async (hang) => {
    const controller = new AbortController();
    const { ended, runs } = await start(name, [{ ...ok, child: true, hang }], { signal: controller.signal });
    await until(() => runs().length > 0);
    if (hang) controller.abort('cancelled');
    expect(await ended).toMatchObject(hang ? { error: 'cancelled' } : { answer: 'ok' });
    await until(() => hasEnded(runs()[0].child));
  });

  test('a missing program says how to install it', async () => {
    await expect(open(name, { PATH: tempDir() })).rejects.toThrow(/not on PATH.*npm install -g/);
  });

  test('only the user can choose it', () => {
    const options = { lenses: ['a'], knownLenses: ['a'], flags: [], configured: {}, requireModel: false };
    const assign = (more) => assignModels({ ...options, env: fakeAgent(name, [ok]).env, ...more }).byLens.get('a');
    expect(assign({})).toBeNull();
    expect(modelName(assign({ flags: [name] }))).toBe(name);
    expect(() => assign({ configured: { a: name } })).toThrow('runs no program that a repository chooses');
    expect(() => parseModelSpec(`${name}:`)).toThrow('names no model');
  });
});

const SECRETS = [
  'ANTHROPIC_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'OPENAI_API_KEY',
  'CODEX_API_KEY',
  'OPENCODE_API_KEY',
  'GITHUB_TOKEN',
  'GH_TOKEN',
  'INPUT_GITHUB-TOKEN',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_BEARER_TOKEN_BEDROCK',
  'CLOUDSDK_AUTH_ACCESS_TOKEN',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'DATABASE_URL',
];

test.each([
  ['claude', {}, ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN']],
  [
    'claude',
    { CLAUDE_CODE_USE_BEDROCK: '1' },
    ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'AWS_BEARER_TOKEN_BEDROCK'],
  ],
  ['codex', {}, ['OPENAI_API_KEY', 'CODEX_API_KEY']],
  ['opencode', {}, ['OPENCODE_API_KEY']],
  ['opencode:openai/m', {}, ['OPENAI_API_KEY', 'OPENCODE_API_KEY']],
  ['opencode:github/m', {}, ['OPENCODE_API_KEY']],
])('%s with %j gets only its own credentials', async (spec, more, own) => {
  const env = { ...Object.fromEntries(SECRETS.map((name) => [name, 'value'])), ...more };
  const { run } = await ask(spec, [{}], { env });
  expect(SECRETS.filter((name) => name in run.env)).toEqual(own);
});

test.each([
  ['claude:opus', /--model=opus.*--tools Read,Grep,Glob.*--safe-mode --restricted --strict-mcp-config/],
  ['codex:m', /--model=m.*":minimal"="read".*approval_policy="never".*"own\.server"=\{enabled=false\}/],
  ['opencode:p/m', /--model=p\/m --pure --agent review-swarm/],
])('%s is started read-only', async (spec, args) => {
  expect((await ask(spec, [{}])).run.args.join(' ')).toMatch(args);
});

test.each(['allow', 'deny'])('opencode may search only with a ripgrep that is there already: %s', async (search) => {
  const [fake, bin] = [fakeAgent('opencode', [{}]), tempDir()];
  if (search === 'allow') writeFileSync(join(bin, 'rg'), '', { mode: 0o755 });
  const env = { PATH: [fake.dir, bin].join(delimiter), OPENCODE_CONFIG_CONTENT: '{"model":"p/m"}' };
  await converse(await open('opencode', cleanEnv(env)), { prompt: { ...prompt, folder: async () => tempDir() } });
  expect(JSON.parse(fake.runs()[0].env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    model: 'p/m',
    agent: { 'review-swarm': { permission: { '*': 'deny', read: 'allow', grep: search, glob: search } } },
  });
});

test('a key that the CLI repeats is masked', async () => {
  const reply = { events: FAILS.codex('Incorrect API key: mistyped-secret'), code: 1 };
  const { error } = await ask('codex', [reply], { env: { CODEX_API_KEY: 'mistyped-secret' } });
  expect(error.message).toContain('Incorrect API key: [key]');
});

test.each([
  ['claude', [{ ...SAYS.claude('{}')[0], stop_reason: 'max_tokens' }]],
  ['opencode', [...SAYS.opencode('{}'), { type: 'step_finish', part: { reason: 'length' } }]],
])('a reply that %s cut at the limit is not used', async (name, events) => {
  expect((await ask(name, [{ events }])).error.message).toContain('before its reply was complete');
});

test.each(['.opencode', '.git'])('opencode is not started below a %s', async (name) => {
  const above = tempDir();
  mkdirSync(join(above, name));
  const { error, run } = await ask('opencode', [{}], { folder: tempDir(join(above, 'tmp')) });
  expect([error.message, run]).toEqual([expect.stringContaining(`would load ${join(above, name)}`), undefined]);
});
