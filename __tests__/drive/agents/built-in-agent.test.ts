// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { AGENT_LIMITS, runBuiltInAgent } from '../../../src/drive/agents/built-in/built-in-agent.js';
import { runAgent } from '../../../src/drive/agents/run-agent.js';
import { parseModelSpec } from '../../../src/models/model-spec.js';
import { KEYS } from '../../support/model-server.js';
import { TestRepo } from '../../support/repo.js';
import { FAKE_TOKEN, calls, modelServer } from '../../support/review.js';
import { tempDir } from '../../support/temp-dir.js';
import { sampledTest } from '../../support/tiers.js';
import { slowTestWith } from '../../support/tools.js';
import { agentRun, runTestAgent } from './run-test-agent.js';

const failure = (message) => ({ name: 'StepFailure', message: expect.stringMatching(message) });

/** The model makes these calls in one reply, and then ends. */
async function answersTo(list, { model = 'anthropic', ...options }: any = {}) {
  const server = await modelServer(({ turn }) => (turn === 0 ? calls(...list) : { text: 'DONE' }));
  const env = server.env[model.replace(/:.*/, '').replace('auto', 'openai')];
  const result = await runTestAgent(model, { env, ...options });
  const answers = server.requests[1].toolResults.map(({ output }) => output);
  return {
    ...result,
    answers,
    server,
    read: (path, encoding: any = 'utf8') => readFileSync(join(result.repo.dir, path), encoding),
  };
}

sampledTest.each(['anthropic', 'auto', 'compatible:local', 'bedrock:m', 'vertex:m'])(
  '%s edits, runs and looks, in order',
  async (model) => {
    const list = [
      ['write', { path: 'src/sum.js', content: 'console.log(1 + 1);\n' }],
      ['replace', { path: 'src/sum.js', old: '1 + 1', new: '"$&" + 7' }],
      [
        'run',
        {
          command:
            'node src/sum.js; echo "$GREETING$ANTHROPIC_API_KEY$OPENAI_API_KEY$AWS_SECRET_ACCESS_KEY$CLOUDSDK_AUTH_ACCESS_TOKEN"; exit 4',
        },
      ],
      ['read', { path: 'src/sum.js', from: null }],
      ['grep', { pattern: 'log|Test' }],
      ['list', {}],
      ['stamp', {}],
    ];
    const actions = [
      { name: 'stamp', description: 'Stamps', parameters: { type: 'object' }, run: async () => FAKE_TOKEN },
    ];
    const result = await answersTo(list, { model, actions, stepEnv: { GREETING: 'hi' } });
    expect(result.answers.slice(2)).toEqual([
      'Exit code 4.\n$&7\nhi',
      '1\tconsole.log("$&" + 7);',
      'README.md:1:# Test\nsrc/sum.js:1:console.log("$&" + 7);',
      'src/sum.js\nREADME.md',
      '[redacted]',
    ]);
    expect(result).toMatchObject({ output: 'DONE', code: 0, usage: { requests: 2 } });
    expect(result.log).toMatch(/→ run .*node src[^]*\$&7\nhi\n[^]*DONE\n$/);
  },
);

test('grep masks a value whose name is on another line', async () => {
  const files = { 'a.yaml': '- name: DB_PASSWORD\n  value: hunter2\n' };
  const { answers } = await answersTo([['grep', { pattern: 'value' }]], { files });
  expect(answers).toEqual(['a.yaml:2:  value: [redacted]']);
});

test('secrets are masked, and a mask is never written back', async () => {
  const files = { '.env': 'PORT=hunter2\n', 'a.js': `use('${FAKE_TOKEN}');\nold();\n` };
  const { answers, read, server } = await answersTo(
    [
      ['read', { path: '.env' }],
      ['grep', { pattern: 'PORT|use' }],
      ['run', { command: 'cat a.js; echo "$DEPLOY_TOKEN"' }],
      ['write', { path: 'a.js', content: "use('[redacted]');\n" }],
      ['replace', { path: 'a.js', old: "use('[redacted]');", new: '' }],
      ['replace', { path: 'a.js', old: 'old();\n', new: '' }],
    ],
    { files, stepEnv: { DEPLOY_TOKEN: 'plain words here' } },
  );
  expect(JSON.stringify(server.requests[1].raw)).not.toMatch(new RegExp(`hunter2|plain words|${FAKE_TOKEN}`));
  expect(answers.slice(3, 5)).toEqual([
    expect.stringContaining('Nothing was written'),
    expect.stringContaining('stands for'),
  ]);
  expect(read('a.js')).toBe(`use('${FAKE_TOKEN}');\n`);
});

