import { getInput, setSecret } from '@actions/core';
import { KEYED_PROVIDERS } from '../models/index.js';
import { type Environment, UserError, unknownName } from '../system/index.js';

/** Each secret input, and the variable that carries it to the rest of the code and stands in when it is empty. */
const SECRETS = [
  ['github-token', 'GITHUB_TOKEN'],
  ...KEYED_PROVIDERS.map(({ actionInput, variable }) => [actionInput, variable] as const),
  ['slack-webhook', 'SLACK_WEBHOOK_URL'],
] as const;

export const INPUTS = [
  ...SECRETS.map(([name]) => name),
  'model',
  'effort',
  'lenses',
  'pr',
  'mode',
  'reports',
  'forks',
  'fold',
  'pending',
  'prove',
  'workflow',
  'task',
  'run',
  'answer',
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
  /** These four are for `drive`, and empty when not given. */
  workflow: string;
  task: string;
  run: string;
  answer: string;
}

const input = (name: (typeof INPUTS)[number]): string => getInput(name);

/** The environment with the secret inputs in it. The runner masks each from here on. */
export function withSecrets(env: Environment): Environment {
  const secrets = SECRETS.map(([name, variable]) => [variable, input(name) || env[variable]?.trim() || undefined]);
  for (const [, value] of secrets) if (value) setSecret(value);
  return { ...env, ...Object.fromEntries(secrets) };
}

/** A short value, such as a local server's dummy key, is no secret and would match ordinary words. */
export function secretsIn(env: Environment): string[] {
  return SECRETS.flatMap(([, variable]) => env[variable] ?? []).filter((value) => value.length >= 12);
}

/** The names of the inputs that hold a secret besides the token, directly or through their variables. */
export function heldSecrets(env: Environment): string[] {
  return SECRETS.flatMap(([name, variable]) => (name !== 'github-token' && env[variable] ? name : []));
}

export function readInputs(): Inputs {
  const lenses = listOf(input('lenses'));
  return {
    mode: input('mode') || 'review',
    models: listOf(input('model')),
    effort: input('effort') || undefined,
    lenses: lenses.length > 0 ? lenses : undefined,
    keyInputs: KEYED_PROVIDERS.map(({ actionInput }) => actionInput).filter((name) => input(name) !== ''),
    pr: input('pr'),
    reports: input('reports')
      .split('\n')
      .flatMap((line) => line.trim() || []),
    forks: oneOf('forks', FORK_POLICIES),
    fold: oneOf('fold', ['false', 'true']) === 'true',
    pending: oneOf('pending', ['false', 'true']) === 'true',
    prove: oneOf('prove', ['false', 'true']) === 'true',
    workflow: input('workflow'),
    task: input('task'),
    run: input('run'),
    answer: input('answer'),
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

function listOf(text: string): string[] {
  return text.split(/[\n,]/).flatMap((item) => item.trim() || []);
}
