import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { plainLine, renderJson } from '../../report/index.js';
import { type Redactor, clip, messageOf, plainMessage } from '../../system/index.js';
import { Body } from './read-body.js';
import { Refusal } from './refusal.js';
import type { Tasks } from './tasks.js';

export const API_TOKEN = 'REVIEW_SWARM_API_TOKEN';

export interface Api {
  tasks: Tasks;
  token: string;
  redactor: Redactor;
  onWarning: (text: string) => void;
}

interface Route {
  method: 'GET' | 'POST';
  /** RUN stands for a run's id. */
  path: string;
  status: number;
  isPublic?: true;
  reply(api: Api, request: IncomingMessage, run: string): Promise<object>;
}

const ROUTES: Route[] = [
  { method: 'GET', path: '/health', status: 200, isPublic: true, reply: async () => ({ status: 'ok' }) },
  {
    method: 'POST',
    path: '/tasks',
    status: 202,
    async reply({ tasks, token }, request) {
      const body = await Body.read(request, ['task', 'workflow', 'id']);
      const task = body.requiredText('task');
      if (task.includes(token))
        throw new Refusal(400, 'The task holds the API token, which no step may see. Take it out.');
      return { run: await tasks.add({ task, workflow: body.text('workflow'), id: body.text('id') }) };
    },
  },
  { method: 'GET', path: '/tasks/RUN', status: 200, reply: ({ tasks }, _, run) => tasks.view(run) },
  {
    method: 'POST',
    path: '/tasks/RUN/answer',
    status: 202,
    async reply({ tasks }, request, run) {
      const body = await Body.read(request, ['answer', 'question', 'by']);
      await tasks.answer(run, { text: body.requiredText('answer'), question: body.count('question') }, personIn(body));
      return { run };
    },
  },
  {
    method: 'POST',
    path: '/tasks/RUN/cancel',
    status: 200,
    async reply({ tasks }, request, run) {
      const body = await Body.read(request, ['reason', 'by']);
      await tasks.cancel(run, body.text('reason'), personIn(body));
      return tasks.view(run);
    },
  },
];

/** The name is the caller's word, and whoever reads the journal should know that. */
function personIn(body: Body): string {
  const name = body.text('by');
  return name === undefined ? 'A caller of the API' : `${clip(plainLine(name), 100)} (through the API)`;
}

/** Answers one request, always in JSON. */
export async function respond(api: Api, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const send = (status: number, json: object, headers = {}): void => {
    const type = { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' };
    response.writeHead(status, { ...type, ...headers }).end(renderJson(json));
  };
  try {
    const { route, run } = findRoute(request, api.token);
    send(route.status, await route.reply(api, request, run));
  } catch (error) {
    const said = await api.redactor.text(plainMessage(error) ?? messageOf(error));
    if (error instanceof Refusal) return send(error.status, { error: said }, error.headers);
    api.onWarning(`A request failed: ${said}`);
    send(500, { error: said });
  }
}

function findRoute({ method, url = '', headers }: IncomingMessage, token: string): { route: Route; run: string } {
  const [, first = '', run = '', ...rest] = url.replace(/\/?(\?.*)?$/s, '').split('/');
  const path = ['', first, ...(run === '' ? [] : ['RUN']), ...rest].join('/');
  const route = ROUTES.find((each) => each.path === path);
  if (!route?.isPublic && !isSame(/^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '', token)) {
    const cure = `Send the header "Authorization: Bearer TOKEN", with the server's ${API_TOKEN}.`;
    throw new Refusal(401, `The token is missing or wrong. ${cure}`, { 'www-authenticate': 'Bearer' });
  }
  if (!route)
    throw new Refusal(
      404,
      `There is no such route. Use ${ROUTES.map((each) => `${each.method} ${each.path}`).join(', ')}.`,
    );
  if (route.method !== method)
    throw new Refusal(405, `Use ${route.method} for ${route.path}.`, { allow: route.method });
  return { route, run };
}

/** In constant time. Digests are compared, so that the length is not given away either. */
function isSame(given: string, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(token));
}
