import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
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
  const url = await listen(async (request, response) => {
    const given = tokenOf(request);
    tokens.push(given);
    if (redirectTo) return response.writeHead(301, { location: redirectTo + request.url }).end();
    if (given !== token) return response.writeHead(given === null ? 401 : 404).end();
    const path = request.url.split('?')[0].replace(/\.git\/(info|git-)/, '/$1');
    return runBackend(request, response, { GIT_PROJECT_ROOT: dir, PATH_INFO: path });
  });
  return { url, tokens };
}

/** Without `workflows: write`, each workflow file that a push brings must be the same on some branch already. */
const WORKFLOWS_RULE = `#!/bin/sh
[ "$MAY_WRITE_WORKFLOWS" = true ] && exit 0
files() { git ls-tree -r "$1" .github/workflows; }
known=$(for tip in $(git for-each-ref --format='%(objectname)' refs/heads); do files "$tip"; done)
while read -r old new ref; do
  case $new in *[!0]*) ;; *) continue ;; esac
  for commit in "$new" $(git rev-list "$new" --not --branches); do
    path=$(files "$commit" | grep -vxF -e "$known" | cut -f2 | head -n 1)
    [ -z "$path" ] && continue
    echo "refusing to allow a GitHub App to create or update workflow \\\`$path\\\` without \\\`workflows\\\` permission"
    exit 1
  done
done
`;

/**
 * Serves the bare repository of a loopback GitHub, and returns its address. Anyone may read. A push takes a token that
 * has not expired and may write, and is held to GitHub's rule for workflow files.
 */
export async function serveAsGitHub(github) {
  writeFileSync(join(github.repo.dir, 'hooks/pre-receive'), WORKFLOWS_RULE, { mode: 0o755 });
  const url = await listen(async (request, response) => {
    const permissions = github.accountOf(tokenOf(request))?.permissions;
    if (
      request.url.includes('git-receive-pack') &&
      (permissions?.contents ?? permissions?.['pull-requests']) !== 'write'
    )
      return response.writeHead(permissions ? 403 : 401).end();
    return runBackend(request, response, {
      GIT_PROJECT_ROOT: github.repo.dir,
      PATH_INFO: request.url.split('?')[0].slice(github.name.length + 1),
      REMOTE_USER: 'test',
      MAY_WRITE_WORKFLOWS: String(permissions?.workflows === 'write'),
    });
  });
  return `${url}/${github.name}`;
}

function tokenOf(request) {
  const login = request.headers.authorization?.replace('Basic ', '') ?? '';
  return Buffer.from(login, 'base64').toString().split(':')[1] ?? null;
}

async function runBackend(request, response, variables) {
  const env = cleanEnv({
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol'],
    QUERY_STRING: request.url.split('?')[1] ?? '',
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    ...variables,
  });
  const backend = spawn('git', ['http-backend'], { env });
  request.pipe(backend.stdin);
  const output = await buffer(backend.stdout);
  const end = output.indexOf('\r\n\r\n');
  const head = output.toString('latin1', 0, end).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(head.map((line) => line.split(': ')));
  return response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
}

async function listen(handle) {
  const server = createServer((request, response) => {
    handle(request, response).catch((error) => response.writeHead(500).end(`Test server: ${error.stack}`));
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as any).port}`;
}
