// A stateful GitHub on loopback that refuses what the real one refuses. It serves `acme/shop`.
//
//   const github = await startGitHub({ repo });          // closed when the test file ends
//   repo.pull(7, 'Add a cart', { 'cart.ts': '...' });    // the head is whatever refs/pull/7/head is now
//   const pull = github.addPull(7, { title, body });     // mutable: title, body, base, baseSha, state, merged, draft, fork
//   await callCli(['lens', '--pr', '7', '--repo', 'acme/shop'], { env: { ...github.env, GITHUB_TOKEN: TOKENS.user } });
//
//   github.comments  github.statuses  github.requests    // what happened, oldest first
//   github.fault('POST /comments', 'lost-reply', 1)      // see github-server/faults.ts
//   github.before('POST /statuses', async () => {})      // runs once, while that request waits
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';
import { FAULTS } from './github-server/faults.js';
import { answer } from './github-server/routes.js';
import { GitHubState } from './github-server/state.js';

export { installApp } from './github-server/apps.js';
export { addRun } from './github-server/outside-routes.js';
export { TOKENS } from './github-server/state.js';

const servers = [];

afterAll(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

class TestGitHub extends GitHubState {
  requests = [];
  /** Sees every request, and may name a fault for it. */
  chooseFault: (request) => keyof typeof FAULTS | undefined = () => undefined;
  #faults = [];
  #hooks = [];

  get env() {
    return { GITHUB_API_URL: this.url };
  }

  get writes() {
    return this.requests.filter(({ method, path }) => method !== 'GET' && path !== '/graphql');
  }

  /** `route` is a method and a part of the path. */
  fault(route, kind: keyof typeof FAULTS, times = 1) {
    this.#faults.push({ route, kind, times });
  }

  before(route, run) {
    this.#hooks.push({ route, run, times: 1 });
  }

  async handle(incoming, response) {
    const url = new URL(incoming.url, this.url);
    const sent = await text(incoming);
    const request = {
      method: incoming.method,
      path: url.pathname,
      url,
      token: incoming.headers.authorization?.replace(/^(token|bearer) /i, '') ?? null,
      body: sent ? JSON.parse(sent) : null,
    };
    this.requests.push(request);
    await take(this.#hooks, request)?.run(request);
    const send = ({ status, body, text: plain, headers }: any) => {
      response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
      response.end(body === undefined ? plain : JSON.stringify(body));
    };
    const fault = this.chooseFault(request) ?? take(this.#faults, request)?.kind;
    if (fault) FAULTS[fault]({ perform: () => answer(this, request), send, response });
    else send(answer(this, request));
  }
}

function take(rules, request) {
  const rule = rules.find(({ route, times }) => {
    const [method, part = ''] = route.split(' ');
    return times > 0 && method === request.method && request.path.includes(part);
  });
  if (rule) rule.times--;
  return rule;
}

/** Options: `repo` (a TestRepo), `name`, `isPrivate`, and more `tokens` in the form of those in state.ts. */
export async function startGitHub(options) {
  const github = new TestGitHub(options);
  const server = createServer((request, response) => {
    github.handle(request, response).catch((error) => response.writeHead(400).end(`Test server: ${error.stack}`));
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  github.url = `http://127.0.0.1:${(server.address() as any).port}`;
  return github;
}
