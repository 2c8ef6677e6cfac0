// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { checkAgent } from '../../../src/drive/agents/run-agent.js';
import { TOOLS_OF } from '../../sandbox/open-test-shell.js';
import { TestRepo } from '../../support/repo.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';
import { testWith } from '../../support/tools.js';
import { runTestAgent } from './run-test-agent.js';

const folderWith = (files) => new TestRepo(tempDir()).write(files).dir;
const script = (body) => ({ executable: `#!/bin/sh\n${body}\n` });
const withProgram = (name, body) => ({ PATH: `${folderWith({ [name]: script(body) })}:${process.env.PATH}` });
const printing = (...events) => events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
const OWN = 'own-login-of-the-cli';

for (const [kind, tools] of Object.entries(TOOLS_OF)) {
  testWith(...tools)(`${kind}: a command reads the prompt, works in the workspace, and prints its output`, async () => {
    const startDir = folderWith({
      agent: script('cat >prompt; echo "$REVIEW_SWARM_AGENT $A$OPENAI_API_KEY"; echo hm >&2; exit 75'),
    });
    const options = { kind, startDir, stepEnv: { A: 'a' }, env: { OPENAI_API_KEY: 'key' } };
    const result = await runTestAgent('command:./agent', options);
    expect(result).toMatchObject({ output: 'builder a\n', code: 75, log: expect.stringContaining('hm\n') });
    expect(readFileSync(join(result.repo.dir, 'prompt'), 'utf8')).toBe('You build.\n\nDo the work.\n');
  });
}

test.each([
  [
    'claude',
    { '.claude/.credentials.json': { claudeAiOauth: { accessToken: OWN }, mcpOAuth: { token: 'FOREIGN' } } },
    [
      { type: 'assistant', message: { content: [{ type: 'text', text: OWN }] } },
      { type: 'result', result: OWN },
    ],
    { OPENAI_API_KEY: 'FOREIGN' },
  ],
  [
    'codex',
    { '.codex/auth.json': { tokens: { access_token: OWN } }, '.codex/config.toml': 'FOREIGN' },
    [{ type: 'item.completed', item: { type: 'agent_message', text: OWN } }, { type: 'turn.completed' }],
    { ANTHROPIC_API_KEY: 'FOREIGN' },
  ],
  [
    'opencode:acme/large',
    { '.local/share/opencode/auth.json': { acme: { key: OWN }, other: { key: 'FOREIGN' } } },
    [
      { type: 'text', part: { text: OWN } },
      { type: 'step_finish', part: { reason: 'stop' } },
    ],
    { OPENAI_API_KEY: 'FOREIGN' },
  ],
])('%s gets its own login alone, which is masked and then removed', async (model, home, events, foreign) => {
  const HOME = folderWith(
    Object.fromEntries(Object.entries(home).map(([path, value]) => [path, JSON.stringify(value)])),
  );
  const body = `{ env; find "$HOME/.." -type f -exec cat {} +; } >seen\n${printing(...events)}`;
  const env = { ...withProgram(model.replace(/:.*/, ''), body), HOME, GITHUB_TOKEN: 'FOREIGN', ...foreign };
  const { output, log, repo, shell } = await runTestAgent(model, { env });
  const seen = readFileSync(join(repo.dir, 'seen'), 'utf8');
  expect([seen.includes(OWN), seen.includes('FOREIGN')]).toEqual([true, false]);
  expect(seen).not.toContain('npm_config_offline');
  expect([output, log]).toEqual(['[redacted]', '[redacted]\n']);
  expect(readdirSync(shell.scratchDir).sort()).toEqual(['home', 'tmp']);
});

test.each([
  [printing({ type: 'result', is_error: true, result: 'Prompt is too long' }), true, /does not fit/],
  ['exit 0', true, /stopped before/],
  ['exit 0', false, /network: false/],
])('a CLI that does not finish is a StepFailure (%#)', async (body, network, message) => {
  const running = runTestAgent('claude', {
    network,
    env: { ...withProgram('claude', body), ANTHROPIC_API_KEY: 'key' },
  });
  await expect(running).rejects.toMatchObject({ name: 'StepFailure', message: expect.stringMatching(message) });
});

test.each([
  ['auto', 'ANTHROPIC_API_KEY or OPENAI_API_KEY'],
  ['openai', 'needs OPENAI_API_KEY'],
  ['none', '--model builder=SPEC'],
  ['antropic', 'Did you mean "anthropic"'],
  ['command:gone', 'does not exist'],
  ['command:text', 'chmod +x'],
  ['codex', 'not on PATH'],
  ['claude', 'no credential'],
  ['compatible:local', 'needs OPENAI_BASE_URL'],
])('what %s lacks', async (model, problem) => {
  const startDir = folderWith({ text: '', claude: script('') });
  const problems = await checkAgent(
    { name: 'builder', model, role: '' },
    { env: cleanEnv({ PATH: startDir }), startDir },
  );
  expect(problems).toEqual([expect.stringContaining(problem)]);
});

test('codex is sent to the endpoint that the key is for', async () => {
  const events = [
    { type: 'item.completed', item: { type: 'agent_message', text: 'Done' } },
    { type: 'turn.completed' },
  ];
  const program = withProgram('codex', `echo "$@" >args\n${printing(...events)}`);
  const env = { ...program, OPENAI_API_KEY: 'key', OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' };
  const { repo } = await runTestAgent('codex', { env });
  expect(readFileSync(join(repo.dir, 'args'), 'utf8')).toContain('base_url="http://127.0.0.1:9/v1"');
});

test.each(['auto', 'codex', 'command:codex'])('%s lacks nothing with its key and program', async (model) => {
  const startDir = folderWith({ codex: script('') });
  const env = cleanEnv({ PATH: startDir, OPENAI_API_KEY: 'key' });
  expect(await checkAgent({ name: 'builder', model, role: '' }, { env, startDir })).toEqual([]);
});
