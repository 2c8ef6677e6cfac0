import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';
import { cleanEnv } from './temp-dir.js';

const servers = [];

afterAll(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Serves the repositories of `createHost` as private ones, to `token` alone. `redirectTo` sends every request away. */
export async function startGitServer({ dir }, token, redirectTo?) {
  const tokens = [];
  async function handle(request, response) {
    const login = request.headers.authorization?.replace('Basic ', '') ?? '';
    const given = Buffer.from(login, 'base64').toString().split(':')[1] ?? null;
    tokens.push(given);
    if (redirectTo) return response.writeHead(301, { location: redirectTo + request.url }).end();
    if (given !== token) return response.writeHead(given === null ? 401 : 404).end();
    const [path, query = ''] = request.url.split('?');
    const env = cleanEnv({
      GIT_PROJECT_ROOT: dir,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'],
      PATH_INFO: path.replace(/\.git\/(info|git-)/, '/$1'),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    });
    const backend = spawn('git', ['http-backend'], { env });
    request.pipe(backend.stdin);
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const head = output.toString('latin1', 0, end).split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(head.map((line) => line.split(': ')));
    return response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
  }
  const server = createServer((request, response) => {
    handle(request, response).catch((error) => response.writeHead(500).end(`Test server: ${error.stack}`));
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as any).port}`, tokens };
}
