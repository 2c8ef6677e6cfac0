import type { Environment } from '../system/environment.js';
import { UserError } from '../system/errors.js';
import { unknownName } from '../system/unknown-name.js';
import { type ModelSpec, allowedInRepository, modelName, parseModelSpec, requireSettings } from './model-spec.js';
import { setting } from './providers/provider.js';
import { PROVIDERS } from './providers/providers.js';

export { modelName };

export interface AssignOptions {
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

export interface Assignment {
  /** Never `auto` or `none`. Null is probes only. */
  byLens: Map<string, ModelSpec | null>;
  notices: string[];
}

const AUTOMATIC = [...PROVIDERS].flatMap(([name, { automatic, needs }]) => (automatic && needs ? { name, needs } : []));
const KEYS = AUTOMATIC.map(({ needs }) => needs).join(' or ');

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
  if (keyless.length === 0) return { byLens, notices: [] };
  if (options.requireModel) {
    throw new UserError(
      `No API key is set, so no model can review ${keyless.join(', ')}. Give the Action its \`anthropic-api-key\` or ` +
        '`openai-api-key` input (pull requests from forks and Dependabot do not get your secrets), or set ' +
        '`model: none` to gate on the probes alone.',
    );
  }
  const notice =
    `No model read the change for ${keyless.join(', ')}: only probes ran, so its logic, its design, its claims and ` +
    `the repository's written rules went unchecked. Set ${KEYS} for a full review.`;
  return { byLens, notices: [notice] };
}

/** Checks every flag and config entry, used or not, so that a mistake shows on the first run. */
function readChoices({ flags, configured, knownLenses }: AssignOptions): (lens: string) => ModelSpec {
  const known = (lens: string): string => {
    if (!knownLenses.includes(lens)) throw new UserError(unknownName('lens', lens, knownLenses));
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
  return (lens) => fromFlags.get(lens) ?? forAll ?? fromConfig.get(lens) ?? parseModelSpec('auto');
}

function parseConfigured(text: string): ModelSpec {
  const spec = parseModelSpec(text);
  if (allowedInRepository(spec)) return spec;
  throw new UserError(
    `The config names ${modelName(spec)}, but a review runs no program that a repository chooses. ` +
      "Pass it with --model or the Action's `model` input.",
  );
}

/** By name alone, so that a lens keeps its model whichever others run. The default lenses fall on both sides. */
function chooseFor(lens: string, env: Environment): ModelSpec | null {
  const available = AUTOMATIC.filter(({ needs }) => setting(env, needs));
  const chosen = available[Buffer.from(lens).reduce((sum, byte) => sum + byte, 1) % available.length];
  return chosen ? parseModelSpec(chosen.name) : null;
}
