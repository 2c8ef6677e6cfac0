import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { AWS, bedrock } from './model-server/bedrock.js';
import { chat } from './model-server/chat.js';
import { AZURE_KEY, GEMINI_KEY, azure, gemini } from './model-server/gateways.js';
import { messages } from './model-server/messages.js';
import { responses } from './model-server/responses.js';
import { Refusal, refuseIf, tokensIn } from './model-server/rules.js';
import { GOOGLE, vertex } from './model-server/vertex.js';

export interface ModelRequest {
  protocol: 'anthropic' | 'openai' | 'compatible';
  model: string;
  system: string;
  /** All user text, without tool results. */
  text: string;
  /** The user text since the model's last reply. */
  lastText: string;
  /** The answers to the calls of the model's last reply, in the order sent. */
  toolResults: { id: string; output: string; isError: boolean }[];
  /** How many replies the conversation already holds. */
  turn: number;
  tools: { name: string; description: string; parameters: any }[];
  raw: any;
  url: string;
  headers: any;
}

export interface ModelAnswer {
  text?: string;
  /** `arguments` is sent as written, so it can be empty or broken. */
  calls?: { name: string; input?: unknown; arguments?: string }[];
  /** An HTTP error, with `message`, `code` and `headers`. */
  status?: number;
  message?: string;
  code?: string;
  /** With `status`, the whole body, in place of the protocol's own. */
  body?: unknown;
  /** For Chat Completions, exactly these chunks. */
  chunks?: unknown[];
  headers?: Record<string, string>;
  /** The model declines, in these words. */
  refusal?: string;
  /** `text` ends at the token limit. */
  cut?: boolean;
  /** The protocol's own error for a prompt that is too long. */
  overflow?: boolean;
  /** The connection is reset before any header. */
  reset?: boolean;
  /** After `text`, the stream is closed cleanly (true), is reset, goes silent, or carries an error or an overload. */
  stop?: true | 'reset' | 'hang' | 'error' | 'overloaded';
  /** Milliseconds before the headers. `Infinity` never answers. */
  delay?: number;
  /** The stream's headers are sent, and its events wait for what this returns. */
  beforeEvents?: () => Promise<unknown>;
  /** Plain JSON, even when a stream was asked for. */
  plain?: boolean;
  /** Null reports none. The default is a token for every four characters. */
  usage?: { input: number; cached?: number; output: number } | null;
}

export const KEYS = { anthropic: 'loopback-anthropic-key', openai: 'loopback-openai-key' };
const ROUTES = { '/v1/messages': messages, '/v1/responses': responses, '/v1/chat/completions': chat };
const pathOf = (request) => request.url.split('?')[0];

/**
 * Who serves a protocol. `admit` checks the credentials and gives the request in the protocol's own form. A service may
 * also have its own `errorHeaders`, `contentType` and `frame`.
 */
function serviceOf(request) {
  const path = pathOf(request);
  const hosted = [bedrock, vertex, azure, gemini].find(({ route }) => route.test(path));
  if (hosted) return hosted;
  const protocol = ROUTES[path] ?? chat;
  function admit({ headers }, body) {
    refuseIf(!(path in ROUTES), `No route ${request.url}`, 404);
    const key = headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, '');
    refuseIf(!protocol.keys(KEYS).includes(key), `Incorrect API key provided: ${key}`, 401);
    refuseIf(headers['anthropic-workspace-id'] === '', 'anthropic-workspace-id must not be blank');
    return JSON.parse(body);
  }
  return { ...protocol, admit };
}

/**
 * A loopback server for the Messages, Responses and Chat Completions APIs, also as Bedrock, Vertex AI, Azure and Gemini
 * serve them. It refuses what the real ones refuse.
 * `requests` holds what reached the script, and `refused` the reasons for what did not.
 */
