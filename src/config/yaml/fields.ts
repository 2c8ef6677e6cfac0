// The parts that schemas are made of. `parseYaml` hands over every scalar as the text that was written.
import * as z from 'zod/mini';
import { clip, globProblem, unknownName } from '../../system/index.js';

export type Field<Value> = z.ZodMiniType<Value>;

/** The message for a value of the wrong kind. */
export function expected(what: string, found: unknown): string {
  if (found === undefined) return `This is missing. Add ${what}.`;
  if (typeof found === 'string') return `Expected ${what}, found ${JSON.stringify(clip(found, 60))}.`;
  return `Expected ${what}, found ${found === null ? 'nothing' : Array.isArray(found) ? 'a list' : 'a mapping'}.`;
}

/** Text, trimmed, for which `problem` has no sentence. */
export function text(what: string, problem: (value: string) => string | null = () => null): Field<string> {
  return z.string({ error: ({ input }) => expected(what, input) }).check(z.trim(), ({ value, issues }) => {
    const message = value === '' ? expected(what, null) : problem(value);
    if (message !== null) issues.push({ code: 'custom', message, input: value });
  });
}

export function convert<From, To>(field: Field<From>, change: (value: From) => To): Field<To> {
  return z.pipe(field, z.transform(change));
}

/** Lets a short form stand for the one that `field` reads. */
export function expand<Value>(change: (value: unknown) => unknown, field: Field<Value>): Field<Value> {
  return z.pipe(z.transform(change), field);
}

export function oneOf(kind: string, known: readonly string[]): Field<string> {
  const name = text(`a ${kind}`, (value) => (known.includes(value) ? null : unknownName(kind, clip(value, 60), known)));
  return name.check(z.meta({ enum: known }));
}

export function number(what: string, valid: (value: number) => boolean): Field<number> {
  const read = (value: string): number => Number(value.replaceAll('_', ''));
  // Some write a thousand as 1.000, so that form is refused, as 1,000 is.
  const plain = (value: string): boolean =>
    /^\+?\.?\d[\d_]*(\.\d+)?(e\+?\d+)?$/i.test(value) && !/^[1-9]\d{0,2}\.\d{3}$/.test(value);
  const problem = (value: string): string | null => {
    if (!plain(value)) return expected(`${what}, in plain digits`, value);
    return Number.isFinite(read(value)) && valid(read(value)) ? null : expected(what, value);
  };
  return convert(text(what, problem), read).check(z.meta({ type: 'number' }));
}

export const ON = /^(true|on|yes)$/i;
export const OFF = /^(false|off|no)$/i;

export const flag: Field<boolean> = convert(
  text('true or false', (value) => (ON.test(value) || OFF.test(value) ? null : expected('true or false', value))),
  (value) => ON.test(value),
);

export const VERSION = 1;
export const version = z.optional(number(`version ${VERSION}`, (value) => value === VERSION));

export const glob: Field<string> = text('a path pattern', (value) => {
  const problem = slip(value) ?? globProblem(value);
  return problem && `The pattern ${JSON.stringify(clip(value, 60))} cannot work: ${problem}.`;
});

/** Valid YAML and a valid pattern, but one that would quietly match nothing. */
function slip(pattern: string): string | null {
  if (/[‘’“”„‚]/.test(pattern.charAt(0))) return 'its quotes are curly. Use straight ones';
  if (/[\u200B\u2060\uFEFF]|[^\P{Cc}\s]|^\p{Bidi_Control}|\p{Bidi_Control}$/u.test(pattern))
    return 'it holds an invisible character. Retype it';
  if (/^[–—•]\s/.test(pattern)) return 'it starts with a dash or bullet from a word processor. Type "-"';
  if (/^［.*］$/.test(pattern)) return 'its brackets are full-width. Use plain ones';
  if (/＊|\*[，、]/.test(pattern)) return 'it holds a full-width "*" or ",". Use plain ones';
  const several = /\n|[,;*/]\s|\s-\s/.test(pattern) || /\*[,;]/.test(pattern.replace(/\{[^{]*\}/g, ''));
  return several ? 'it looks like several patterns. Write a list, such as ["a/**", "b/**"]' : null;
}

/** One item may stand for a list of one. */
export function list<Item>(item: Field<Item>): Field<Item[]> {
  return expand((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

/** Patterns that choose files. With none, or only exclusions, they would quietly choose no file. */
export const somePaths: Field<string[]> = list(glob).check(
  z.refine(
    (globs) => globs.some((each) => !each.startsWith('!')),
    `Name at least one pattern that does not start with "!". For all files but some, write ['**', '!some/**'].`,
  ),
);

/** A key with no value counts as left out. A key that `shape` lacks is an unknown `kind`. */
export function mapping<Shape extends z.core.$ZodShape>(
  kind: string,
  shape: Shape,
): Field<z.output<z.ZodMiniObject<Shape, z.core.$strict>>> {
  const known = Object.keys(shape);
  const object = z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? JSON.stringify(issue.keys.map((key) => unknownName(kind, clip(key, 60), known)))
        : expected(`a mapping (${known.join(', ')})`, issue.input),
  });
  const withoutEmpty = (value: unknown): unknown => {
    if (typeof value !== 'object' || Array.isArray(value)) return value;
    const entries = Object.entries(value ?? {}).filter(([key, item]) => item !== null || !known.includes(key));
    return Object.setPrototypeOf(Object.fromEntries(entries), null);
  };
  return expand(withoutEmpty, object);
}

/** Zod has one issue, with one message, for all the unknown keys of a mapping. Each belongs on its own line. */
export function splitIssue(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string }[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  const messages: string[] = JSON.parse(issue.message);
  return messages.map((message, i) => ({ path: [...issue.path, issue.keys[i] ?? ''], message }));
}

/** For the JSON Schema and the manual. `unset` is what holds when the key is left out, where that is no value. */
export function about<Schema extends Field<unknown>>(description: string, field: Schema, more: object = {}): Schema {
  return field.check(z.meta({ description, ...more }));
}

export function whole(what: string, minimum: number): Field<number> {
  const field = number(what, (value) => Number.isSafeInteger(value) && value >= minimum);
  return field.check(z.meta({ type: 'integer', minimum }));
}

export const A_DAY = 1440;
export const minutes = number(
  `a number of minutes above 0, up to ${A_DAY}`,
  (value) => value > 0 && value <= A_DAY,
).check(z.meta({ exclusiveMinimum: 0, maximum: A_DAY }));
