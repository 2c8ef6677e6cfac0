import { type Environment, UserError, setting, unknownName } from '../system/index.js';
import { API_KEYS, CLOUDS, KEYED_PROVIDERS, PROVIDERS, credentialVariables } from './providers/all-providers.js';

export interface ModelSpec {
  /** `auto`, `none`, or a name in the provider table. */
  provider: string;
  /** The model or path, with the provider's default filled in. Empty for `auto`, `none` and an agent's own choice. */
  model: string;
}

const KEYWORDS = ['auto', 'none'];

/** Every form of a spec, for help and messages. */
export const MODEL_SPEC_FORMS: readonly string[] = [
  ...KEYWORDS,
  ...[...PROVIDERS].map(([name, row]) =>
    row.defaultModel === undefined ? `${name}:${row.argument}` : `${name}[:${row.argument}]`,
  ),
];

/** The forms that `init` can set up: the providers that need only a key, and the clouds. */
export const KEYED_SPEC_FORMS = [
  ...KEYED_PROVIDERS.map(({ name }) => `${name}[:MODEL]`),
  ...CLOUDS.map(({ name }) => `${name}:MODEL`),
].join(', ');

export function parseModelSpec(text: string): ModelSpec {
  const [first = '', ...rest] = text.split(':');
  const provider = first.trim();
  const named = rest.length > 0 ? rest.join(':').trim() : undefined;
  if (KEYWORDS.includes(provider)) {
    if (named === undefined) return { provider, model: '' };
    throw new UserError(`"${provider}" takes no model name. Write one of: ${MODEL_SPEC_FORMS.join(', ')}.`);
  }
  const row = PROVIDERS.get(provider);
  if (!row) {
    const unknown = unknownName('model provider', provider, [...KEYWORDS, ...PROVIDERS.keys()]);
    throw new UserError(`${unknown} A model's name follows its provider, as in anthropic:MODEL.`);
  }
  const model = named ?? row.defaultModel;
  if (model === undefined || named === '') {
    const example = row.exampleModel ? `, as in ${provider}:${row.exampleModel}` : '';
    throw new UserError(
      `"${text}" names no ${row.argument.toLowerCase()}. Write ${provider}:${row.argument}${example}.`,
    );
  }
  return { provider, model };
}

/** As reports show it. It parses back to the same spec. */
export function modelName(spec: ModelSpec): string {
  return spec.model ? `${spec.provider}:${spec.model}` : spec.provider;
}

/** Whether a file in the repository under review may name this spec. */
export function allowedInRepository(spec: ModelSpec): boolean {
  return PROVIDERS.get(spec.provider)?.allowedInRepository ?? KEYWORDS.includes(spec.provider);
}

/** Naming a model requires it: what it lacks is an error, never a quiet fall back to probes. */
export function requireSettings(spec: ModelSpec, env: Environment): void {
  const needs = PROVIDERS.get(spec.provider)?.needs;
  if (needs === undefined || setting(env, needs)) return;
  throw new UserError(
    `${modelName(spec)} needs ${needs}, which is not set. Set it, or choose another model; "none" runs the probes alone.`,
  );
}

/** The provider in `SPEC` or `LENS=SPEC`, whether or not there is such a provider. */
export function providerIn(flag: string): string {
  return /^(?:[^:=]*=)?\s*(\w*)/.exec(flag)?.[1] ?? '';
}

/** Whether every model of these flags takes credentials, and `env` holds none. With no flag, the config may name any. */
export function lacksCredentials(flags: readonly string[], env: Environment): boolean {
  const providers = flags.map(providerIn);
  const takesSome = (provider: string): boolean =>
    provider === 'auto' || [...KEYED_PROVIDERS, ...CLOUDS].some(({ name }) => name === provider);
  const variables = [...API_KEYS.map(({ variable }) => variable), ...providers.flatMap(credentialVariables)];
  return providers.every(takesSome) && !variables.some((variable) => setting(env, variable));
}
