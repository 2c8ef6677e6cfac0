import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk/client';
import { fromHttp, fromIni, fromInstanceMetadata, fromTokenFile } from '@aws-sdk/credential-providers';
import { FetchHttpHandler } from '@smithy/fetch-http-handler';
import { type Environment, setting } from '../../system/index.js';
import { NO_AMBIENT_OPTIONS, withOnlyHeaders } from '../protocols/anthropic-client.js';
import { clientOptions, signInFetch } from '../protocols/client-options.js';
import { SignInFailed } from '../protocols/diagnose.js';
import type { Endpoint } from '../protocols/endpoint.js';
import type { AwsSettings, AwsSource } from './aws-settings.js';

type CredentialProvider = ReturnType<typeof fromIni>;

export async function bedrockClient(
  endpoint: Endpoint,
  { region, source, renew }: AwsSettings,
  env: Environment,
): Promise<AnthropicBedrock> {
  const { url, secrets } = endpoint;
  const options = {
    ...NO_AMBIENT_OPTIONS,
    // The signature covers the query, so here the SDK has to add it.
    ...(await clientOptions({ ...endpoint, url: new URL(url.origin + url.pathname) }, env)),
    defaultQuery: Object.fromEntries(url.searchParams),
    awsRegion: region,
  };
  if (source.kind === 'api-key') {
    secrets.add(source.key);
    return withOnlyHeaders(new AnthropicBedrock({ ...options, apiKey: source.key }));
  }
  const provide = credentialProvider(source, region, env);
  const signIn: CredentialProvider = async () => {
    const credentials = await provide().catch((error: unknown) => {
      throw new SignInFailed(endpoint, 'AWS', error, renew);
    });
    // When AWS refuses a signature, it quotes the request with its session token.
    if (credentials.sessionToken) secrets.add(credentials.sessionToken);
    return credentials;
  };
  return withOnlyHeaders(new AnthropicBedrock({ ...options, apiKey: null, providerChainResolver: async () => signIn }));
}

/** Each keeps its credentials, and renews them before they expire. */
function credentialProvider(
  source: Exclude<AwsSource, { kind: 'api-key' }>,
  region: string,
  env: Environment,
): CredentialProvider {
  const clients = {
    clientConfig: { requestHandler: new FetchHttpHandler({ customFetch: signInFetch(env) }) },
    // In `clientConfig` the region would override that of a single sign-on too.
    parentClientConfig: { region: async () => region },
  };
  switch (source.kind) {
    case 'keys':
      return async () => ({ ...source });
    case 'profile':
      return fromIni({ ...source, ...clients, ignoreCache: true });
    case 'web-identity':
      return fromTokenFile({ ...source, ...clients, roleSessionName: setting(env, 'AWS_ROLE_SESSION_NAME') });
    case 'container':
      // Only an empty value keeps the SDK from looking in `process.env`.
      return fromHttp({
        awsContainerCredentialsRelativeUri: setting(env, 'AWS_CONTAINER_CREDENTIALS_RELATIVE_URI') ?? '',
        awsContainerCredentialsFullUri: setting(env, 'AWS_CONTAINER_CREDENTIALS_FULL_URI') ?? '',
        awsContainerAuthorizationToken: setting(env, 'AWS_CONTAINER_AUTHORIZATION_TOKEN') ?? '',
        awsContainerAuthorizationTokenFile: setting(env, 'AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE') ?? '',
      });
    case 'instance':
      return fromInstanceMetadata();
  }
}
