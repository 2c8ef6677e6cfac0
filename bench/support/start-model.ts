import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { chat } from '../../__tests__/support/model-server/chat.js';
import { messages } from '../../__tests__/support/model-server/messages.js';
import { responses } from '../../__tests__/support/model-server/responses.js';
import { tokensIn } from '../../__tests__/support/model-server/rules.js';
import { messageOf } from '../../src/system/errors.js';

const ROUTES = new Map<string, Pick<typeof chat | typeof messages | typeof responses, 'whole' | 'stream'>>([
  ['/v1/messages', messages],
  ['/v1/responses', responses],
  ['/v1/chat/completions', chat],
]);

export type Script = (body: string) => { text?: string; call?: { name: string; input: unknown } };

export interface Pace {
  /** Until the headers and the stream's first event, which a real service sends once it has read the prompt. */
  firstByteMs: number;
  /** Until the last event. Those between are evenly spaced. */
  totalMs: number;
}

export interface Model {
  url: string;
  /** The body of each request that was answered. */
  requests: string[];
  close: () => void;
}

/**
 * A loopback model. It writes replies as the tests' server does, but takes the settings that other tools send and
 * that one refuses, such as `temperature`.
 */
export async function startModel(script: Script, pace: Pace = { firstByteMs: 0, totalMs: 0 }): Promise<Model> {
  const requests: string[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const protocol = ROUTES.get(request.url?.split('?')[0] ?? '');
    if (!protocol || request.method !== 'POST') return void response.writeHead(404).end();
    const body = await readText(request);
    const start = performance.now();
    const until = async (ms: number): Promise<void> => {
      const left = start + ms - performance.now();
      if (left > 0) await sleep(left);
    };
    const raw = JSON.parse(body);
    const { text = '', call } = script(body);
    const serial = requests.push(body);
    const calls = call ? [{ id: `call_${serial}`, name: call.name, arguments: JSON.stringify(call.input) }] : [];
    const usage = { input: tokensIn(body), cached: 0, output: tokensIn(text) };
    const reply = { serial, text, calls, usage, refusal: undefined, cut: false };

    await until(raw.stream ? pace.firstByteMs : pace.totalMs);
    response.writeHead(200, { 'content-type': raw.stream ? 'text/event-stream' : 'application/json' });
    if (!raw.stream) return void response.end(JSON.stringify(protocol.whole(reply, raw)));
    const stream = protocol.stream(reply, raw);
    const events = [...stream.body, ...stream.ending];
    for (const [i, event] of events.entries()) {
      await until(pace.firstByteMs + ((pace.totalMs - pace.firstByteMs) * i) / (events.length - 1));
      response.write(frame(event));
    }
    response.end();
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(400).end(messageOf(error));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}

function frame(event: string | object): string {
  if (typeof event === 'string') return `data: ${event}\n\n`;
  return `${'type' in event ? `event: ${String(event.type)}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
