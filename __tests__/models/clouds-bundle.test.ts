// Whole reviews through the bundle. The SDKs read some addresses only from `process.env`, so each needs its own process.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { lens } from '../support/in-process.js';
import { AWS } from '../support/model-server/bedrock.js';
import { PROOFS } from '../support/model-server/token-hosts.js';
import { createRepo } from '../support/repo.js';
import { UPHELD, blocker, isChallenge } from '../support/review.js';
import { bundleDir, run, runCli } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';
import {
  SIGNED_OUT,
  USER_PROFILE,
  awsKeys,
  credentialsFile,
  homeWith,
  tokenHosts,
  workloadIdentity,
} from './cloud-logins.js';
import { read, serve } from './harness.js';

const SPECS = {
  anthropic: 'anthropic',
  bedrock: 'bedrock:eu.anthropic.claude-sonnet-5-6',
  vertex: 'vertex:claude-sonnet-5-6',
  azure: 'openai:reviews',
  gemini: 'compatible:gemini-3-pro',
};
const TWICE = blocker({ title: 'Sends twice', path: 'pay.js', quote: 'sendTwice(order);' });
const BLOCKED = {
  code: 1,
  refused: [],
  warnings: null,
  result: { verdict: 'fail', findings: [{ title: TWICE.title }] },
};

/** The model reads a file and raises a blocker, which the challenge upholds. */
async function review(service, login = (_url) => ({}), via = runCli) {
  const repo = createRepo();
  repo.commit('Pay', { 'pay.js': `${TWICE.quote}\n` });
  const { env, refused } = await serve((request) => {
    if (isChallenge(request)) return UPHELD;
    return request.turn === 0
      ? { calls: [read('pay.js')] }
      : { text: JSON.stringify({ summary: 'No.', findings: [TWICE] }) };
  });
  const { url } = await tokenHosts();
  const hosts = {
    AWS_ENDPOINT_URL: url,
    AWS_ENDPOINT_URL_STS: `${url}/sts`,
    AWS_ENDPOINT_URL_SSO: `${url}/sso`,
    AWS_EC2_METADATA_SERVICE_ENDPOINT: url,
    GCE_METADATA_HOST: url,
  };
  const args = ['--base', 'HEAD~1', '--lens', 'structure', '--model', SPECS[service]];
  const { code, stderr, report } = await lens(repo, args, { ...env[service], ...hosts, ...login(url) }, { via });
  return { code, warnings: stderr.match(/.*Warning.*/g), refused, result: report?.lenses[0] };
}

/** Text that only the code of that cloud's SDK holds. */
const MARKS = {
  bedrock: /AnthropicBedrock\/JS|CredentialsProviderError/,
  vertex: /AnthropicVertex\/JS|computeMetadata/,
};

/** The command line, in a copy of the bundle that lacks the SDKs of these clouds. */
function without(...clouds) {
  const copy = tempDir(dirname(bundleDir()));
  cpSync(bundleDir(), copy, { recursive: true });
  const scripts = readdirSync(copy).filter((name) => name.endsWith('.js'));
  const gone = clouds.map((cloud) =>
    scripts.filter((name) => MARKS[cloud].test(readFileSync(join(copy, name), 'utf8'))),
  );
  expect(gone).not.toContainEqual([]);
  for (const name of gone.flat()) rmSync(join(copy, name), { force: true });
  return (args, options) => run(process.execPath, [join(copy, 'cli.js'), ...args], options);
}

test.each<any>([
  ['bedrock', () => awsKeys(AWS.session), 'vertex'],
  ['vertex', (url) => ({ ...SIGNED_OUT, ...credentialsFile(workloadIdentity(url)) }), 'bedrock'],
])("%s reviews a change after its cloud's sign-in action, without the other's SDK", async (service, login, other) => {
  expect(await review(service, login, without(other))).toMatchObject(BLOCKED);
});

for (const service of ['anthropic', 'azure', 'gemini']) {
  slowTest(`${service} reviews a change with neither cloud's SDK`, async () => {
    expect(await review(service, undefined, without('bedrock', 'vertex'))).toMatchObject(BLOCKED);
  });
}

const profile = (text, files = {}) => ({
  AWS_PROFILE: 'dev',
  HOME: homeWith({ '.aws/config': `[profile dev]\n${text}`, ...files }),
});

function singleSignOn(expiresAt) {
  const session = '[sso-session acme]\nsso_start_url = http://127.0.0.1/start\nsso_region = us-east-1\n';
  const cache = `.aws/sso/cache/${createHash('sha1').update('acme').digest('hex')}.json`;
  return profile(`sso_session = acme\nsso_account_id = 1\nsso_role_name = Reviewer\n${session}`, {
    [cache]: { accessToken: PROOFS.sso, expiresAt },
  });
}

const ROLE = 'arn:aws:iam::123456789012:role/reviewer';
const PRINTED = JSON.stringify({ Version: 1, AccessKeyId: AWS.user.id, SecretAccessKey: AWS.user.secret });

for (const [service, name, login] of <any[]>[
  ['bedrock', 'single sign-on', () => singleSignOn('2999-01-01T00:00:00Z')],
  [
    'bedrock',
    'a role that a profile assumes',
    () => profile(`role_arn = ${ROLE}\nsource_profile = me\n[profile me]\n${USER_PROFILE}`),
  ],
  ['bedrock', "a profile's program", () => profile(`credential_process = echo '${PRINTED}'`)],
  [
    'bedrock',
    'a web identity',
    () => ({ AWS_ROLE_ARN: ROLE, AWS_WEB_IDENTITY_TOKEN_FILE: join(homeWith({ token: PROOFS.oidc }), 'token') }),
  ],
  // In these two the metadata address is the loopback one that `review` sets.
  ['bedrock', "an EC2 machine's role", () => ({ AWS_EC2_METADATA_DISABLED: 'false' })],
  ['vertex', "a machine's service account", () => ({ METADATA_SERVER_DETECTION: 'ping-only' })],
  ['vertex', 'a proxy in the environment', (url) => ({ ...credentialsFile(workloadIdentity(url)), HTTPS_PROXY: url })],
]) {
  slowTest(`${service} signs in with ${name}`, async () => {
    expect(await review(service, (url) => ({ ...SIGNED_OUT, ...login(url) }))).toMatchObject(BLOCKED);
  });
}

slowTest("a single sign-on that has lapsed is an error, and the machine's role does not stand in", async () => {
  const login = () => ({ ...SIGNED_OUT, ...singleSignOn('2020-01-01T00:00:00Z'), AWS_EC2_METADATA_DISABLED: 'false' });
  const error = expect.stringMatching(/could not sign in to AWS.*aws sso login --profile dev/);
  expect(await review('bedrock', login)).toMatchObject({ code: 2, result: { error } });
});

test("the bundle holds the licences of the clouds' packages", () => {
  const entries = readFileSync(join(bundleDir(), 'licences.txt'), 'utf8')
    .split(/^-{80}$/m)
    .map((entry) => entry.trim());
  const ofClouds = entries.filter((entry) => /^(@anthropic-ai|@aws|@smithy|google-|gaxios|gcp-)/.test(entry));
  expect(ofClouds.map((entry) => entry.split(' ')[0])).toEqual(
    expect.arrayContaining(['@anthropic-ai/bedrock-sdk', '@anthropic-ai/vertex-sdk', 'google-auth-library']),
  );
  expect(ofClouds.filter((entry) => entry.includes('holds no licence text'))).toEqual([]);
});