test('an edit keeps encoding, line ends and mode, and is refused when unclear or outside', async () => {
  const outside = tempDir();
  const files = {
    'sub/old.txt': Buffer.from('caf\xe9\r\na\r\nb\r\n', 'latin1'),
    'sub/-x': { executable: 'a a\n' },
    'sub/out': { link: outside },
  };
  const { answers, read, repo } = await answersTo(
    [
      ['replace', { path: 'old.txt', old: 'a\nb', new: 'c\nd' }],
      ['replace', { path: '-x', old: 'a', new: 'b' }],
      ['replace', { path: '-x', old: 'a', new: 'é', all: true }],
      ['write', { path: 'out/file', content: '' }],
      ['write', { path: '../empty', content: '' }],
    ],
    { files, cwd: 'sub' },
  );
  expect([read('sub/old.txt', 'latin1'), read('sub/-x'), read('empty')]).toEqual([
    'caf\xe9\r\nc\r\nd\r\n',
    'é é\n',
    '',
  ]);
  expect(statSync(join(repo.dir, 'sub/-x')).mode & 0o100).toBe(0o100);
  expect([answers[1], answers[3]]).toEqual([expect.stringContaining('2 times'), expect.stringContaining('outside')]);
  expect(readdirSync(outside)).toEqual([]);
});

test('a command that hangs or floods is cut short, and the agent goes on', async () => {
  const { answers } = await answersTo([
    ['run', { command: 'sleep 300', seconds: 0.1 }],
    ['run', { command: 'seq 500000' }],
  ]);
  expect(answers[0]).toBe('Stopped at its limit of 0.1 s.');
  expect(answers[1]).toMatch(/^Exit code 0\.\n…[\d\n]{15000,16000}500000$/);
});

slowTestWith('bwrap')('its tools see only the sandbox, and it works with no network there', async () => {
  const path = join(new TestRepo(tempDir()).write({ diary: 'private' }).dir, 'diary');
  const list = [
    ['read', { path }],
    ['read', { path: 'link' }],
    ['write', { path: 'a', content: 'b' }],
  ];
  const { answers, read } = await answersTo(list, {
    kind: 'bubblewrap',
    network: false,
    files: { link: { link: path } },
  });
  expect(answers.slice(0, 2)).toEqual(Array(2).fill(expect.stringContaining('does not exist')));
  expect(read('a')).toBe('b');
});

test('a refused key is an OutsideFault that does not show the key', async () => {
  const server = await modelServer(() => ({ status: 401, message: `Bad key ${KEYS.anthropic}` }));
  const running = runTestAgent('anthropic', { env: server.env.anthropic });
  await expect(running).rejects.toMatchObject({
    ...failure(/did not accept the key \(401: Bad key \[/),
    name: 'OutsideFault',
  });
});

test.each([
  [{ turns: 4 }, /after 4 turns/],
  [{ tokens: 5000 }, /5,000 tokens\. Split/],
  [{ contextTokens: 100 }, /no longer fits/],
])('a loop that never ends stops at %j', async (limit, message) => {
  const server = await modelServer(() => calls(['list', {}]));
  const run = await agentRun('anthropic', { env: server.env.anthropic });
  const running = runBuiltInAgent(parseModelSpec('anthropic'), run, { ...AGENT_LIMITS, ...limit });
  await expect(running).rejects.toMatchObject(failure(message));
});

test('a sandbox that cannot run costs no request', async () => {
  const server = await modelServer(() => ({ text: 'DONE' }));
  const running = runTestAgent('anthropic', { env: server.env.anthropic, network: false });
  await expect(running).rejects.toMatchObject(failure(/cannot be enforced/));
  expect(server.requests).toEqual([]);
});

test('an abort ends the running command, and the queued calls never start', async () => {
  const server = await modelServer(() =>
    calls(['run', { command: 'echo started; sleep 300' }], ['write', { path: 'late', content: '' }]),
  );
  const [controller, reason] = [new AbortController(), new Error('Out of time')];
  const log = (text) => text === 'started\n' && controller.abort(reason);
  const run = await agentRun('anthropic', { env: server.env.anthropic, signal: controller.signal, log });
  await expect(runAgent(run)).rejects.toBe(reason);
  expect(run.repo.git('status', '--short')).toBe('');
});
