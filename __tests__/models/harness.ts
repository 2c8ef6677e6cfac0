import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach } from '@jest/globals';
import { openModels } from '../../src/models/assign-models.js';
import { Budget } from '../../src/models/budget.js';
import { parseModelSpec } from '../../src/models/model-spec.js';
import { BadToolInput, addUsage, noUsage } from '../../src/models/model.js';
import { runToolLoop } from '../../src/models/run-tool-loop.js';
import { startModelServer } from '../support/model-server.js';

export const PROVIDERS = ['anthropic', 'openai', 'compatible'];
/** Keeps a retry from waiting. */
export const AT_ONCE = { 'retry-after-ms': '1' };
export const prompt = {
  system: 'Be exact.',
  shared: 'The dossier.',
  task: 'Review it.',
  lens: 'history',
  role: 'review',
} as const;

export const readTool = {
  name: 'read',
  description: 'Reads a file.',
  parameters: { type: 'object', properties: { path: { type: 'string' } } },
  async run({ path = 'README.md' }) {
    if (typeof path !== 'string') throw new BadToolInput('path must be a string');
    if (path === 'missing') throw new Error('No such file');
    return path === 'empty' ? '' : `text of ${path}`;
  },
};
export const read = (path) => ({ name: 'read', input: { path } });

const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** A list is played in order, and its last answer repeats. */
export async function serve(script) {
  let next = 0;
  const server = await startModelServer(
    Array.isArray(script) ? () => script[Math.min(next++, script.length - 1)] : script,
  );
  servers.push(server);
  return server;
}

export const open = (spec, env, cwd = '.') => openModels({ env, cwd })(parseModelSpec(spec));

/** Runs the loop with a judge that accepts anything. `error` is what it threw. */
export async function converse(model, options = {}) {
  const seen = { calls: [], notices: [], usage: noUsage(), answer: undefined, error: undefined };
  try {
    seen.answer = await runToolLoop({
      model,
      prompt,
      tools: [readTool],
      judge: async (text) => ({ accept: text }),
      budget: new Budget(1_000_000),
      signal: new AbortController().signal,
      onCall: (call) => seen.calls.push(call),
      onUsage: (usage) => (seen.usage = addUsage(seen.usage, usage)),
      onNotice: (text) => seen.notices.push(text),
      ...options,
    });
  } catch (error) {
    seen.error = error;
  }
  return seen;
}

/** One conversation with a provider, through its real SDK, against a scripted server. */
export async function play(provider, script, { env = {}, model = 'test-model', ...options }: any = {}) {
  const server = await serve(script);
  const opened = await open(`${provider}:${model}`, { ...server.env[provider], ...env });
  return { ...(await converse(opened, options)), requests: server.requests, refused: server.refused };
}

export async function until(condition) {
  while (!condition()) await sleep(10);
}

export function hasEnded(pid) {
  try {
    process.kill(Number(pid), 0);
    // In a container, nothing may ever collect the zombie.
    return process.platform === 'linux' && readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return true;
  }
}

export function gate() {
  let release;
  const opened = new Promise((resolve) => (release = resolve));
  return { opened, release };
}
