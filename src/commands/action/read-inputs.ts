import { getInput, setSecret } from '@actions/core';
import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';

/** Each secret input, and the variable that carries it to the rest of the code and stands in when it is empty. */
const SECRETS = [
  ['github-token', 'GITHUB_TOKEN'],
  ['anthropic-api-key', 'ANTHROPIC_API_KEY'],
  ['openai-api-key', 'OPENAI_API_KEY'],
] as const;

export const INPUTS = [...SECRETS.map(([name]) => name), 'model', 'lenses', 'pr', 'mode'] as const;

export interface Inputs {
  mode: string;
  models: string[];
  /** Undefined for every lens of the base's config. */
  lenses: string[] | undefined;
  pr: string;
}

const input = (name: (typeof INPUTS)[number]): string => getInput(name);

/** The environment with the secret inputs in it. The runner masks each from here on. */
export function withSecrets(env: Environment): Environment {
  const secrets = SECRETS.map(([name, variable]) => [variable, input(name) || env[variable]?.trim() || undefined]);
  for (const [, value] of secrets) if (value) setSecret(value);
  return { ...env, ...Object.fromEntries(secrets) };
}

export function readInputs(): Inputs {
  const lenses = listOf(input('lenses'));
  return {
    mode: input('mode') || 'review',
    models: listOf(input('model')),
    lenses: lenses.length > 0 ? lenses : undefined,
    pr: input('pr'),
  };
}

export function requireToken(env: Environment): string {
  if (env.GITHUB_TOKEN) return env.GITHUB_TOKEN;
  throw new UserError("The input `github-token` is empty. Leave it out to use the workflow's own token.");
}

function listOf(text: string): string[] {
  return text.split(/[\n,]/).flatMap((item) => item.trim() || []);
}
