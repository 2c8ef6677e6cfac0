import { afterEach, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { assignModels } from '../../src/models/assign-models.js';
import { ContextOverflow } from '../../src/models/model.js';
import { API_KEYS, CLOUDS } from '../../src/models/providers/all-providers.js';
import { UserError, createRedactor } from '../../src/system/index.js';
import { skipWaits } from '../support/clock.js';
import { AWS } from '../support/model-server/bedrock.js';
import { PROOFS } from '../support/model-server/token-hosts.js';
import { GOOGLE } from '../support/model-server/vertex.js';
import { slowTest } from '../support/tiers.js';
import {
  GCLOUD_LOGIN,
  SIGNED_OUT,
  USER_PROFILE,
  awsKeys,
  credentialsFile,
  homeWith,
  profileKeys,
  serviceAccount,
  tokenHosts,
  userLogin,
  workloadIdentity,
} from './cloud-logins.js';
import { converse, open, play, prompt, read, serve } from './harness.js';

skipWaits();
// Google's token exchange would go through this machine's proxy.
beforeEach(() => {
  jest.replaceProperty(process, 'env', {});
});
afterEach(() => jest.restoreAllMocks());

const ok = { text: 'ok' };
const answerSchema = { type: 'object', properties: {}, required: [], additionalProperties: false };
const asking = { prompt: { ...prompt, effort: 'max', answerSchema } };

describe.each([
  ['bedrock', 'arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-v1:0', 'Service Quotas'],
  ['vertex', 'claude-sonnet-4-5@20250929', 'IAM & Admin > Quotas'],
])('%s', (provider, model, quotaPage) => {
  test('is sent what anthropic is sent, and counts tokens alike', async () => {
    const usage = { input: 900, cached: 700, output: 30 };
    const script = [
      { calls: [read('a'), read('b')], usage },
      { text: 'é 🎯 done', usage },
    ];
    const [cloud, direct] = await Promise.all(
      [provider, 'anthropic'].map((each) => play(each, script, { model, ...asking })),
    );
    expect(cloud).toMatchObject({ answer: 'é 🎯 done', refused: [], notices: [], usage: direct.usage });
    expect(cloud.requests.map(({ raw }) => ({ ...raw, anthropic_version: undefined }))).toEqual(
      direct.requests.map(({ raw }) => raw),
    );
  });

  test.each([
    ['a fault', { status: 500 }],
    ['a stream that is reset', { text: '{', stop: 'reset' }],
    ['a stream that stops', { text: '{', stop: true }],
    ['an error in the stream', { text: '{', stop: 'error' }],
  ])('retries %s', async (_, fault) => {
    expect(await play(provider, [fault, ok])).toMatchObject({ answer: 'ok', usage: { requests: 2 } });
  });

  test.each([
    ['a 429', { status: 429, message: 'Quota exceeded. Please wait before trying again.' }],
    ['an overload in the stream', { text: '{', stop: 'overloaded' }],
  ])('waits out %s, and says where the quota is raised', async (_, fault) => {
    const { answer, notices } = await play(provider, [...Array(6).fill(fault), ok]);
    expect([answer, notices[0]]).toEqual(['ok', expect.stringContaining(quotaPage)]);
  });

  test('knows an overflow, and does without a schema that is not allowed', async () => {
    expect((await play(provider, [{ overflow: true }])).error).toBeInstanceOf(ContextOverflow);
    const refusal = { status: 400, message: 'Organization Policy: disallowed feature structured_outputs' };
    const { requests } = await play(provider, [refusal, ok], asking);
    expect(requests[1].raw.output_config).toEqual({ effort: 'max' });
  });

  test("keeps a gateway's query, and takes nothing from process.env", async () => {
    const [server, other] = await Promise.all([serve([ok]), serve([{ text: 'wrong server' }])]);
    jest.replaceProperty(process, 'env', {
      ...other.env[provider],
      ...awsKeys(AWS.expired),
      AWS_BEARER_TOKEN_BEDROCK: 'ambient',
      ANTHROPIC_API_KEY: 'ambient',
      ANTHROPIC_CUSTOM_HEADERS: 'x-extra: ambient',
      CLOUD_ML_REGION: 'ambient',
      GOOGLE_CLOUD_QUOTA_PROJECT: 'ambient',
    });
    const urlVariable = `ANTHROPIC_${provider.toUpperCase()}_BASE_URL`;
    const env = { ...server.env[provider], [urlVariable]: `${server.env[provider][urlVariable]}?team=a%2Fb` };
    expect(await converse(await open(`${provider}:m`, env))).toMatchObject({ answer: 'ok' });
    expect(server.requests[0].url).toMatch(/\?team=a%2Fb$/);
    expect(JSON.stringify(server.requests[0].headers)).not.toContain('ambient');
  });

  test('may be named by the config, and is never chosen by auto', async () => {
    const env = { ...(await serve([ok])).env[provider], AWS_BEARER_TOKEN_BEDROCK: AWS.apiKey };
    const lenses = ['history', 'structure'];
    const configured = { history: `${provider}:m` };
    const { byLens } = assignModels({ lenses, knownLenses: lenses, flags: [], configured, env, requireModel: false });
    expect([...byLens.values()]).toEqual([{ provider, model: 'm' }, null]);
  });
});

slowTest("Bedrock's frames have no blank line between them, and are not taken for one endless event", async () => {
  const piece = { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'a'.repeat(3001) } };
  const chunks = [
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...Array(1100).fill(piece),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
  ];
  expect((await play('bedrock', [{ chunks }])).answer).toHaveLength(3001 * 1100);
});

