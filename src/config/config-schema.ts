import * as z from 'zod/mini';
import {
  CACHED_SHARE,
  CHALLENGE,
  EFFORTS,
  type Effort,
  allowedInRepository,
  modelName,
  parseModelSpec,
} from '../models/index.js';
import { type Rule, type Severity, severities } from '../probes/index.js';
import { messageOf } from '../system/index.js';
import { COMMENT_STYLES, DISMISSERS, type Config, type KnownLens, type RuleSettings, defaultConfig } from './config.js';
import { extendsField } from './extends/reference.js';
import { patternsField } from './patterns-schema.js';
import { proveField } from './prove-schema.js';
import { waiversField } from './waivers-schema.js';
import {
  A_DAY,
  type Field,
  OFF,
  ON,
  VERSION,
  about,
  convert,
  expand,
  expected,
  flag,
  glob,
  list,
  mapping,
  minutes,
  number,
  oneOf,
  somePaths,
  text,
  version,
  whole,
} from './yaml/fields.js';

export const NO_LENS = 'No lens is enabled, and a gate that checks nothing cannot pass.';

/** A new key is one row here. The type checker then asks for it in `Config`, `defaultConfig` and `MERGES`. */
export function configSchema(lenses: readonly KnownLens[], probes: readonly Rule[]): Field<Config> {
  const names = lenses.map((lens) => lens.name);
  const defaults = defaultConfig(lenses, probes);
  const keys = {
    lenses: about('The lenses in the gate; at least one', z._default(lensList(names), defaults.lenses), {
      unset: `${defaults.lenses.map((name) => `\`${name}\``).join(', ')}, then your own`,
    }),
    enforce: about(
      '`false` is a trial: the verdict is shown, but a failed review exits with code 0, and the status is `review-swarm/advisory`',
      z._default(flag, defaults.enforce),
    ),
    comments: about(
      '`full`: a comment for each lens and one for the verdict. `folded`: all in one. `quiet`: inline comments, and a summary only if there is something to say',
      z._default(oneOf('comments value', COMMENT_STYLES) as Field<Config['comments']>, defaults.comments),
    ),
    dismiss: about(
      "Who may dismiss a finding: `writers`, or `others` to leave out the change's author",
      z._default(oneOf('dismiss value', DISMISSERS) as Field<Config['dismiss']>, defaults.dismiss),
    ),
    models: about(
      'A model spec for each lens, and for `challenge`. A spec that runs a program, such as `command:`, is not allowed here: give it as a flag or an Action input',
      z._default(models([...names, CHALLENGE]), defaults.models),
    ),
    effort: about(
      'How hard the models think: `low`, `medium`, `high`, `xhigh`, `max`, or `auto` to leave it to each model',
      z._default(oneOf('effort', EFFORTS) as Field<Effort>, defaults.effort),
    ),
    faults: about(
      '`off` stops the maintainability lens from looking for faults and attacks in place of `correctness` and `security`',
      z._default(flag, defaults.faults),
      { unset: '`on`' },
    ),
    ignore: about('Patterns of files that are listed but not reviewed', z._default(list(glob), defaults.ignore)),
    context: about(
      "Patterns of files that the models read as the repository's rules",
      z._default(list(glob), defaults.context),
    ),
    rules: about(
      'For each probe or pattern: `off`, `on`, a severity, or `{ severity, paths, ...options }`. `false` and `true` work too',
      z._default(rulesField(probes), new Map(defaults.rules)),
      { unset: 'all on' },
    ),
    patterns: about('Your own rules, which need no model', z._default(patternsField, defaults.patterns)),
    boundaries: about('Imports that are forbidden', z._default(list(boundary), defaults.boundaries)),
    generated: about('Generated files, and what they are made from', z._default(list(generated), defaults.generated)),
    verify: about(
      'The commands with which drive verifies a change, and the default of `prove.test`',
      z._default(list(text('a bash command')), defaults.verify),
      {
        unset: 'the usual test command',
      },
    ),
    prove: about(
      'How `--prove` runs the change. It starts nothing by itself',
      z.prefault(proveField(defaults.prove), {}),
    ),
    imports: about(
      'For each linter whose results are imported, the severity of its errors',
      z._default(importsField, defaults.imports),
      { unset: '`concern`' },
    ),
    waivers: about(
      'Accepted findings',
      z._default(
        waiversField([...probes.map(({ rule }) => rule), ...names.map((name) => `${name}/model`)]),
        defaults.waivers,
      ),
    ),
    budget: about('What one review may use', z.prefault(budget(defaults.budget), {})),
    prices: about("Each model's price, to show what a review cost", z._default(list(price), defaults.prices)),
  } satisfies Record<keyof Config, unknown>;
  const written = mapping('key', { version: format, extends: extended, ...keys });
  return convert(written, ({ version: _version, extends: _extends, ...config }) => config);
}

const format = about("The file's format. A higher one asks you to upgrade review-swarm", version, {
  default: VERSION,
  minimum: VERSION,
  maximum: VERSION,
});

const extended = about(
  'Configs to build on, with their lenses: `OWNER/REPO/PATH@REF`, or `./PATH` in this repository. Later ones win, and this file last',
  z.optional(extendsField),
);

const bySeverity = z.record(z.string(), oneOf('severity', severities) as Field<Severity>, {
  error: ({ input }) => expected('a mapping, such as { eslint: blocker }', input),
});

/** `imports:`. A tool is named as in its findings' rule, `import/TOOL/RULE`, in any case. */
const importsField: Field<Record<string, Severity>> = convert(bySeverity, (tools) =>
  Object.fromEntries(Object.entries(tools).map(([tool, severity]) => [tool.toLowerCase(), severity])),
);

function budget(defaults: Config['budget']): Field<Config['budget']> {
  return mapping('key', {
    tokens: about(
      'Tokens for one review. Write `1500000` or `1_500_000`',
      z._default(whole('a whole number above 0', 1), defaults.tokens),
    ),
    minutes: about(`Time for one review, up to ${A_DAY}`, z._default(minutes, defaults.minutes)),
    contextTokens: about(
      'The most in one request; at least 8000',
      z._default(whole('a whole number, 8000 or more', 8000), defaults.contextTokens),
    ),
  });
}

const amount = number('a price for a million tokens', (value) => value >= 0);
const price = convert(
  mapping('key', {
    model: about('A model spec', text('a model', specProblem), { modelSpec: true }),
    input: about('For a million input tokens', amount),
    cached: about('For a million cached input tokens', z.optional(amount), { unset: `${CACHED_SHARE} of \`input\`` }),
    output: about('For a million output tokens', amount),
  }),
  ({ model, input, cached = input * CACHED_SHARE, output }) => ({
    model: modelName(parseModelSpec(model)),
    input,
    cached,
    output,
  }),
);

