// The parts that an action's parameters are made of. Each is read by a field, and described to models as JSON Schema.
import { posix } from 'node:path';
import * as z from 'zod/mini';
import { type Field, convert, expected, flag, list, number, oneOf, text } from '../../config/parsing.js';

export interface Parameter<Value> {
  field: Field<Value>;
  json: Record<string, unknown>;
  required: boolean;
}

export type ParameterTable<Values> = { [Name in keyof Values]: Parameter<Values[Name]> };

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** Text as it was written: not trimmed, and perhaps empty. */
export const verbatim: Field<string> = z.string({ error: ({ input }) => expected('text', input) });

export function argumentProblem(value: string): string | null {
  return value.includes('\0') ? 'A program cannot be given a NUL character. Remove it.' : null;
}

export const argument: Field<string> = verbatim.check(({ value, issues }) => {
  const message = argumentProblem(value);
  if (message !== null) issues.push({ code: 'custom', message, input: value });
});

export const count: Field<number> = number('a whole number above 0', (value) => Number.isInteger(value) && value > 0);

/** A timer cannot be set further ahead than 24 days. */
export const seconds: Field<number> = number(
  'a whole number of seconds, from 1 to 2000000',
  (value) => Number.isInteger(value) && value > 0 && value <= 2e6,
);

/** What can be told from a path's text alone. Links are looked at when the action runs. */
export function pathProblem(path: string): string | null {
  const parts = path.split('/');
  const cure = "Give a path from the workspace's root.";
  if (path.includes('\0')) return `A path cannot hold a NUL character. ${cure}`;
  if (path.startsWith('/') || parts.includes('..')) return `"${path}" may lead out of the workspace. ${cure}`;
  return parts.some((part) => part.toLowerCase() === '.git') ? `"${path}" is in .git, which no action touches.` : null;
}

export const workspacePath: Field<string> = convert(text('a path in the workspace', pathProblem), (path) =>
  posix.normalize(path).replace(/\/$/, ''),
);

export function textParameter<Value = string>(description: string, field: Field<Value>): Parameter<Value> {
  return { field, json: { type: 'string', description }, required: true };
}

export function pathParameter(description: string): Parameter<string> {
  return textParameter(`${description}, from the workspace's root`, workspacePath);
}

export function integerParameter(description: string, field: Field<number>): Parameter<number> {
  return { field, json: { type: 'integer', description }, required: true };
}

export function flagParameter(description: string): Parameter<boolean> {
  return { field: flag, json: { type: 'boolean', description }, required: true };
}

export function choiceParameter<Value extends string>(description: string, values: readonly Value[]): Parameter<Value> {
  const field = convert(oneOf('value', values), (value) => value as Value);
  return { field, json: { type: 'string', enum: values, description }, required: true };
}

export function listParameter(description: string, item: Field<string>): Parameter<string[]> {
  const field = list(item).check(z.refine((items) => items.length > 0, 'This list is empty. Add an item.'));
  return { field, json: { type: 'array', items: { type: 'string' }, description }, required: true };
}

export function variablesParameter(description: string): Parameter<Record<string, string>> {
  const field = z.record(z.string().check(z.regex(VARIABLE_NAME)), argument, {
    error: ({ code, input }) =>
      expected(code === 'invalid_key' ? 'a name of letters, digits and _' : 'a mapping of names to values', input),
  });
  return { field, json: { type: 'object', additionalProperties: { type: 'string' }, description }, required: true };
}

/** `what` says what a name must look like. */
export function mappingParameter(description: string, name: RegExp, what: string): Parameter<Record<string, string>> {
  const field = z.record(z.string().check(z.regex(name)), verbatim, {
    error: ({ code, input }) => expected(code === 'invalid_key' ? what : 'a mapping of names to values', input),
  });
  return { field, json: { type: 'object', additionalProperties: { type: 'string' }, description }, required: true };
}

export function withDefault<Value>({ field, json }: Parameter<Value>, value: NoInfer<Value>): Parameter<Value> {
  const filled = convert(z.optional(field), (given) => given ?? value);
  return { field: filled, json: { ...json, default: value }, required: false };
}

export function optional<Value>({ field, json }: Parameter<Value>): Parameter<Value | null> {
  return { field: convert(z.optional(field), (given) => given ?? null), json, required: false };
}
