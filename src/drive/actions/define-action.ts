import * as z from 'zod/mini';
import { type Field, convert, mapping, splitIssue } from '../../config/parsing.js';
import { StepFailure } from '../../sandbox/index.js';
import { clip, unknownName } from '../../system/index.js';
import type {
  ActionContext,
  ActionOutcome,
  ActionProblem,
  ActionTraits,
  CheckContext,
  PermittedAction,
} from './action.js';
import type { Parameter, ParameterTable } from './parameters.js';

export type LimitsOf<Shape extends z.core.$ZodShape> = z.output<z.ZodMiniObject<Shape, z.core.$strict>>;

/** A built-in action. Each is one module, made with `defineAction`, and one line in `all-actions.ts`. */
export interface Action {
  type: string;
  /** Allowed when there is no policy. */
  confined: boolean;
  traits: ActionTraits;
  /** Reads its entry in a policy. */
  entry: Field<PermittedAction>;
  definition: { description: string; parameters: object; limits: z.core.$ZodShape };
}

type Refusals<Values, Limits> = { [Name in keyof Values]?: (value: Values[Name], limits: Limits) => string | null };

interface ActionBehaviour<Values, Limits> {
  description: string;
  parameters: ParameterTable<Values>;
  /** Pure. Why the policy refuses a parameter's value, or null. */
  refusals?: NoInfer<Refusals<Values, Limits>>;
  /** Looks at files and programs before a run. Parameters that are invalid, or not known yet, are left out. */
  inspect?(values: NoInfer<Partial<Values>>, limits: Limits, context: CheckContext): Promise<ActionProblem[]>;
  run(values: Values, limits: Limits, context: ActionContext): Promise<ActionOutcome>;
}

export function defineAction<Values, Shape extends z.core.$ZodShape>(
  definition: { type: string; confined?: true; traits: ActionTraits; limits: Shape } & ActionBehaviour<
    Values,
    LimitsOf<Shape>
  >,
): Action {
  const written = mapping('policy key', { type: z.unknown(), ...definition.limits }) as Field<Record<string, unknown>>;
  return {
    type: definition.type,
    confined: definition.confined ?? false,
    traits: definition.traits,
    definition,
    entry: convert(written, (entry) => {
      const limits = Object.fromEntries(Object.entries(entry).filter(([key]) => key !== 'type'));
      return permit(definition, limits as LimitsOf<Shape>);
    }),
  };
}

/** Binds an action to its limits. `drive check` and the run then read and refuse parameters in the same way. */
export function permit<Values, Limits>(behaviour: ActionBehaviour<Values, Limits>, limits: Limits): PermittedAction {
  const refusals: Refusals<Values, Limits> = behaviour.refusals ?? {};
  const read = (params: Record<string, unknown>, skip: (value: unknown) => boolean) => {
    const { values, problems } = readParameters(behaviour.parameters, params, skip);
    for (const name of Object.keys(values) as (keyof Values & string)[]) {
      const message = refusals[name]?.(values[name] as Values[typeof name], limits);
      if (!message) continue;
      problems.push({ param: [name], message });
      delete values[name];
    }
    return { values, problems };
  };
  const parameters = Object.entries<Parameter<unknown>>(behaviour.parameters);
  return {
    description: behaviour.description,
    parameters: {
      type: 'object',
      properties: Object.fromEntries(parameters.map(([name, { json }]) => [name, json])),
      required: parameters.filter(([, { required }]) => required).map(([name]) => name),
      additionalProperties: false,
    },
    limits: limits as Record<string, unknown>,
    async check(params, context) {
      const { values, problems } = read(params, holdsTemplate);
      return [...problems, ...((await behaviour.inspect?.(values, limits, context)) ?? [])];
    },
    async run(params, context) {
      const { values, problems } = read(params, () => false);
      if (problems.length === 0) return behaviour.run(values as Values, limits, context);
      throw new StepFailure(problems.map(({ param, message }) => `${param.join('.')}: ${message}`).join('\n'));
    },
  };
}

/** Reads each parameter by itself, so that one bad value hides no other problem. Those to `skip` are left out. */
function readParameters<Values>(
  parameters: ParameterTable<Values>,
  given: Record<string, unknown>,
  skip: (value: unknown) => boolean,
): { values: Partial<Values>; problems: ActionProblem[] } {
  const known = Object.keys(parameters);
  const values: Record<string, unknown> = {};
  const problems: ActionProblem[] = Object.keys(given)
    .filter((name) => !known.includes(name))
    .map((name) => ({ param: [name], message: unknownName('parameter', clip(name, 60), known) }));
  for (const [name, { field }] of Object.entries<Parameter<unknown>>(parameters)) {
    const value = Object.hasOwn(given, name) ? (given[name] ?? undefined) : undefined;
    if (skip(value)) continue;
    const result = field.safeParse(scalarsAsText(value));
    if (result.success) values[name] = result.data;
    for (const { path, message } of result.error?.issues.flatMap(splitIssue) ?? []) {
      problems.push({ param: [name, ...path.filter((key) => typeof key !== 'symbol')], message });
    }
  }
  return { values: values as Partial<Values>, problems };
}

export function holdsTemplate(value: unknown): boolean {
  if (typeof value === 'string') return value.includes('{{');
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsTemplate);
}

/** Fields read text, as YAML gives it. JSON has real numbers and booleans. */
export function scalarsAsText(value: unknown): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (Array.isArray(value)) return value.map(scalarsAsText);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, scalarsAsText(item)]));
}
