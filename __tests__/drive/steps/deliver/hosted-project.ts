import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';
import { command, driveProject } from '../../../support/drive.js';
import { TOKENS, startGitHub } from '../../../support/github-server.js';
import { cleanEnv } from '../../../support/temp-dir.js';

export const BUILD = command('build', 'echo built > a.txt; touch "$OUTSIDE/built"');
export const VERIFY = { name: 'verify', type: 'verify', commands: ['cat a.txt'], dependsOn: ['build'] };
export const DELIVER = { name: 'deliver', type: 'deliver', dependsOn: ['verify'] };

export const loginOf = (token) => Buffer.from(`x-access-token:${token}`).toString('base64');

/** A drive project whose origin is a bare repository, which the loopback GitHub serves as `acme/shop`. */
export async function hostedProject(steps: object[] = [BUILD, VERIFY, DELIVER], file = {}) {
  const project = driveProject(steps, file);
  const remote = project.repo.clone('--bare');
  project.repo.git('remote', 'add', 'origin', remote.url);
  const github: any = await startGitHub({ repo: remote });
  const env = { ...github.env, GITHUB_REPOSITORY: 'acme/shop', GITHUB_TOKEN: TOKENS.actions };
  return {
    ...project,
    remote,
    github,
    env,
    run: (more = {}, ...flags) => project.drive(['run', 'drive.yaml', ...flags], { ...env, ...more }),
    resume: () => project.drive(['resume', 'latest'], env),
    pulls: (): any[] => [...github.issues.values()],
    branches: () => remote.git('for-each-ref', '--format=%(refname:short)', 'refs/heads/drive'),
  };
}

const servers = [];
afterAll(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** Serves a repository over HTTP on loopback. Anyone may read; a push takes this token, in one header. */
export async function serveGit(repo, token) {
  const answer = async (request, response) => {
    const [path, query = ''] = request.url.split('?');
    const input = await buffer(request);
    const logins = request.headersDistinct.authorization ?? [];
    if (logins.length > 1) return void response.writeHead(400).end();
    if (request.url.includes('git-receive-pack') && logins[0] !== `Basic ${loginOf(token)}`)
      return void response.writeHead(403).end();
    const env = cleanEnv({
      GIT_PROJECT_ROOT: repo.dir,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'test',
      PATH_INFO: path.replace('/acme/shop', ''),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'] ?? '',
    });
    const { stdout } = spawnSync('git', ['http-backend'], { env, input });
    const end = stdout.indexOf('\r\n\r\n');
    const type = /Content-Type: (.*)/.exec(stdout.subarray(0, end).toString())?.[1] ?? 'text/plain';
    response.writeHead(200, { 'content-type': type }).end(stdout.subarray(end + 4));
  };
  const server = createServer((request, response) => void answer(request, response));
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as any).port}`;
}