const NO_PROJECT = { ANTHROPIC_VERTEX_PROJECT_ID: '' };
const impersonating = (url) => ({
  service_account_impersonation_url: `${url}/v1/projects/-/serviceAccounts/reviewer@acme.test:generateAccessToken`,
});

test.each<any>([
  [
    'bedrock',
    'an API key, before any other',
    () => ({ ...awsKeys(AWS.expired), AWS_BEARER_TOKEN_BEDROCK: `${AWS.apiKey}\n` }),
  ],
  [
    'bedrock',
    'what configure-aws-credentials leaves',
    () => ({ ...awsKeys(AWS.session), AWS_DEFAULT_REGION: AWS.region, AWS_REGION: '' }),
  ],
  ['bedrock', 'the default profile', () => ({ HOME: homeWith({ '.aws/credentials': `[default]\n${USER_PROFILE}` }) })],
  [
    'bedrock',
    'a named profile and its region, saved on Windows',
    () => ({
      AWS_PROFILE: 'dev',
      AWS_REGION: '',
      HOME: homeWith({
        '.aws/config': `\uFEFF[profile dev]\r\nregion = ${AWS.region}\r\n`,
        '.aws/credentials': `[default]\n${profileKeys(AWS.expired)}[dev]\n${USER_PROFILE}`,
      }),
    }),
  ],
  [
    'bedrock',
    "a container's role",
    (url) => ({
      AWS_CONTAINER_CREDENTIALS_FULL_URI: `${url}/container`,
      AWS_CONTAINER_AUTHORIZATION_TOKEN: PROOFS.job,
    }),
  ],
  [
    'vertex',
    'what auth leaves',
    (url) => ({ ...credentialsFile(workloadIdentity(url)), ...NO_PROJECT, GOOGLE_CLOUD_PROJECT: GOOGLE.project }),
  ],
  ['vertex', 'the same through a service account', (url) => credentialsFile(workloadIdentity(url, impersonating(url)))],
  [
    'vertex',
    "gcloud's login and its project",
    (url) => ({
      ...NO_PROJECT,
      HOME: homeWith({ [GCLOUD_LOGIN]: userLogin(url, { quota_project_id: GOOGLE.project }) }),
    }),
  ],
  [
    'vertex',
    "a service account's key",
    (url) => ({ ...NO_PROJECT, ...credentialsFile(serviceAccount(url, { project_id: GOOGLE.project })) }),
  ],
  [
    'vertex',
    'a file in UTF-16',
    (url) => credentialsFile(Buffer.from(`\uFEFF${JSON.stringify(userLogin(url))}`, 'utf16le')),
  ],
])('%s signs in once with %s', async (provider, _, login) => {
  const { url, asked } = await tokenHosts();
  const { answer, error } = await play(provider, [{ calls: [read('a')] }, ok], {
    env: { ...SIGNED_OUT, ...login(url) },
  });
  expect({ answer, error }).toEqual({ answer: 'ok', error: undefined });
  expect(asked).toEqual([...new Set(asked)]);
});

