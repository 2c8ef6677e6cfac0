import * as z from 'zod/mini';
import { type Field, convert, mapping } from '../../config/fields.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import type { ActionContext, ActionOutcome, ActionProblem, CheckContext, PermittedAction } from './action.js';
import type { Parameter, ParameterTable } from './parameters.js';
import { holdsTemplate, readParameters } from './read-parameters.js';

export type LimitsOf<Shape extends z.core.$ZodShape> = z.output<z.ZodMiniObject<Shape, z.core.$strict>>;

/** A row of the table of actions. */
export interface Action {
  type: string;
  /** Allowed when there is no policy. */
  confined: boolean;
  /** Reads its entry in a policy. */
  entry: Field<PermittedAction>;
  definition: { description: string; parameters: object; limits: z.core.$ZodShape };
}

type Refusals<Values, Limits> = { [Name in keyof Values]?: (value: Values[Name], limits: Limits) => string | null };

export interface ActionBehaviour<Values, Limits> {
  description: string;
  parameters: ParameterTable<Values>;
  /** Pure. Why the policy refuses a parameter's value, or null. */
  refusals?: NoInfer<Refusals<Values, Limits>>;
  /** Looks at files and programs before a run. Parameters that are invalid, or not known yet, are left out. */
  inspect?(values: NoInfer<Partial<Values>>, limits: Limits, context: CheckContext): Promise<ActionProblem[]>;
  run(values: Values, limits: Limits, context: ActionContext): Promise<ActionOutcome>;
}

export function defineAction<Values, Shape extends z.core.$ZodShape>(
  definition: { type: string; confined?: true; limits: Shape } & ActionBehaviour<Values, LimitsOf<Shape>>,
): Action {
  const written = mapping('policy key', { type: z.unknown(), ...definition.limits }) as Field<Record<string, unknown>>;
  return {
    type: definition.type,
    confined: definition.confined ?? false,
    definition,
    entry: convert(written, (entry) => {
      const limits = Object.fromEntries(Object.entries(entry).filter(([key]) => key !== 'type'));
      return permit(definition, limits as LimitsOf<Shape>);
    }),
  };
}

/** The same reading and the same refusals serve the check and the run. */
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
