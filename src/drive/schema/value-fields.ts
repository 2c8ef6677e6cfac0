import * as z from 'zod/mini';
import { type Field, convert, expected, number, oneOf, text } from '../../config/parsing.js';
import { clip, unknownName } from '../../system/index.js';
import { scopeProblem, tidyScope } from '../guard/scope.js';
import { findTemplates } from '../templates/find-templates.js';
import { YamlNode } from './yaml-node.js';

/** Node's timers fire at once when set for longer. */
const LONGEST_MS = 2 ** 31 - 1;

export function whole(least: number, most: number, unit = ''): Field<number> {
  const what = `a whole number${unit && ` of ${unit}`} from ${least} to ${most}`;
  const field = number(what, (value) => Number.isInteger(value) && value >= least && value <= most);
  return field.check(z.meta({ type: 'integer', minimum: least, maximum: most }));
}

export const timeout = whole(1, LONGEST_MS, 'milliseconds');
export const delay = whole(0, LONGEST_MS, 'milliseconds');
/** No timer waits for it, so it may be as long as a year. */
export const patience = whole(1, 366 * 86_400_000, 'milliseconds');
export const retries = whole(0, 99);

export function choice<const Name extends string>(kind: string, names: readonly [Name, ...Name[]]): Field<Name> {
  return convert(oneOf(kind, names), (written) => names.find((name) => name === written) ?? names[0]);
}

/** `pattern` goes into the JSON Schema, which has no flags. */
export function matching(what: string, pattern: RegExp): Field<string> {
  const field = text(what, (value) => (pattern.test(value) ? null : expected(what, value)));
  return field.check(z.meta({ pattern: pattern.source }));
}

/** It becomes part of the names of files and refs, and of `{{steps.NAME.output}}`. */
export const safeName = matching(
  'a name of at most 64 letters, digits, "-" and "_" that starts with a letter or digit',
  /^[A-Za-z\d][\w-]{0,63}$/,
);

/** As written: it may be empty, and is not trimmed. */
export const anyText: Field<string> = z.string({ error: ({ input }) => expected('text', input) });

/** The problem with a template in a value where none is filled, or null. */
export function unfilled(value: string): string | null {
  const [template] = findTemplates(value);
  if (!template) return null;
  return `${template.written} is not filled here. Templates work in "command", "params", "task" and "verification".`;
}

export function leavesWorkspace(path: string): string | null {
  if (!/^([/~]|[a-z]:[\\/])/i.test(path) && !path.split('/').includes('..')) return null;
  return expected('a path inside the workspace, relative and with no ".."', path);
}

export const scopePath: Field<string> = convert(
  text('a path', (path) => unfilled(path) ?? scopeProblem(path)),
  tidyScope,
);

/** The name of each item. A name that is refused still counts, so that what refers to it is not reported as well. */
export function readNames(items: readonly YamlNode[], kind: string, field: Field<string>): string[] {
  const seen = new Map<string, string>();
  return items.map((item) => {
    const at = item.get('name');
    const name = at.required(field) ?? (typeof at.value === 'string' ? at.value.trim() : '');
    // Some file systems do not tell case apart.
    const other = name && seen.get(name.toLowerCase());
    if (other) at.report(`Another ${kind} is named "${clip(other, 60)}". Give each its own name, in more than case.`);
    seen.set(name.toLowerCase(), name);
    return name;
  });
}

/** Why `name` is not one of the `names` that the file declares, or null. */
export function unknownAmong(kind: string, name: string, names: readonly string[]): string | null {
  const known = [...new Set(names)].filter(Boolean);
  if (known.includes(name)) return null;
  const shown = clip(name, 60);
  return known.length > 0 ? unknownName(kind, shown, known) : `Unknown ${kind} "${shown}". The file declares none.`;
}