test.each<any>([
  ['bedrock', { AWS_REGION: '' }, /needs an AWS region\. Set AWS_REGION/],
  ['bedrock', { AWS_REGION: 'localhost/' }, /not the code of an AWS region/],
  ['bedrock', SIGNED_OUT, /no AWS credentials.*AWS_BEARER_TOKEN_BEDROCK.*configure-aws-credentials/],
  ['bedrock', { AWS_SECRET_ACCESS_KEY: '' }, /half of an AWS access key\. Set AWS_SECRET_ACCESS_KEY/],
  [
    'bedrock',
    { ...SIGNED_OUT, AWS_PROFILE: 'dve', HOME: homeWith({ '.aws/config': '[profile dev]\nregion=a' }) },
    /"dve".*one of dev/,
  ],
  ['vertex', { CLOUD_ML_REGION: '' }, /needs a Vertex AI location\. Set CLOUD_ML_REGION/],
  ['vertex', { CLOUD_ML_REGION: 'localhost/' }, /not a Vertex AI location/],
  ['vertex', NO_PROJECT, /needs a Google Cloud project\. Set ANTHROPIC_VERTEX_PROJECT_ID/],
  ['vertex', { ANTHROPIC_VERTEX_PROJECT_ID: 'My Project' }, /may be its name/],
  ['vertex', SIGNED_OUT, /no Google Cloud credentials.*application-default login.*google-github-actions\/auth/],
  ['vertex', { ...SIGNED_OUT, GOOGLE_APPLICATION_CREDENTIALS: '/no/key.json' }, /no such file/],
  [
    'vertex',
    { ...SIGNED_OUT, GOOGLE_APPLICATION_CREDENTIALS: '{"private_key":"hunter2"}' },
    /^(?!.*hunter2).*holds JSON/,
  ],
  ['vertex', { ...SIGNED_OUT, ...credentialsFile('hunter2') }, /^(?!.*hunter2).*not JSON/],
])('%s says what it lacks before any request (%#)', async (provider, env, message) => {
  const error = await play(provider, [ok], { env }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(message);
});

const failing = (status, message, code?) => ({ script: [{ status, message, code }] });

test.each<any>([
  ['bedrock', { env: awsKeys(AWS.expired) }, /expired credentials.*AWS_SESSION_TOKEN.*role-duration-seconds/],
  [
    'bedrock',
    { env: awsKeys({ ...AWS.session, token: '' }) },
    /did not accept the access key.*needs AWS_SESSION_TOKEN/,
  ],
  ['bedrock', { env: awsKeys({ ...AWS.session, secret: 'wrong' }) }, /did not accept.*x-amz-security-token:\[key\]/],
  ['bedrock', { env: { AWS_BEARER_TOKEN_BEDROCK: 'wrong' } }, /did not accept the key in AWS_BEARER_TOKEN_BEDROCK/],
  [
    'bedrock',
    { env: { AWS_BEARER_TOKEN_BEDROCK: AWS.apiKey }, ...failing(403, 'Bearer Token has expired') },
    /expired.*new Bedrock API key/,
  ],
  [
    'bedrock',
    { model: 'anthropic.claude' },
    /only through an inference profile.*list-inference-profiles --region eu-west-1/,
  ],
  [
    'bedrock',
    failing(403, "You don't have access to the model with the specified model ID."),
    /not enabled for this AWS account/,
  ],
  ['bedrock', failing(404, 'Model use case details have not been submitted for this account.'), /use case form/],
  [
    'bedrock',
    failing(403, 'User: arn:aws:iam::1:user/api-key-a is not authorized to perform: bedrock:X'),
    /IAM permission bedrock:InvokeModelWithResponseStream/,
  ],
  [
    'bedrock',
    failing(400, 'The provided model identifier is invalid.'),
    /not a model that Bedrock serves in eu-west-1/,
  ],
  [
    'bedrock',
    failing(429, 'Too many tokens per day, please wait before trying again.'),
    /used up its quota.*Service Quotas/,
  ],
  ['bedrock', failing(403, 'Signature expired: 1 is now earlier than 2', 'InvalidSignatureException'), /clock/],
  ['vertex', { env: { CLOUDSDK_AUTH_ACCESS_TOKEN: GOOGLE.expired } }, /expired token.*Set CLOUDSDK_AUTH_ACCESS_TOKEN/],
  [
    'vertex',
    { env: { CLOUDSDK_AUTH_ACCESS_TOKEN: 'wrong' } },
    /did not accept the token in CLOUDSDK_AUTH_ACCESS_TOKEN/,
  ],
  ['vertex', { env: { ANTHROPIC_VERTEX_PROJECT_ID: 'other' } }, /denied access.*roles\/aiplatform\.user/],
  ['vertex', { env: { CLOUD_ML_REGION: 'eu' } }, /not served in eu.*CLOUD_ML_REGION/],
  [
    'vertex',
    failing(404, 'Publisher Model was not found or your project does not have access to it.'),
    /not enabled in the project acme-reviews.*Model Garden/,
  ],
  [
    'vertex',
    failing(403, 'Vertex AI API has not been used in this project', 'SERVICE_DISABLED'),
    /gcloud services enable/,
  ],
  ['vertex', failing(403, 'This API method requires billing', 'BILLING_DISABLED'), /billing account/],
])("%s fails at once, in its cloud's terms (%#)", async (provider, { script = [ok], ...options }, message) => {
  const { error, usage } = await play(provider, script, { ...options, ...asking });
  expect([error.message, usage.requests]).toEqual([expect.stringMatching(message), 1]);
});

test('a login that has lapsed names the command that renews it, and the model is not asked', async () => {
  const { url } = await tokenHosts();
  const env = { ...SIGNED_OUT, HOME: homeWith({ [GCLOUD_LOGIN]: userLogin(url, { refresh_token: 'revoked' }) }) };
  const { error, requests, refused } = await play('vertex', [ok], { env });
  expect(error.message).toMatch(/could not sign in to Google Cloud \(.*invalid_grant.*application-default login/);
  expect([requests, refused]).toEqual([[], []]);
});

test('every secret in the table of providers is masked, and so are the files that Google writes', async () => {
  const variables = [...API_KEYS.map(({ variable }) => variable), ...CLOUDS.flatMap(({ secrets }) => secrets)];
  const redactor = createRedactor(Object.fromEntries(variables.map((name, i) => [name, `plain words ${i} here`])));
  expect(await redactor.text(variables.map((_, i) => `plain words ${i} here`).join())).not.toContain('plain');
  for (const name of ['gha-creds-0a1b.json', GCLOUD_LOGIN])
    expect(await redactor.file([name], ['{"anything":"plain"}'])).toEqual([expect.not.stringContaining('plain')]);
});
