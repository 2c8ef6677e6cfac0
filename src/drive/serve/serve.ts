import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { RunProgress } from '../../report/index.js';
import { type Environment, UserError, codeOf, createRedactor, messageOf, plural, setting } from '../../system/index.js';
import { type ProjectOptions, headOf, openProject, startingBranch } from '../project/project.js';
import { RunBusy, lockRun } from '../project/run-lock.js';
import { type ServedWorkflows, readAllowed } from './allowed-workflows.js';
import { API_TOKEN, type Api, respond } from './routes.js';
import { TaskStore } from './task-store.js';
import { TaskWorker } from './task-worker.js';
import { Tasks } from './tasks.js';

const HOST = '127.0.0.1';
/** A shorter value is not masked in logs, since it would match ordinary words. */
const SHORTEST_TOKEN = 12;
const MAKE_TOKEN = `export ${API_TOKEN}=$(openssl rand -hex 32)`;
const MOST_CONNECTIONS = 256;
const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 30_000, connectionsCheckingInterval: 5000 };

export interface ServeOptions {
  workflows: ServedWorkflows;
  /** 0 takes any that is free. */
  port: number;
  /** How many runs work at once. */
  concurrency: number;
  onListening: (server: { url: string; branch: string; workflows: string[] }) => void;
  onRunProgress: (run: string, event: RunProgress) => void;
}

/** Serves the task API until the signal aborts. Its runs are then interrupted, for the next server to take up. */
export async function serve(
  given: ProjectOptions,
  { workflows, port, onListening, ...rest }: ServeOptions,
): Promise<void> {
  const token = readToken(given.env ?? process.env);
  const options = { ...given, withheld: [token] };
  const project = await openProject(options);
  const { signal, onWarning } = project;
  const branch = await startingBranch(project);
  if (branch === null) throw new UserError('Tasks start from the tip of a branch, and HEAD is on none. Check one out.');
  await headOf(project);
  const allowed = await readAllowed(project, workflows);
  const store = new TaskStore(project.stateDir);
  await store.makeFolder();
  const unlock = await lockRun(store.dir).catch((error: unknown) => {
    if (!(error instanceof RunBusy)) throw error;
    throw new UserError(`Another server has this clone's tasks: ${error.owner}. Use that one, or stop it first.`);
  });
  const worker = new TaskWorker(project, store, { ...rest, options, branch, allowed });
  try {
    const left = await worker.takeUpUnfinished();
    const api = { tasks: new Tasks(worker), token, redactor: createRedactor(project.env), onWarning };
    const { url, close } = await listen(api, port);
    onListening({ url, branch, workflows: allowed.map(({ name }) => name) });
    if (left > 0) project.onProgress({ kind: 'notice', text: `Taking up ${plural(left, 'unfinished task')}.` });
    worker.queue.open();
    if (!signal.aborted) await once(signal, 'abort');
    await Promise.all([worker.queue.close(), close()]);
  } finally {
    await unlock();
  }
}

function readToken(env: Environment): string {
  const token = setting(env, API_TOKEN)?.trim();
  if (!token)
    throw new UserError(
      `${API_TOKEN} is not set, and without it anyone on this machine could start a run. To make one: ${MAKE_TOKEN}`,
    );
  if (token.length < SHORTEST_TOKEN || !/^[ -~]+$/.test(token))
    throw new UserError(
      `${API_TOKEN} must be at least ${SHORTEST_TOKEN} characters, all plain ASCII. To make one: ${MAKE_TOKEN}`,
    );
  return token;
}

async function listen(api: Api, port: number): Promise<{ url: string; close: () => Promise<void> }> {
  const { createServer } = await import('node:http');
  const replies = new Set<Promise<void>>();
  const server: Server = createServer(TIMEOUTS, (request, response) => {
    const reply = respond(api, request, response).catch((error: unknown) => api.onWarning(messageOf(error)));
    replies.add(reply);
    void reply.then(() => replies.delete(reply));
  });
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(port, HOST), 'listening').catch((error: unknown) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'another program has it' : messageOf(error);
    throw new UserError(`Cannot listen on port ${port}: ${cause}. Choose another with --port.`);
  });
  server.on('error', (error) => api.onWarning(messageOf(error)));
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      // A caller that loses its reply can send the request again. What a request began is finished before the lock goes.
      server.closeAllConnections();
      await Promise.all(replies);
    },
  };
}
