import { splitIssue } from '../../config/fields.js';
import { unknownName } from '../../system/unknown-name.js';
import { clip } from '../../system/words.js';
import type { ActionProblem } from './action.js';
import type { Parameter, ParameterTable } from './parameters.js';

/** Reads each parameter by itself, so that one bad value hides no other problem. Those to `skip` are left out. */
export function readParameters<Values>(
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
