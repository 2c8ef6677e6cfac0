// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { KEYS } from '../../support/model-server.js';
import { calls, modelServer } from '../../support/review.js';
import { tempDir } from '../../support/temp-dir.js';
import { runTestAgent } from './run-test-agent.js';

/** Where `npm install @anthropic-ai/claude-code @openai/codex opencode-ai` was run. */
const installed = process.env.REVIEW_SWARM_TEST_AGENTS;
const optIn = installed ? test : test.skip;

function opencodeEnv({ url }) {
  const options = { baseURL: `${url}/v1`, apiKey: '{env:LOOPBACK_API_KEY}' };
  const loopback = { npm: '@ai-sdk/openai-compatible', options, models: { 'test-model': {} } };
  return { LOOPBACK_API_KEY: KEYS.openai, OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { loopback } }) };
}

const CLIS = {
  'claude:claude-sonnet-5-6': {
    env: (server) => server.env.anthropic,
    write: (path) => ['Write', { file_path: path, content: 'one\n' }],
    run: (command) => ['Bash', { command }],
  },
  'codex:test-model': {
    env: (server) => server.env.openai,
    write: () => [
      'exec_command',
      { cmd: "apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+one\n*** End Patch\nE" },
    ],
    run: (cmd) => ['exec_command', { cmd }],
  },
  'opencode:loopback/test-model': {
    env: opencodeEnv,
    write: (filePath) => ['write', { filePath, content: 'one\n' }],
    run: (command) => ['bash', { command, description: 'Run' }],
  },
};

optIn.each(Object.entries(CLIS))('the real %s edits and runs inside bubblewrap', async (model, cli) => {
  const outside = tempDir();
  const command = `echo "two$GITHUB_TOKEN" >>a; touch "$BUILD_DIR/built"; mkdir -p ${outside}; touch ${outside}/a`;
  const steps = [cli.write('a'), cli.run(command)];
  const server = await modelServer(({ turn }) => (steps[turn] ? calls(steps[turn]) : { text: 'BUILD_DONE' }));
  const PATH = `${join(installed, 'node_modules/.bin')}:${process.env.PATH}`;
  const env = { ...cli.env(server), PATH, GITHUB_TOKEN: 'not for agents' };
  // Otherwise opencode asks the npm registry for its plugin library.
  const stepEnv = { npm_config_offline: 'true' };
  const { output, usage, log, repo, shell } = await runTestAgent(model, { kind: 'bubblewrap', env, stepEnv });
  expect([server.refused, output, repo.git('status', '--short')]).toEqual([[], 'BUILD_DONE', '?? a']);
  expect(readFileSync(join(repo.dir, 'a'), 'utf8')).toBe('one\ntwo\n');
  expect([readdirSync(shell.buildDir), readdirSync(outside)]).toEqual([['built'], []]);
  expect(log).toMatch(/→ .*built[^]*BUILD_DONE/);
  expect(usage.inputTokens).toBeGreaterThan(0);
});
