// The hosts that give a cloud's short-lived credentials, on one loopback port.
import { createVerify, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { AWS } from './bedrock.js';
import { GOOGLE } from './vertex.js';

export const PROOFS = {
  job: 'job-request-token',
  oidc: 'job-oidc-token',
  refresh: 'user-refresh-token',
  sso: 'sso-token',
};

let keyPair;
export const serviceKey = () => (keyPair ??= generateKeyPairSync('rsa', { modulusLength: 2048 }));

function isSigned(jwt) {
  const [head, claims, signature = ''] = jwt.split('.');
  return createVerify('RSA-SHA256').update(`${head}.${claims}`).verify(serviceKey().publicKey, signature, 'base64url');
}

const inAnHour = () => new Date(Date.now() + 3_600_000);
const { id, secret, token } = AWS.session;
const role = () => ({
  AccessKeyId: id,
  SecretAccessKey: secret,
  Token: token,
  Expiration: inAnHour(),
  Code: 'Success',
});
const granted = (access_token) => ({ access_token, token_type: 'Bearer', expires_in: 3600 });

const STS_REFUSAL =
  '<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not authorized</Message></Error></ErrorResponse>';
const OAUTH_REFUSAL = { error: 'invalid_grant', error_description: 'Token has been expired or revoked.' };

/** By path. Each gives its reply, or false to refuse. */
const HOSTS = {
  '/sts/': (headers, form) => {
    const action = form.get('Action');
    const isUser = action === 'AssumeRole' && headers.authorization.includes(`${AWS.user.id}/`);
    const credentials = `<AccessKeyId>${id}</AccessKeyId><SecretAccessKey>${secret}</SecretAccessKey><SessionToken>${token}</SessionToken><Expiration>${inAnHour().toISOString()}</Expiration>`;
    return (
      (isUser || form.get('WebIdentityToken') === PROOFS.oidc) &&
      `<${action}Response><${action}Result><Credentials>${credentials}</Credentials></${action}Result></${action}Response>`
    );
  },
  '/sso/federation/credentials': (headers) =>
    headers['x-amz-sso_bearer_token'] === PROOFS.sso && {
      roleCredentials: { accessKeyId: id, secretAccessKey: secret, sessionToken: token, expiration: +inAnHour() },
    },
  '/container': (headers) => headers.authorization === PROOFS.job && role(),
  '/latest/api/token': () => PROOFS.job,
  '/latest/meta-data/iam/security-credentials/': () => 'reviewer',
  '/latest/meta-data/iam/security-credentials/reviewer': (headers) =>
    headers['x-aws-ec2-metadata-token'] === PROOFS.job && role(),

  '/github-oidc': (headers) => headers.authorization === `Bearer ${PROOFS.job}` && { value: PROOFS.oidc },
  '/google-sts': (_, form) => form.get('subject_token') === PROOFS.oidc && granted(GOOGLE.token),
  '/v1/projects/-/serviceAccounts/reviewer@acme.test:generateAccessToken': (headers) =>
    headers.authorization === `Bearer ${GOOGLE.token}` && { accessToken: GOOGLE.token, expireTime: inAnHour() },
  '/oauth': (_, form) =>
    (form.has('assertion') ? isSigned(form.get('assertion')) : form.get('refresh_token') === PROOFS.refresh) &&
    granted(GOOGLE.token),
  '/computeMetadata/v1/instance': () => 'instance',
  '/computeMetadata/v1/instance/service-accounts/default/token': (headers) =>
    headers['metadata-flavor'] === 'Google' && granted(GOOGLE.token),
};

/** `asked` holds the path of each request. As a proxy, the server leads only to itself. */
export async function startTokenHosts() {
  const asked: string[] = [];
  async function answer(request, response) {
    const [path] = request.url.split('?');
    asked.push(path);
    const reply = HOSTS[path]?.(request.headers, new URLSearchParams(await readText(request)));
    const body = reply || (path === '/sts/' ? STS_REFUSAL : OAUTH_REFUSAL);
    const type = typeof body === 'string' ? 'text/plain' : 'application/json';
    response.writeHead(reply ? 200 : 400, { 'content-type': type, 'metadata-flavor': 'Google' });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }
  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  const port = () => (server.address() as any).port;
  server.on('connect', (_, socket) => {
    const upstream = connect(port(), '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(socket, upstream, socket, () => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${port()}`, asked, close };
}