const sources = list(glob).check(z.minLength(1, 'Name at least one file that it is generated from.'));
const generated = mapping('key', {
  path: about('A pattern of generated files', glob),
  from: about('Patterns of their sources', sources),
});

const patterns = list(glob).check(z.minLength(1, 'Name at least one path pattern.'));
const boundary = mapping('key', {
  from: about('Patterns of the files that the boundary holds for', patterns),
  deny: about('Patterns of what they may not import', patterns),
  reason: about('Shown in the finding', z._default(z.nullable(text('a reason')), null)),
});

function lensList(names: readonly string[]): Field<string[]> {
  const some = z.minLength(1, `${NO_LENS} Name at least one of: ${names.join(', ')}.`);
  return convert(list(oneOf('lens', names)).check(some), (chosen) => [...new Set(chosen)]);
}

function models(names: readonly string[]): Field<Record<string, string>> {
  const spec = z.optional(
    text('a model, such as anthropic or openai:MODEL', modelProblem).check(z.meta({ modelSpec: true })),
  );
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

/** `rules:`, read as the settings of every probe that is on. */
function rulesField(probes: readonly Rule[]): Field<Map<string, RuleSettings>> {
  const shape = Object.fromEntries(probes.map((probe) => [probe.rule, z.prefault(ruleField(probe), {})]));
  return convert(
    mapping('rule', shape),
    (rules) => new Map(Object.entries(rules).flatMap(([rule, settings]) => (settings ? [[rule, settings]] : []))),
  );
}

const level = expand(
  (value) => (typeof value !== 'string' ? value : ON.test(value) ? 'on' : OFF.test(value) ? 'off' : value),
  oneOf('severity', [...severities, 'on', 'off']),
);

const optionValue = number('a number that is 0 or more', (value) => value >= 0);

/** Null when the rule is off. */
function ruleField(probe: Rule): Field<RuleSettings | null> {
  const optionFields = Object.entries(probe.options ?? {}).map(([name, value]) => [
    name,
    z._default(optionValue, value),
  ]);
  const shape: Record<string, Field<string | number | string[] | undefined>> = {
    severity: z._default(level, 'on'),
    paths: z.optional(somePaths),
    ...Object.fromEntries(optionFields),
  };
  const written = expand(
    (value) => (typeof value === 'string' ? { severity: value } : value),
    mapping('option', shape),
  );
  return convert(written, ({ severity, paths, ...options }) => {
    if (severity === 'off') return null;
    const named = severities.find((name) => name === severity);
    return {
      severity: named ?? probe.severity,
      ...(named && { isSeverityNamed: true as const }),
      ...(Array.isArray(paths) && { paths }),
      options: options as Record<string, number>,
    };
  });
}
