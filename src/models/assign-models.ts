import { type Environment, UserError, setting, unknownName } from '../system/index.js';
import { type ModelSpec, allowedInRepository, modelName, parseModelSpec, requireSettings } from './model-spec.js';
import type { Model } from './model.js';
import { RequestQueue } from './protocols/request-queue.js';
import { API_KEY_NAMES, KEYED_PROVIDERS, PROVIDERS } from './providers/all-providers.js';

/** In place of a lens's name, it names the model that challenges blockers. */
export const CHALLENGE = 'challenge';

interface AssignOptions {
  /** The lenses that run. */
  lenses: readonly string[];
  /** Each is `SPEC` or `LENS=SPEC`. Of two that say the same thing, the later wins. */
  flags: readonly string[];
  knownLenses: readonly string[];
  /** The config's `models`. */
  configured: Readonly<Record<string, string>>;
  env: Environment;
  /** Makes `auto` with no key an error, so that a lost secret never turns a gate green. */
  requireModel: boolean;
}

type Choices = Omit<AssignOptions, 'env' | 'requireModel'>;

export interface Assignment {
  /** Never `auto` or `none`. Null is probes only. */
  byLens: Map<string, ModelSpec | null>;
  /** The model that was named to challenge blockers. */
  challenger: ModelSpec | null;
  /** The models that the user has agreed to send the change to: the lenses' own, and all that `auto` could choose. */
  inPlay: ModelSpec[];
  notices: string[];
}

export function assignModels(options: AssignOptions): Assignment {
  const { env } = options;
  const specFor = readChoices(options);
  const byLens = new Map<string, ModelSpec | null>();
  const keyless: string[] = [];
  for (const lens of options.lenses) {
    const wanted = specFor(lens);
    const spec = wanted.provider === 'auto' ? chooseFor(lens, env) : wanted;
    if (spec) requireSettings(spec, env);
    else keyless.push(lens);
    byLens.set(lens, spec?.provider === 'none' ? null : spec);
  }
  const automatic = options.lenses.some((lens) => specFor(lens).provider === 'auto') ? available(env) : [];
  const inPlay = [...byLens.values(), ...automatic].filter((spec) => spec !== null);
  const assigned = { byLens, inPlay, challenger: challengerOf(specFor(CHALLENGE), env) };
  if (keyless.length === 0) return { ...assigned, notices: [] };
  if (options.requireModel) {
    const inputs = KEYED_PROVIDERS.map(({ actionInput }) => `\`${actionInput}\``).join(' or ');
    throw new UserError(
      `No API key is set, so no model can review ${keyless.join(', ')}. Give the Action its ${inputs} ` +
        'input. If the workflow already does, the secret that it names may not be saved: see Settings > Secrets and ' +
        'variables > Actions. Pull requests from forks and Dependabot get none of those secrets. To gate on the ' +
        'probes alone, set `model: none`.',
    );
  }
  const notice =
    `No model read the change for ${keyless.join(', ')}: only probes ran, so its logic, its design, its claims and ` +
    `the repository's written rules went unchecked. Set ${API_KEY_NAMES} for a full review.`;
  return { ...assigned, notices: [notice] };
}

/** Each model that is named for a lens that runs or for the challenge, once. What it lacks is not checked. */
export function namedModels(options: Choices): ModelSpec[] {
  const specs = [...options.lenses, CHALLENGE].map(readChoices(options));
  const named = specs.filter(({ provider }) => PROVIDERS.has(provider));
  return [...new Map(named.map((spec) => [modelName(spec), spec])).values()];
}

function challengerOf(spec: ModelSpec, env: Environment): ModelSpec | null {
  if (spec.provider === 'none') throw new UserError('Every blocker of a model is challenged. Name a model, or "auto".');
  if (spec.provider === 'auto') return null;
  requireSettings(spec, env);
  return spec;
}

/** Checks every flag and config entry, used or not, so that a mistake shows on the first run. */
function readChoices({ flags, configured, knownLenses }: Choices): (lens: string) => ModelSpec {
  const known = (lens: string): string => {
    if (lens !== CHALLENGE && !knownLenses.includes(lens)) throw new UserError(unknownName('lens', lens, knownLenses));
    return lens;
  };
  const fromConfig = new Map(Object.entries(configured).map(([lens, text]) => [known(lens), parseConfigured(text)]));
  const fromFlags = new Map<string, ModelSpec>();
  let forAll: ModelSpec | undefined;
  for (const flag of flags) {
    // An equals sign after a colon belongs to a path or a model's name.
    const lens = /^([^:=]*)=/.exec(flag)?.[1];
    if (lens === undefined) forAll = parseModelSpec(flag);
    else fromFlags.set(known(lens.trim()), parseModelSpec(flag.slice(lens.length + 1)));
  }
  return (lens) => {
    // A model for all lenses sets the config's challenger aside too.
    const all = forAll && lens === CHALLENGE ? parseModelSpec('auto') : forAll;
    return fromFlags.get(lens) ?? all ?? fromConfig.get(lens) ?? parseModelSpec('auto');
  };
}

function parseConfigured(text: string): ModelSpec {
  const spec = parseModelSpec(text);
  if (allowedInRepository(spec)) return spec;
  throw new UserError(
    `The config names ${modelName(spec)}, but a review runs no program that a repository chooses. ` +
      "Pass it with --model or the Action's `model` input.",
  );
}

/** By name alone, so that a lens keeps its model whichever others run. With two keys, the default lenses use both providers. */
function chooseFor(lens: string, env: Environment): ModelSpec | null {
  const specs = available(env);
  return specs[Buffer.from(lens).reduce((sum, byte) => sum + byte, 1) % specs.length] ?? null;
}

function available(env: Environment): ModelSpec[] {
  return KEYED_PROVIDERS.filter(({ variable }) => setting(env, variable)).map(({ name }) => parseModelSpec(name));
}

/** Of another family if there is one, since models of one family tend to share their mistakes. */
export function chooseChallenger(reviewer: Model, others: readonly Model[]): Model {
  const different = others.filter(({ name }) => name !== reviewer.name);
  return different.find(({ family }) => family !== reviewer.family) ?? different[0] ?? reviewer;
}

export type OpenModel = (spec: ModelSpec) => Promise<Model>;

/** All the models that the returned function opens share one request queue. Opening sends no request. */
export function openModels({ env, cwd }: { env: Environment; cwd: string }): OpenModel {
  const queue = new RequestQueue();
  const opened = new Map<string, Promise<Model>>();

  async function open(spec: ModelSpec, name: string): Promise<Model> {
    const provider = PROVIDERS.get(spec.provider);
    if (!provider) throw new UserError(`"${name}" is not a model that can be asked. Name a provider.`);
    requireSettings(spec, env);
    return { name, ...(await provider.open({ name, model: spec.model, env, cwd, queue })) };
  }

  return (spec) => {
    const name = modelName(spec);
    const model = opened.get(name) ?? open(spec, name);
    opened.set(name, model);
    return model;
  };
}
