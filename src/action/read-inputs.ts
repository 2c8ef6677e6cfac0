import { getInput, setSecret } from '@actions/core';
import { CONFIG_TOKEN } from '../config/index.js';
import { APP_CLIENT_ID, APP_PRIVATE_KEY } from '../github/index.js';
import { API_KEYS, CLOUDS } from '../models/index.js';
import { type Environment, UserError, setting, unknownName } from '../system/index.js';

/** Each secret input, and the variable that carries it to the rest of the code and stands in when it is empty. */
const SECRETS = [
  ['github-token', 'GITHUB_TOKEN'],
  ['config-token', CONFIG_TOKEN],
  ...API_KEYS.map(({ actionInput, variable }) => [actionInput, variable] as const),
  ['slack-webhook', 'SLACK_WEBHOOK_URL'],
  ['app-private-key', APP_PRIVATE_KEY],
] as const;

/** These have no input: the step that signs in to a cloud leaves them in the environment. */
const CLOUD_SECRETS = CLOUDS.flatMap(({ secrets }) => secrets);
const CLOUD_CREDENTIALS = [...CLOUD_SECRETS, ...CLOUDS.flatMap(({ credentialSources }) => credentialSources)];

export const INPUTS = [
  ...SECRETS.map(([name]) => name),
  'app-client-id',
  'model',
  'effort',
  'lenses',
  'pr',
  'mode',
  'reports',
  'forks',
  'fold',
  'pending',
  'import',
  'prove',
  'workflow',
  'task',
  'vars',
  'label',
  'run',
  'answer',
  'question',
  'cancel',
  'reason',
  'retry',
  'from',
] as const;

const FORK_POLICIES = ['wait', 'probes', 'review'] as const;
export type ForkPolicy = (typeof FORK_POLICIES)[number];

export interface Inputs {
  mode: string;
  models: string[];
  /** Undefined for that of the base's config. */
  effort: string | undefined;
  /** Undefined for every lens of the base's config. */
  lenses: string[] | undefined;
  /** The inputs for models' keys that are not empty. */
  keyInputs: string[];
  pr: string;
  /** The folders that `aggregate` reads. */
  reports: string[];
  forks: ForkPolicy;
  fold: boolean;
  pending: boolean;
  prove: boolean;
  imports: string[];
  /** These four are for `drive`, and empty when not given. */
  workflow: string;
  task: string;
  run: string;
  answer: string;
  vars: Record<string, string>;
}

export const input = (name: (typeof INPUTS)[number]): string => getInput(name);

/** The environment with the secret inputs, and the App's id, in it. The runner masks each from here on. */
export function withSecrets(env: Environment): Environment {
  const secrets = SECRETS.map(([name, variable]) => [variable, input(name) || env[variable]?.trim() || undefined]);
  for (const [, value] of secrets) if (value) setSecret(value);
  for (const value of longValues(CLOUD_SECRETS, env)) setSecret(value);
  return { ...env, ...Object.fromEntries(secrets), [APP_CLIENT_ID]: input('app-client-id') || env[APP_CLIENT_ID] };
}

export function secretsIn(env: Environment): string[] {
  return longValues([...SECRETS.map(([, variable]) => variable), ...CLOUD_SECRETS], env);
}

/** A short value, such as a local server's dummy key, is no secret and would match ordinary words. */
function longValues(variables: readonly string[], env: Environment): string[] {
  return variables.flatMap((variable) => setting(env, variable) ?? []).filter((value) => value.length >= 12);
}

/** What holds a secret besides the token: inputs, directly or through their variables, and a cloud's variables. */
export function heldSecrets(env: Environment): string[] {
  const inputs = SECRETS.flatMap(([name, variable]) => (name !== 'github-token' && env[variable] ? name : []));
  return [...inputs, ...CLOUD_CREDENTIALS.filter((variable) => setting(env, variable))];
}

export function readInputs(): Inputs {
  const lenses = listOf(input('lenses'));
  return {
    mode: input('mode') || 'review',
    models: listOf(input('model')),
    effort: input('effort') || undefined,
    lenses: lenses.length > 0 ? lenses : undefined,
    keyInputs: API_KEYS.map(({ actionInput }) => actionInput).filter((name) => input(name) !== ''),
    pr: input('pr'),
    reports: linesOf(input('reports')),
    imports: linesOf(input('import')),
    forks: oneOf('forks', FORK_POLICIES),
    fold: oneOf('fold', ['false', 'true']) === 'true',
    pending: oneOf('pending', ['false', 'true']) === 'true',
    prove: oneOf('prove', ['false', 'true']) === 'true',
    workflow: input('workflow'),
    task: input('task'),
    run: input('run'),
    answer: input('answer'),
    vars: Object.fromEntries(linesOf(input('vars')).map(variableIn)),
  };
}

export function requireToken(env: Environment): string {
  if (env.GITHUB_TOKEN) return env.GITHUB_TOKEN;
  throw new UserError("The input `github-token` is empty. Leave it out to use the workflow's own token.");
}

/** The first value is the default. */
function oneOf<Value extends string>(name: (typeof INPUTS)[number], values: readonly Value[]): Value {
  const given = input(name).toLowerCase();
  const value = values.find((each) => given === '' || each === given);
  if (value === undefined) throw new UserError(unknownName(`\`${name}\` value`, given, [...values]));
  return value;
}

function variableIn(line: string, i: number): [string, string] {
  const [, name, value = ''] = /^([A-Za-z_][\w-]*)\s*=\s*(.*)$/.exec(line) ?? [];
  if (name === undefined) throw new UserError(`Line ${i + 1} of the input \`vars\` is not of the form NAME=VALUE.`);
  return [name, value];
}

/** For paths, which may hold a comma. */
function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

function listOf(text: string): string[] {
  return text.split(/[\n,]/).flatMap((item) => item.trim() || []);
}
