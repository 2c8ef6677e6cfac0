import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { tempDir } from '../support/temp-dir.js';

export const AGENTS = ['claude', 'codex', 'opencode'];

/** What each CLI prints for an answer, at 1,000 tokens in, 400 of them cached, and 10 out. */
export const SAYS = {
  claude: (result) => [
    {
      type: 'result',
      subtype: 'success',
      is_error: false,
      result,
      num_turns: 1,
      usage: { input_tokens: 500, cache_creation_input_tokens: 100, cache_read_input_tokens: 400, output_tokens: 10 },
    },
  ],
  codex: (text) => [
    { type: 'error', message: 'Reconnecting... 1/5' },
    { type: 'item.completed', item: { type: 'agent_message', text: 'I will look.' } },
    { type: 'item.completed', item: { type: 'agent_message', text } },
    { type: 'turn.completed', usage: { input_tokens: 1000, cached_input_tokens: 400, output_tokens: 10 } },
  ],
  opencode: (text) => [
    { type: 'text', part: { text: 'I will look.' } },
    { type: 'step_start' },
    { type: 'text', part: { text } },
    {
      type: 'step_finish',
      part: { reason: 'stop', tokens: { input: 500, output: 6, reasoning: 4, cache: { read: 400, write: 100 } } },
    },
  ],
};

export const FAILS = {
  claude: (result) => [{ type: 'result', subtype: 'success', is_error: true, result }],
  codex: (message) => [{ type: 'turn.failed', error: { message } }],
  opencode: (message) => [{ type: 'error', error: { name: 'APIError', data: { message } } }],
};

/** A program that plays `replies` in order: `{ events, stderr, code, child, hang }`. The last repeats. */
export function fakeAgent(name, replies) {
  const dir = tempDir();
  const log = join(dir, 'runs.jsonl');
  const script = `#!${process.execPath}
    const fs = require('node:fs');
    const args = process.argv.slice(2);
    if (args[0] === 'mcp') return console.log('[{"name":"own.server","enabled":true}]');
    const [log, replies] = ${JSON.stringify([log, replies])};
    const reply = replies[fs.readFileSync(log, 'utf8').split('\\n').length - 1] ?? replies.at(-1);
    const child = reply.child && require('node:child_process').spawn('sleep', ['600'], { stdio: 'ignore' });
    const seen = { args, env: process.env, cwd: process.cwd(), files: fs.readdirSync('.'), input: fs.readFileSync(0, 'utf8') };
    fs.appendFileSync(log, JSON.stringify({ ...seen, child: child?.pid }) + '\\n');
    fs.writeSync(1, ['A word from a wrapper', ...(reply.events ?? []).map((event) => JSON.stringify(event))].join('\\n'));
    fs.writeSync(2, reply.stderr ?? '');
    if (!reply.hang) process.exit(reply.code ?? 0);`;
  writeFileSync(log, '');
  writeFileSync(join(dir, name), script, { mode: 0o755 });
  const runs = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { dir, env: { PATH: dir + delimiter + process.env.PATH }, runs };
}
