import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterEach } from '@jest/globals';
import { startModelServer } from '../../../support/model-server.js';

const closers = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

export const call = (type, params = {}) => ({ type, params });
export const write = (path, content = 'text\n') => call('fs.write', { path, content });
export const plan = (...actions) => ({ text: JSON.stringify({ summary: 'A plan.', actions }) });
export const approve = (...questions) => ({ text: JSON.stringify({ approve: true, questions }) });
export const object = (...objections) => ({ text: JSON.stringify({ approve: false, objections }) });

/** Each role gives its answers in order. One that is a function is called. */
export async function scriptedModels(answers) {
  const seen = { proposer: [], critic: [] };
  const server = await startModelServer((request) => {
    const role = request.system.includes('You are the proposer') ? 'proposer' : 'critic';
    const answer = answers[role][seen[role].push(request) - 1];
    return typeof answer === 'function' ? answer() : answer;
  });
  closers.push(server.close);
  return { seen, env: { ...server.env.anthropic, ...server.env.openai } };
}

export async function servePage(body) {
  const server = createServer((_, response) => response.end(body));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  const host = `127.0.0.1:${(server.address() as any).port}`;
  return { host, url: `http://${host}/versions` };
}

const pathIn = ({ output }) => /^The conversation is in (.*)/.exec(output)[1];

export function conversationOf(step) {
  const lines = readFileSync(pathIn(step), 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}
