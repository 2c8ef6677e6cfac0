// A GitHub App that is installed on the repository.
//
//   const app = installApp(github);     // { clientId, privateKey, env }; mutable: permissions, installed
//   app.tokens                          // every token that it has made, oldest first
import { generateKeyPairSync, verify } from 'node:crypto';
import { jwt } from '../fake-secrets.js';

const refuse = (status, message) => ({ status, body: { message } });
const APP_ID = 4242;
let keys;

export function installApp(
  github,
  permissions: object = { contents: 'write', pull_requests: 'write', issues: 'write' },
) {
  keys ??= generateKeyPairSync('rsa', { modulusLength: 2048 });
  const [clientId, privateKey] = ['Iv23liTestApp', keys.privateKey.export({ type: 'pkcs1', format: 'pem' })];
  const env = { REVIEW_SWARM_APP_CLIENT_ID: clientId, REVIEW_SWARM_APP_PRIVATE_KEY: privateKey };
  return (github.app = { clientId, privateKey, env, permissions, installed: true, tokens: [] as any[] });
}

function isSignedByApp({ app }, token) {
  const [header, payload, signature] = token?.split('.') ?? [];
  if (!app || !signature) return false;
  if (!verify('sha256', Buffer.from(`${header}.${payload}`), keys.publicKey, Buffer.from(signature, 'base64url')))
    return false;
  const { iss, iat, exp } = JSON.parse(Buffer.from(payload, 'base64url').toString());
  const now = Date.now() / 1000;
  return [app.clientId, APP_ID].includes(iss) && iat <= now && now < exp && exp <= now + 600;
}

function createToken(github, { permissions = github.app.permissions, repositories }: any) {
  const { app } = github;
  if (Object.entries(permissions).some(([name, level]) => ![level, 'write'].includes(app.permissions[name])))
    return refuse(422, 'The permissions requested are not granted to this installation.');
  if (repositories?.some((name) => name !== github.name.split('/')[1]))
    return refuse(422, 'There is at least one repository that does not exist or is not accessible.');
  const token = `ghs_${APP_ID}_${jwt({ installation: 7, number: app.tokens.length })}`;
  const expiresAt = Date.now() + 3_600_000;
  const granted = { issues: 'none', ...permissions, metadata: 'read', 'pull-requests': permissions.pull_requests };
  github.accounts[token] = { login: 'driver[bot]', permissions: granted, expiresAt };
  app.tokens.push({ token, permissions, repositories });
  return { status: 201, body: { token, expires_at: new Date(expiresAt).toISOString(), permissions } };
}

export const appRoutes = {
  has: (github, { path }) => path === `/repos/${github.name}/installation` || path.startsWith('/app/'),

  answer(github, { method, path, token, body }) {
    if (!isSignedByApp(github, token)) return refuse(401, 'A JSON web token could not be decoded');
    if (!github.app.installed) return refuse(404, 'Not Found');
    if (method === 'GET') return { status: 200, body: { id: 7, permissions: github.app.permissions } };
    return path === '/app/installations/7/access_tokens' ? createToken(github, body ?? {}) : refuse(404, 'Not Found');
  },
};