export async function startModelServer(script: (request: ModelRequest) => ModelAnswer | Promise<ModelAnswer>) {
  const requests: ModelRequest[] = [];
  const refused: string[] = [];
  const closing = new AbortController();

  async function handle(protocol, request, response) {
    refuseIf(request.method !== 'POST', `No route ${request.url}`, 404);
    const body = await readText(request);
    const raw = protocol.admit(request, body);
    refuseIf(!raw.model, 'model: Field required');
    for (const name of ['temperature', 'top_p', 'top_k']) refuseIf(name in raw, `${name} is not supported`);
    const choice = raw.tool_choice?.type ?? raw.tool_choice ?? 'auto';
    refuseIf(!['auto', 'none'].includes(choice), 'A forced tool_choice is not supported');
    const view = {
      protocol: protocol.name,
      model: raw.model,
      raw,
      url: request.url,
      headers: request.headers,
      ...protocol.read(raw),
    };
    requests.push(view);

    const answer = await script(view);
    if (answer.delay === Infinity) return;
    if (answer.delay) await sleep(answer.delay, null, { signal: closing.signal });
    if (answer.reset) return request.socket.resetAndDestroy();
    if (answer.overflow) return sendJson(response, 400, protocol.overflow);
    if (answer.status) {
      const error = protocol.error(answer.status, answer.message ?? 'Scripted failure', answer.code);
      return sendJson(response, answer.status, answer.body ?? error, {
        ...protocol.errorHeaders?.(answer.status, answer.code),
        ...answer.headers,
      });
    }
    const reply = complete(answer, body, requests.length);
    if (!raw.stream || answer.plain) return sendJson(response, 200, protocol.whole(reply, raw));
    response.writeHead(200, { 'content-type': protocol.contentType ?? 'text/event-stream' }).flushHeaders();
    await answer.beforeEvents?.();
    const events = answer.chunks ? { body: answer.chunks, ending: ['[DONE]'] } : protocol.stream(reply, raw);
    sendStream(response, protocol, events, answer.stop);
  }

  const server = createServer((request, response) => {
    const protocol = serviceOf(request);
    handle(protocol, request, response).catch((error) => {
      // Not a 500, which would be retried: a mistake in a script should show at once.
      const status = error instanceof Refusal ? error.status : 400;
      refused.push(error.message);
      sendJson(
        response,
        status,
        error.body ?? protocol.error(status, error.message, error.code),
        protocol.errorHeaders?.(status, error.code),
      );
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  const env = {
    anthropic: { ANTHROPIC_API_KEY: KEYS.anthropic, ANTHROPIC_BASE_URL: url },
    openai: { OPENAI_API_KEY: KEYS.openai, OPENAI_BASE_URL: `${url}/v1` },
    compatible: { OPENAI_BASE_URL: `${url}/v1` },
    // With these, no SDK tries a default host or a metadata address.
    bedrock: {
      ANTHROPIC_BEDROCK_BASE_URL: url,
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_REGION: AWS.region,
      AWS_ACCESS_KEY_ID: AWS.user.id,
      AWS_SECRET_ACCESS_KEY: AWS.user.secret,
    },
    vertex: {
      ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
      METADATA_SERVER_DETECTION: 'none',
      CLOUD_ML_REGION: GOOGLE.region,
      ANTHROPIC_VERTEX_PROJECT_ID: GOOGLE.project,
      CLOUDSDK_AUTH_ACCESS_TOKEN: GOOGLE.token,
    },
    azure: { OPENAI_API_KEY: AZURE_KEY, OPENAI_BASE_URL: `${url}/openai/v1` },
    gemini: { OPENAI_API_KEY: GEMINI_KEY, OPENAI_BASE_URL: `${url}/v1beta/openai` },
  };
  async function close() {
    closing.abort();
    await new Promise((resolve) => server.close(resolve).closeAllConnections());
  }
  return { url, env, requests, refused, close };
}

function complete(answer, body, serial) {
  const calls = (answer.calls ?? []).map((call, index) => ({
    id: `call_${serial}_${index}`,
    name: call.name,
    arguments: call.arguments ?? JSON.stringify(call.input ?? {}),
  }));
  const text = answer.text ?? '';
  const counted = { input: tokensIn(body), output: tokensIn(text + JSON.stringify(calls)) };
  const usage = answer.usage === null ? null : { cached: 0, ...(answer.usage ?? counted) };
  return { serial, text, calls, usage, refusal: answer.refusal, cut: answer.cut };
}

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function sendStream(response, protocol, { body, ending }, stop) {
  const frame = (event) =>
    `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  const last = stop ? [protocol.streamErrors[stop] ?? []].flat() : ending;
  response.write(
    Buffer.concat([...body, ...last].map((event) => Buffer.from((protocol.frame ?? frame)(event)))),
    () => {
      if (stop === 'reset') response.destroy();
      else if (stop !== 'hang') response.end();
    },
  );
}
