import { type AwsSettings, BEDROCK_KEY, readAwsSettings } from '../clouds/aws-settings.js';
import { type Endpoint, type KnownFault, readUrl } from '../protocols/endpoint.js';
import { messagesModel } from '../protocols/messages-model.js';
import type { Provider } from './provider.js';

const URL_VARIABLE = 'ANTHROPIC_BEDROCK_BASE_URL';
const INVOKE = 'bedrock:InvokeModelWithResponseStream';

/** Claude on Amazon Bedrock. */
export const bedrock: Provider = {
  argument: 'MODEL',
  // No default: the id says in which countries a request may be served.
  exampleModel: 'global.anthropic.claude-sonnet-5-6',
  optionalKey: BEDROCK_KEY,
  automatic: false,
  allowedInRepository: true,

  cloud: {
    family: 'anthropic',
    needs: 'An AWS region and credentials',
    secrets: ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN', 'AWS_CONTAINER_AUTHORIZATION_TOKEN'],
    credentialSources: [
      'AWS_PROFILE',
      'AWS_SHARED_CREDENTIALS_FILE',
      'AWS_CONFIG_FILE',
      'AWS_WEB_IDENTITY_TOKEN_FILE',
      'AWS_CONTAINER_CREDENTIALS_RELATIVE_URI',
      'AWS_CONTAINER_CREDENTIALS_FULL_URI',
    ],
    async check(name, env) {
      const { region, source, signsInWith, renew } = await readAwsSettings(name, env);
      readUrl(env, URL_VARIABLE, defaultUrl(region));
      const doubt = `${name} found no AWS credentials, so it works only if this is an EC2 machine with a role. ${renew}`;
      return { summary: `in ${region}, with ${signsInWith}`, doubt: source.kind === 'instance' ? doubt : undefined };
    },
    oidc: {
      action: 'aws-actions/configure-aws-credentials@v6',
      inputs: { 'role-to-assume': 'AWS_ROLE_ARN', 'aws-region': 'AWS_REGION' },
      env: { AWS_EC2_METADATA_DISABLED: 'true' },
      setUp: `In AWS, make a role that trusts this repository's OIDC tokens and allows ${INVOKE}.`,
    },
  },

  async open({ name, model, env, queue }) {
    const settings = await readAwsSettings(name, env);
    const endpoint: Endpoint = {
      name,
      model,
      url: readUrl(env, URL_VARIABLE, defaultUrl(settings.region)),
      secrets: new Set(),
      keyVariable: settings.signsInWith,
      urlVariable: `AWS_REGION, ${URL_VARIABLE}`,
      knownFaults: faultsOf(settings),
      quotaCure: `If this lasts, raise the model's tokens per minute in AWS Service Quotas, under Amazon Bedrock in ${settings.region}.`,
    };
    const { bedrockClient } = await import('../clouds/bedrock-client.js');
    return messagesModel(await bedrockClient(endpoint, settings, env), endpoint, queue);
  },
};

function defaultUrl(region: string): string {
  return `https://bedrock-runtime.${region}.amazonaws.com`;
}

function faultsOf({ region, signsInWith, renew }: AwsSettings): KnownFault[] {
  const listProfiles = `\`aws bedrock list-inference-profiles --region ${region}\` lists them.`;
  return [
    {
      said: /^40[03] .*Signature (expired|not yet current)/i,
      what: 'got a request that is dated wrongly',
      cure: "Set this machine's clock.",
    },
    { said: /^40[013] .*(ExpiredToken|(token|key)\b.{0,40}\bexpired)/i, what: 'got expired credentials', cure: renew },
    {
      said: /^401 |^40[03] .*(UnrecognizedClient|InvalidSignature|IncompleteSignature|token .{0,30}invalid|(Invalid|your) API Key|Authentication failed)/i,
      what: `did not accept ${signsInWith}`,
      cure: renew,
    },
    {
      said: /^400 .*on-demand throughput/i,
      what: 'is served only through an inference profile',
      cure: `Name the profile, whose id starts with global., us., eu. or the like. ${listProfiles}`,
    },
    {
      said: /^40[034] .*(use case|marketplace|access to the model|model access|PAYMENT_INSTRUMENT)/i,
      what: 'is not enabled for this AWS account',
      cure:
        `In the Bedrock console for ${region}, open it in the model catalog and submit Anthropic's use case form. Then ` +
        'have someone who may subscribe in AWS Marketplace call it once.',
    },
    {
      said: /^403 /,
      what: 'denied access',
      cure:
        `Give ${signsInWith} the IAM permission ${INVOKE}, on the inference profile and on its model in every region. ` +
        'An API key needs bedrock:CallWithBearerToken too.',
    },
    {
      said: /^404 |^400 .*model identifier/i,
      what: `is not a model that Bedrock serves in ${region}`,
      cure: `Check AWS_REGION, and name an inference profile by its id or ARN. ${listProfiles}`,
    },
    {
      said: /tokens per day|ServiceQuotaExceeded/i,
      what: 'has used up its quota',
      cure: `Raise the model's quota in AWS Service Quotas, under Amazon Bedrock in ${region}, or run again tomorrow.`,
    },
  ];
}
