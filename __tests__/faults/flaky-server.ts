import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';

const send = (response, { status, type, body }) => response.writeHead(status, { 'content-type': type }).end(body);

/** What becomes of a request. `perform` does its work, and resolves to the reply. */
const HTTP_FAULTS = {
  reset: (response) => response.socket.resetAndDestroy(),
  '429': (response) => response.writeHead(429).end(),
  '5xx': (response) => response.writeHead(503).end(),
  'lost-reply': (response, perform) => perform().then(() => response.socket.resetAndDestroy()),
  async 'cut-body'(response, perform) {
    const { status, type, body } = await perform();
    response.writeHead(status, { 'content-type': type, 'content-length': body.length });
    response.write(body.subarray(0, body.length / 2), () => response.socket.end());
  },
};

const servers = [];
afterAll(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** Answers with `answer`, unless `chooseFault` names one of the faults above. */
export async function startFlakyServer(answer) {
  const flaky = { url: '', chooseFault: (_request, _body): string | undefined => undefined };
  const handle = async (request, response) => {
    const body = await buffer(request);
    // On a connection that it has used before, curl repeats a failed request by itself.
    response.setHeader('connection', 'close');
    const perform = () => answer(request, body);
    const fault = flaky.chooseFault(request, body);
    await (fault ? HTTP_FAULTS[fault](response, perform) : send(response, await perform()));
  };
  const server = createServer((request, response) => void handle(request, response));
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  flaky.url = `http://127.0.0.1:${(server.address() as any).port}`;
  return flaky;
}
