import * as z from 'zod/mini';
import { CHALLENGE } from '../models/assign-models.js';
import { CACHED_SHARE } from '../models/budget.js';
import { allowedInRepository, modelName, parseModelSpec } from '../models/model-spec.js';
import type { Probe } from '../probes/probe.js';
import { messageOf } from '../system/errors.js';
import type { Config } from './config.js';
import { defaultConfig } from './default-config.js';
import { type Field, convert, expected, glob, list, mapping, number, oneOf, text, version } from './fields.js';
import { rulesField } from './rules-field.js';
import type { KnownLens } from './shipped-lenses.js';

export const NO_LENS = 'No lens is enabled, and a gate that checks nothing cannot pass.';

/** A new key is one row here. The type checker then asks for it in `Config` and `defaultConfig`. */
export function configSchema(lenses: readonly KnownLens[], probes: readonly Probe[]): Field<Config> {
  const names = lenses.map((lens) => lens.name);
  const defaults = defaultConfig(lenses, probes);
  const keys = {
    lenses: z._default(lensList(names), defaults.lenses),
    models: z._default(models([...names, CHALLENGE]), defaults.models),
    ignore: z._default(list(glob), defaults.ignore),
    context: z._default(list(glob), defaults.context),
    rules: z._default(rulesField(probes), new Map(defaults.rules)),
    boundaries: z._default(list(boundary), defaults.boundaries),
    generated: z._default(list(mapping('key', { path: glob, from: sources })), defaults.generated),
    verify: z._default(list(text('a bash command')), defaults.verify),
    waivers: z._default(list(mapping('key', { id: findingId, reason: text('a reason') })), defaults.waivers),
    budget: z.prefault(
      mapping('key', {
        tokens: z._default(count, defaults.budget.tokens),
        minutes: z._default(minutes, defaults.budget.minutes),
        contextTokens: z._default(contextSize, defaults.budget.contextTokens),
      }),
      {},
    ),
    prices: z._default(list(price), defaults.prices),
  } satisfies Record<keyof Config, unknown>;
  return convert(mapping('key', { version, ...keys }), ({ version: _version, ...config }) => config);
}

const count = number('a whole number above 0', (value) => Number.isSafeInteger(value) && value > 0);
const minutes = number('a number of minutes above 0, up to 1440', (value) => value > 0 && value <= 1440);
const contextSize = number('a whole number, 8000 or more', (value) => Number.isSafeInteger(value) && value >= 8000);
const amount = number('a price for a million tokens', (value) => value >= 0);
const price = convert(
  mapping('key', { model: text('a model', specProblem), input: amount, cached: z.optional(amount), output: amount }),
  ({ model, input, cached = input * CACHED_SHARE, output }) => ({
    model: modelName(parseModelSpec(model)),
    input,
    cached,
    output,
  }),
);
const sources = list(glob).check(z.minLength(1, 'Name at least one file that it is generated from.'));
const patterns = list(glob).check(z.minLength(1, 'Name at least one path pattern.'));
const boundary = mapping('key', {
  from: patterns,
  deny: patterns,
  reason: z._default(z.nullable(text('a reason')), null),
});

const ID = "a finding's id (8 hex characters, as the report shows it)";
const findingId = convert(
  text(ID, (value) => (/^[0-9a-f]{8}$/i.test(value) ? null : expected(ID, value))),
  (id) => id.toLowerCase(),
);

function lensList(names: readonly string[]): Field<string[]> {
  const some = z.minLength(1, `${NO_LENS} Name at least one of: ${names.join(', ')}.`);
  return convert(list(oneOf('lens', names)).check(some), (chosen) => [...new Set(chosen)]);
}

function models(names: readonly string[]): Field<Record<string, string>> {
  const spec = z.optional(text('a model, such as anthropic or openai:MODEL', modelProblem));
  return convert(mapping('lens', Object.fromEntries(names.map((name) => [name, spec]))), (chosen) =>
    Object.fromEntries(Object.entries(chosen).flatMap(([name, model]) => (model ? [[name, model]] : []))),
  );
}

export function modelProblem(written: string): string | null {
  const problem = specProblem(written);
  if (problem !== null) return problem;
  const spec = parseModelSpec(written);
  if (allowedInRepository(spec)) return null;
  return `A config cannot choose "${spec.provider}", which runs a program. Use --model, or the Action's "model" input.`;
}

function specProblem(written: string): string | null {
  try {
    parseModelSpec(written);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
