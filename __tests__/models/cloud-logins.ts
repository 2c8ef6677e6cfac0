// Each way of signing in to a cloud, as the variables and files that it leaves behind. Every address is on loopback.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach } from '@jest/globals';
import { AWS } from '../support/model-server/bedrock.js';
import { PROOFS, serviceKey, startTokenHosts } from '../support/model-server/token-hosts.js';
import { tempDir } from '../support/temp-dir.js';

/** Takes away the credentials that the model server's own `env` holds. */
export const SIGNED_OUT = { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '', CLOUDSDK_AUTH_ACCESS_TOKEN: '' };
export const GCLOUD_LOGIN = '.config/gcloud/application_default_credentials.json';

const started = [];
afterEach(() => Promise.all(started.splice(0).map((hosts) => hosts.close())));

export async function tokenHosts() {
  started.push(await startTokenHosts());
  return started.at(-1);
}

/** A home folder with these files. An object is written as JSON. */
export function homeWith(files) {
  const home = tempDir();
  for (const [path, content] of Object.entries<any>(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(
      join(home, path),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return home;
}

export const awsKeys = ({ id, secret, token }) => ({
  AWS_ACCESS_KEY_ID: id,
  AWS_SECRET_ACCESS_KEY: secret,
  AWS_SESSION_TOKEN: token ?? '',
});

export const profileKeys = ({ id, secret }) => `aws_access_key_id = ${id}\naws_secret_access_key = ${secret}\n`;
export const USER_PROFILE = profileKeys(AWS.user);

export const credentialsFile = (content) => ({
  GOOGLE_APPLICATION_CREDENTIALS: join(homeWith({ 'key.json': content }), 'key.json'),
});

/** What google-github-actions/auth writes. */
export const workloadIdentity = (url, more = {}) => ({
  type: 'external_account',
  audience: '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/github/providers/acme',
  subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
  token_url: `${url}/google-sts`,
  credential_source: {
    url: `${url}/github-oidc`,
    headers: { Authorization: `Bearer ${PROOFS.job}` },
    format: { type: 'json', subject_token_field_name: 'value' },
  },
  ...more,
});

/** What `gcloud auth application-default login` writes, and a token host. */
export const userLogin = (url, more = {}) => ({
  type: 'authorized_user',
  client_id: 'id',
  client_secret: 'secret',
  refresh_token: PROOFS.refresh,
  token_uri: `${url}/oauth`,
  ...more,
});

export const serviceAccount = (url, more = {}) => ({
  type: 'service_account',
  client_email: 'reviewer@acme.test',
  private_key: serviceKey().privateKey.export({ type: 'pkcs8', format: 'pem' }),
  token_uri: `${url}/oauth`,
  ...more,
});
