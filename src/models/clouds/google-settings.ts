import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Environment,
  type Json,
  UserError,
  codeOf,
  decode,
  messageOf,
  objectOf,
  parseJson,
  setting,
} from '../../system/index.js';
import { readKey } from '../protocols/endpoint.js';

export const ACCESS_TOKEN = 'CLOUDSDK_AUTH_ACCESS_TOKEN';
export const CREDENTIALS_FILE = 'GOOGLE_APPLICATION_CREDENTIALS';
const LOG_IN = '`gcloud auth application-default login`';
export const NO_GOOGLE_CREDENTIALS =
  `Run ${LOG_IN}, or set ${CREDENTIALS_FILE} to a credentials file. ` +
  'In a workflow, run google-github-actions/auth first, with `id-token: write`.';

/** Where the credentials come from. */
export type GoogleSource = { kind: 'token'; token: string } | { kind: 'file'; json: Json } | { kind: 'machine' };

export interface GoogleSettings {
  region: string;
  project: string;
  source: GoogleSource;
  /** The source, as a message names it. */
  signsInWith: string;
  /** What to do when its credentials are refused or have expired. */
  renew: string;
}

type Login = Omit<GoogleSettings, 'region' | 'project'>;

const PROJECT_VARIABLES = ['ANTHROPIC_VERTEX_PROJECT_ID', 'GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT'];
/** By the `type` of a credentials file. */
const RENEW = new Map([
  [
    'service_account',
    `Check that the service account and its key still exist, or set ${CREDENTIALS_FILE} to a new key.`,
  ],
  [
    'external_account',
    'Check that the workload identity provider accepts this repository, and that it may act as the service account if one is named.',
  ],
]);

/** Google's own search reads `process.env`, and runs gcloud to find a project. This one reads `env`, in the same order. */
export async function readGoogleSettings(name: string, env: Environment): Promise<GoogleSettings> {
  const login = await readLogin(name, env);
  return { ...login, region: readRegion(name, env), project: readProject(name, env, login.source) };
}

function readRegion(name: string, env: Environment): string {
  const region = setting(env, 'CLOUD_ML_REGION')?.toLowerCase();
  const cure = 'Set CLOUD_ML_REGION to global, us, eu, or a region that serves the model, such as us-east5.';
  if (region === undefined) throw new UserError(`${name} needs a Vertex AI location. ${cure}`);
  if (/^[a-z]+(-[a-z]+\d+)?$/.test(region)) return region;
  throw new UserError(`"${region}" is not a Vertex AI location. ${cure}`);
}

function readProject(name: string, env: Environment, source: GoogleSource): string {
  const json = source.kind === 'file' ? source.json : {};
  const named = [
    ...PROJECT_VARIABLES.map((variable) => setting(env, variable)),
    json.project_id,
    json.quota_project_id,
  ];
  const project = named.find((each): each is string => typeof each === 'string' && each !== '');
  const cure = 'Set ANTHROPIC_VERTEX_PROJECT_ID to the id of the project in which the model is enabled.';
  if (project === undefined) throw new UserError(`${name} needs a Google Cloud project. ${cure}`);
  if (/^[a-z\d][a-z\d.:-]*$/.test(project)) return project;
  throw new UserError(`"${project}" is not the id of a Google Cloud project, though it may be its name. ${cure}`);
}

async function readLogin(name: string, env: Environment): Promise<Login> {
  const token = readKey(env, ACCESS_TOKEN);
  if (token) {
    return {
      source: { kind: 'token', token },
      signsInWith: `the token in ${ACCESS_TOKEN}`,
      renew: `An access token lasts an hour. Set ${ACCESS_TOKEN} to a new one, or unset it and run ${LOG_IN}.`,
    };
  }
  const named = setting(env, CREDENTIALS_FILE);
  const path = named ?? gcloudLogin(env);
  if (path !== undefined) {
    const signsInWith = named ? `the credentials in ${CREDENTIALS_FILE}` : "gcloud's application default credentials";
    const json = await readCredentials(path, `${name} cannot read ${signsInWith}`);
    return { source: { kind: 'file', json }, signsInWith, renew: RENEW.get(String(json.type)) ?? `Run ${LOG_IN}.` };
  }
  if (setting(env, 'METADATA_SERVER_DETECTION')?.toLowerCase() === 'none') {
    throw new UserError(`${name} found no Google Cloud credentials. ${NO_GOOGLE_CREDENTIALS}`);
  }
  return { source: { kind: 'machine' }, signsInWith: "this machine's service account", renew: NO_GOOGLE_CREDENTIALS };
}

function gcloudLogin(env: Environment): string | undefined {
  const [home, appData] = [setting(env, 'HOME'), setting(env, 'APPDATA')];
  const usual =
    process.platform === 'win32' ? appData && join(appData, 'gcloud') : home && join(home, '.config/gcloud');
  const folder = setting(env, 'CLOUDSDK_CONFIG') ?? usual;
  const path = folder && join(folder, 'application_default_credentials.json');
  return path && existsSync(path) ? path : undefined;
}

/** No message shows the path: people paste the key itself in its place. */
async function readCredentials(path: string, cannot: string): Promise<Json> {
  const refuse = (why: string): UserError => new UserError(`${cannot}: ${why}. ${NO_GOOGLE_CREDENTIALS}`);
  if (path.startsWith('{')) throw refuse("the variable holds JSON, and must hold a file's path");
  const bytes = await readFile(path).catch((error: unknown) => {
    const code = codeOf(error);
    throw refuse(
      code === 'ENOENT' ? 'there is no such file' : `the file cannot be opened (${code ?? messageOf(error)})`,
    );
  });
  const json = objectOf(parseJson(decode(bytes).text));
  if (typeof json.type === 'string') return json;
  throw refuse('the file is not JSON with a `type`, as Google writes it');
}
