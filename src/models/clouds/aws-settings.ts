import { join } from 'node:path';
import { type Environment, UserError, listSome, setting } from '../../system/index.js';
import { readKey } from '../protocols/endpoint.js';

export const BEDROCK_KEY = 'AWS_BEARER_TOKEN_BEDROCK';
export const NO_AWS_CREDENTIALS =
  `Set ${BEDROCK_KEY} to a Bedrock API key, set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or name a profile in ` +
  'AWS_PROFILE. In a workflow, run aws-actions/configure-aws-credentials first, with `id-token: write`.';

/** Where the credentials come from. */
export type AwsSource =
  | { kind: 'api-key'; key: string }
  | { kind: 'keys'; accessKeyId: string; secretAccessKey: string; sessionToken: string | undefined }
  | { kind: 'profile'; profile: string; filepath: string; configFilepath: string }
  | { kind: 'web-identity'; webIdentityTokenFile: string; roleArn: string }
  | { kind: 'container' }
  | { kind: 'instance' };

export interface AwsSettings {
  region: string;
  source: AwsSource;
  /** The source, as a message names it. */
  signsInWith: string;
  /** What to do when its credentials are refused or have expired. */
  renew: string;
}

type Profiles = Record<string, Record<string, string | undefined> | undefined>;
type Login = Omit<AwsSettings, 'region'>;

const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;
/** A profile with none of these holds only settings, such as a region. */
const SIGNS_IN = /^(aws_access_key_id|role_arn|credential_process|sso_\w+|login_session)$/;

/**
 * AWS's own chain reads `process.env`, and falls back to the machine's role when a profile fails. So the source is chosen
 * here, from `env` and in the same order, and then it alone is asked.
 */
export async function readAwsSettings(name: string, env: Environment): Promise<AwsSettings> {
  const home = setting(env, 'HOME') ?? setting(env, 'USERPROFILE');
  const fileOf = (variable: string, usual: string): string =>
    setting(env, variable) ?? (home ? join(home, '.aws', usual) : '');
  const files = {
    filepath: fileOf('AWS_SHARED_CREDENTIALS_FILE', 'credentials'),
    configFilepath: fileOf('AWS_CONFIG_FILE', 'config'),
  };
  const { parseKnownFiles } = await import('./aws-profiles.js');
  const profiles: Profiles = await parseKnownFiles({ ...files, ignoreCache: true });
  const login = fromVariables(name, env) ?? fromProfile(name, env, profiles, files) ?? fromMachine(name, env);
  return { ...login, region: readRegion(name, env, profiles) };
}

function readRegion(name: string, env: Environment, profiles: Profiles): string {
  const profile = setting(env, 'AWS_PROFILE') ?? 'default';
  const region = setting(env, 'AWS_REGION') ?? setting(env, 'AWS_DEFAULT_REGION') ?? profiles[profile]?.region;
  if (region === undefined) {
    throw new UserError(
      `${name} needs an AWS region. Set AWS_REGION, as in us-east-1, or give the AWS profile "${profile}" a \`region\`.`,
    );
  }
  if (REGION.test(region.toLowerCase())) return region.toLowerCase();
  throw new UserError(`"${region}" is not the code of an AWS region. Set AWS_REGION to one, as in us-east-1.`);
}

function fromVariables(name: string, env: Environment): Login | undefined {
  const key = readKey(env, BEDROCK_KEY);
  if (key) {
    return {
      source: { kind: 'api-key', key },
      signsInWith: `the key in ${BEDROCK_KEY}`,
      renew: `Make a new Bedrock API key for this region, and set ${BEDROCK_KEY} to it. A short-term key lasts 12 hours at most.`,
    };
  }
  const accessKeyId = readKey(env, 'AWS_ACCESS_KEY_ID');
  const secretAccessKey = readKey(env, 'AWS_SECRET_ACCESS_KEY');
  if (!accessKeyId && !secretAccessKey) return undefined;
  if (!accessKeyId || !secretAccessKey) {
    const missing = accessKeyId ? 'AWS_SECRET_ACCESS_KEY' : 'AWS_ACCESS_KEY_ID';
    throw new UserError(`${name} has half of an AWS access key. Set ${missing} too, or unset the other half.`);
  }
  const sessionToken = readKey(env, 'AWS_SESSION_TOKEN');
  return {
    source: { kind: 'keys', accessKeyId, secretAccessKey, sessionToken },
    signsInWith: 'the access key in AWS_ACCESS_KEY_ID',
    renew: sessionToken
      ? 'Sign in again, for a new AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN. In a workflow, raise ' +
        '`role-duration-seconds` of aws-actions/configure-aws-credentials if the job outlasts it.'
      : 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. A temporary key needs AWS_SESSION_TOKEN too.',
  };
}

function fromProfile(
  name: string,
  env: Environment,
  profiles: Profiles,
  files: { filepath: string; configFilepath: string },
): Login | undefined {
  const named = setting(env, 'AWS_PROFILE');
  const profile = named ?? 'default';
  if (named && !profiles[named]) {
    const known = Object.keys(profiles).filter((each) => !/^(sso-session|services)\./.test(each));
    const there = known.length > 0 ? `Name one of ${listSome(known, 8)}, or run` : 'Run';
    throw new UserError(
      `${name} cannot find the AWS profile "${named}", which AWS_PROFILE names. ${there} \`aws configure --profile ${named}\`.`,
    );
  }
  const keys = Object.keys(profiles[profile] ?? {});
  if (!keys.some((key) => SIGNS_IN.test(key))) return undefined;
  const command = keys.some((key) => key.startsWith('sso_')) ? 'sso login' : keys.includes('login_session') && 'login';
  return {
    source: { kind: 'profile', profile, ...files },
    signsInWith: `the AWS profile "${profile}"`,
    renew: command
      ? `Run \`aws ${command} --profile ${profile}\`.`
      : `Renew the credentials of the AWS profile "${profile}". \`aws sts get-caller-identity --profile ${profile}\` tries them.`,
  };
}

function fromMachine(name: string, env: Environment): Login {
  const webIdentityTokenFile = setting(env, 'AWS_WEB_IDENTITY_TOKEN_FILE');
  const roleArn = setting(env, 'AWS_ROLE_ARN');
  if (webIdentityTokenFile && roleArn) {
    return {
      source: { kind: 'web-identity', webIdentityTokenFile, roleArn },
      signsInWith: 'the role in AWS_ROLE_ARN',
      renew:
        'Check that the role in AWS_ROLE_ARN trusts the token in AWS_WEB_IDENTITY_TOKEN_FILE, and that it is fresh.',
    };
  }
  if (setting(env, 'AWS_CONTAINER_CREDENTIALS_RELATIVE_URI') ?? setting(env, 'AWS_CONTAINER_CREDENTIALS_FULL_URI')) {
    const renew = 'Check the IAM role of this task or pod.';
    return { source: { kind: 'container' }, signsInWith: "this container's role", renew };
  }
  if ((setting(env, 'AWS_EC2_METADATA_DISABLED')?.toLowerCase() ?? 'false') !== 'false') {
    throw new UserError(`${name} found no AWS credentials. ${NO_AWS_CREDENTIALS}`);
  }
  return { source: { kind: 'instance' }, signsInWith: "this machine's EC2 role", renew: NO_AWS_CREDENTIALS };
}
