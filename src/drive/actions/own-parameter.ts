import * as z from 'zod/mini';
import { type Field, convert, expand, expected, list, mapping, number, oneOf, text } from '../../config/fields.js';
import {
  type Parameter,
  argumentProblem,
  choiceParameter,
  flagParameter,
  integerParameter,
  pathParameter,
  textParameter,
  verbatim,
  withDefault,
} from './parameters.js';

export type CustomValue = string | number | boolean;

const whole = number('a whole number', Number.isSafeInteger);
const declaration = mapping('key', {
  type: oneOf('parameter type', ['string', 'integer', 'boolean', 'path', 'choice']),
  description: z.optional(text('a description')),
  default: z.optional(verbatim),
  pattern: z.optional(text('a regular expression', patternProblem)),
  values: z.optional(list(text('a value'))),
  min: z.optional(whole),
  max: z.optional(whole),
});
type ParameterDeclaration = z.output<typeof declaration>;

const TYPE_OF_KEY = { pattern: 'string', values: 'choice', min: 'integer', max: 'integer' } as const;

/** One parameter of a team's own action. A type's name stands for a declaration with nothing else. */
export const customParameter: Field<Parameter<CustomValue> & { isPath: boolean }> = convert(
  expand((value) => (typeof value === 'string' ? { type: value } : value), declaration).check(({ value, issues }) => {
    const refuse = (key: string, message: string) =>
      issues.push({ code: 'custom', path: [key], message, input: value });
    if (issues.length > 0) return;
    for (const [key, type] of Object.entries(TYPE_OF_KEY)) {
      if (key in value && value.type !== type) refuse(key, `This is only for the type ${type}. Remove it.`);
    }
    if (value.type === 'choice' && !value.values?.length)
      refuse('values', expected('the values to choose from', undefined));
    if (value.default === undefined) return;
    for (const { message } of typed(value).field.safeParse(value.default).error?.issues ?? [])
      refuse('default', message);
  }),
  (declared) => {
    const parameter = typed(declared);
    const fallback = parameter.field.safeParse(declared.default).data;
    return {
      ...(fallback === undefined ? parameter : withDefault(parameter, fallback)),
      isPath: declared.type === 'path',
    };
  },
);

function typed({
  type,
  description = `A ${type}`,
  pattern,
  values = [],
  min = 0,
  max,
}: ParameterDeclaration): Parameter<CustomValue> {
  if (type === 'boolean') return flagParameter(description);
  if (type === 'path') return pathParameter(description);
  if (type === 'choice') return choiceParameter(description, values);
  if (type === 'integer') {
    const range =
      max === undefined ? `${min} or more (the policy's min)` : `from ${min} to ${max} (the policy's min and max)`;
    const valid = (value: number): boolean => Number.isSafeInteger(value) && value >= min && value <= (max ?? value);
    const parameter = integerParameter(description, number(`a whole number, ${range}`, valid));
    return { ...parameter, json: { ...parameter.json, minimum: min, maximum: max } };
  }
  const anchored = pattern && `^(?:${pattern})$`;
  const mismatch = (value: string): string | null =>
    !anchored || new RegExp(anchored, 'u').test(value)
      ? null
      : expected(`text that fits the policy's pattern ${pattern}`, value);
  const parameter = textParameter(
    description,
    text('text', (value) => argumentProblem(value) ?? mismatch(value)),
  );
  return { ...parameter, json: { ...parameter.json, pattern: anchored } };
}

function patternProblem(pattern: string): string | null {
  try {
    RegExp(pattern, 'u');
    return null;
  } catch {
    return expected('a regular expression', pattern);
  }
}
