import { AnthropicVertex } from '@anthropic-ai/vertex-sdk/client';
import { type AuthClient, Compute, GoogleAuth, OAuth2Client, gcpMetadata } from 'google-auth-library';
import { type Environment, setting } from '../../system/index.js';
import { NO_AMBIENT_OPTIONS, withOnlyHeaders } from '../protocols/anthropic-client.js';
import { clientOptions, signInFetch } from '../protocols/client-options.js';
import { SignInFailed } from '../protocols/diagnose.js';
import type { Endpoint } from '../protocols/endpoint.js';
import type { GoogleSettings } from './google-settings.js';

const SCOPES = ['https://www.googleapis.com/auth/cloud-platform'];
const USUAL_TOKEN_URL = 'https://oauth2.googleapis.com/token';

export async function vertexClient(
  endpoint: Endpoint,
  settings: GoogleSettings,
  env: Environment,
): Promise<AnthropicVertex> {
  let opened: Promise<AuthClient> | undefined;
  const quotaProject = setting(env, 'GOOGLE_CLOUD_QUOTA_PROJECT');

  /** Signs in at the first request, so that opening a model sends none. */
  class LazyAuth extends OAuth2Client {
    override async getRequestHeaders(): Promise<Headers> {
      try {
        const headers = await (await (opened ??= openAuth(settings, env))).getRequestHeaders();
        endpoint.secrets.add(headers.get('authorization')?.replace(/^Bearer /, '') ?? '');
        if (quotaProject) headers.set('x-goog-user-project', quotaProject);
        return headers;
      } catch (error) {
        throw new SignInFailed(endpoint, 'Google Cloud', error, settings.renew);
      }
    }
  }

  const client = new AnthropicVertex({
    ...NO_AMBIENT_OPTIONS,
    ...(await clientOptions(endpoint, env)),
    region: settings.region,
    projectId: settings.project,
    authClient: new LazyAuth(),
  });
  return withOnlyHeaders(client);
}

/** Each keeps its token, and renews it before it expires if it can. */
async function openAuth({ source, project }: GoogleSettings, env: Environment): Promise<AuthClient> {
  if (source.kind === 'token') return new OAuth2Client({ credentials: { access_token: source.token } });
  if (source.kind === 'machine') {
    if (await gcpMetadata.isAvailable()) return new Compute({ scopes: SCOPES });
    throw new Error('no credentials were found');
  }
  const { json } = source;
  const send = signInFetch(env);
  // A file's `token_uri` may name a private endpoint. Google's libraries for other languages obey it, and this one does not.
  const tokenUrl = typeof json.token_uri === 'string' ? json.token_uri : USUAL_TOKEN_URL;
  const fetchImplementation: typeof fetch = (url, init) =>
    send(url instanceof URL && url.href === USUAL_TOKEN_URL ? tokenUrl : url, init);
  const through = { transporterOptions: { fetchImplementation } };
  return new GoogleAuth({ credentials: json, scopes: SCOPES, projectId: project, clientOptions: through }).getClient();
}
