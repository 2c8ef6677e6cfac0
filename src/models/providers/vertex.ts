import { ACCESS_TOKEN, CREDENTIALS_FILE, type GoogleSettings, readGoogleSettings } from '../clouds/google-settings.js';
import { type Endpoint, type KnownFault, readUrl } from '../protocols/endpoint.js';
import { messagesModel } from '../protocols/messages-model.js';
import type { Provider } from './provider.js';

const URL_VARIABLE = 'ANTHROPIC_VERTEX_BASE_URL';
const ROLE = 'roles/aiplatform.user';

/** Claude on Google Cloud's Vertex AI. */
export const vertex: Provider = {
  argument: 'MODEL',
  // No default: a project can use only the models that someone has enabled in it.
  exampleModel: 'claude-sonnet-5-6',
  automatic: false,
  allowedInRepository: true,

  cloud: {
    family: 'anthropic',
    needs: 'A Google Cloud location, project and credentials',
    secrets: [ACCESS_TOKEN],
    credentialSources: [CREDENTIALS_FILE, 'CLOUDSDK_CONFIG'],
    async check(name, env) {
      const { region, project, source, signsInWith, renew } = await readGoogleSettings(name, env);
      readUrl(env, URL_VARIABLE, defaultUrl(region));
      const doubt = `${name} found no Google Cloud credentials, so it works only if this machine is in Google Cloud. ${renew}`;
      const summary = `in ${region}, in the project ${project}, with ${signsInWith}`;
      return { summary, doubt: source.kind === 'machine' ? doubt : undefined };
    },
    oidc: {
      action: 'google-github-actions/auth@v3',
      inputs: { workload_identity_provider: 'GCP_WORKLOAD_IDENTITY_PROVIDER', project_id: 'GCP_PROJECT_ID' },
      env: { CLOUD_ML_REGION: 'global', METADATA_SERVER_DETECTION: 'none' },
      setUp: `In Google Cloud, make a workload identity provider for this repository, and grant it ${ROLE}.`,
    },
  },

  async open({ name, model, env, queue }) {
    const settings = await readGoogleSettings(name, env);
    const endpoint: Endpoint = {
      name,
      model,
      url: readUrl(env, URL_VARIABLE, defaultUrl(settings.region)),
      secrets: new Set(),
      keyVariable: settings.signsInWith,
      urlVariable: `CLOUD_ML_REGION, ${URL_VARIABLE}`,
      knownFaults: faultsOf(settings),
      quotaCure:
        `If this lasts, raise the model's quota for ${settings.region} in the project ${settings.project}, under ` +
        'IAM & Admin > Quotas. In a new project it may be 0.',
    };
    const { vertexClient } = await import('../clouds/vertex-client.js');
    return messagesModel(await vertexClient(endpoint, settings, env), endpoint, queue);
  },
};

/** The SDK knows these too, but would let `process.env` override them. */
function defaultUrl(region: string): string {
  if (region === 'global') return 'https://aiplatform.googleapis.com/v1';
  if (!region.includes('-')) return `https://aiplatform.${region}.rep.googleapis.com/v1`;
  return `https://${region}-aiplatform.googleapis.com/v1`;
}

function faultsOf({ region, project, signsInWith, renew }: GoogleSettings): KnownFault[] {
  return [
    { said: /^401 .*EXPIRED/i, what: 'got an expired token', cure: renew },
    { said: /^401 /, what: `did not accept ${signsInWith}`, cure: renew },
    {
      said: /^403 .*SERVICE_DISABLED/,
      what: `needs the Vertex AI API, which is off in the project ${project}`,
      cure: `Run \`gcloud services enable aiplatform.googleapis.com --project ${project}\`.`,
    },
    {
      said: /^403 .*BILLING_DISABLED/,
      what: `needs billing, which is off in the project ${project}`,
      cure: 'Link a billing account to it.',
    },
    {
      said: /^403 /,
      what: 'denied access',
      cure: `Check that ${project} is the project's id, and grant ${ROLE} there to the account behind ${signsInWith}.`,
    },
    {
      said: /^404 |^400 .*(not allowed to use Publisher Model|not servable in region)/i,
      what: `is not enabled in the project ${project}, or not served in ${region}`,
      cure: "Enable it in Vertex AI's Model Garden. Its page there shows its id, and the values for CLOUD_ML_REGION.",
    },
  ];
}
