import { expected } from '../../config/parsing.js';
import type { DeclaredVariables } from '../../sandbox/index.js';
import { anyText, matching, unfilled } from '../schema/value-fields.js';
import { type YamlNode, isMapping } from '../schema/yaml-node.js';
import { GO_WORDS } from '../templates/find-templates.js';

const NAME = /^[A-Za-z_]\w*$/;
const VAR_NAME = /^[A-Za-z_][\w-]*$/;
const WHAT = "a variable's name, of letters, digits and _";

const SCALAR = ['string', 'number', 'boolean'];
const aName = { type: 'string', pattern: NAME.source };
const mappingOf = (name: RegExp, type: string[]): object => ({
  type: 'object',
  propertyNames: { pattern: name.source },
  additionalProperties: { type },
});

// What the three readers below accept, as JSON Schema.
export const VARIABLES = {
  json: { anyOf: [{ type: 'array', items: aName }, mappingOf(NAME, [...SCALAR, 'null']), aName] },
};
export const EXPORTS = { json: mappingOf(NAME, SCALAR) };
export const VARS = { json: mappingOf(VAR_NAME, [...SCALAR, 'null']) };

/** `env`: a list of names to pass on, or a mapping, in which a name with no value is passed on. */
export function readVariables(at: YamlNode): DeclaredVariables {
  if (!isMapping(at.value)) {
    const names = at.list(matching(`${WHAT} (to set a value, write a mapping: { NAME: value })`, NAME));
    return Object.fromEntries(names.map((name) => [name, null]));
  }
  return Object.fromEntries(
    at.keys.map((name) => {
      const value = at.get(name).optional(anyText) ?? null;
      const problem = NAME.test(name) ? unfilled(value ?? '') : expected(WHAT, name);
      if (problem) at.get(name).report(problem);
      return [name, value];
    }),
  );
}

export function readExports(at: YamlNode): Record<string, string> {
  if (!isMappingOf(at, 'a mapping of variables to their values')) return {};
  return Object.fromEntries(
    Object.entries(readVariables(at)).map(([name, value]) => {
      if (!at.get(name).present) at.get(name).report(expected('a value', undefined));
      return [name, value ?? ''];
    }),
  );
}

/** `vars`. One with no value is null here, and must come from `--var`. */
export function readVars(at: YamlNode): Map<string, string | null> {
  if (!isMappingOf(at, 'a mapping of variables to their defaults')) return new Map();
  return new Map(
    at.keys.map((name) => {
      const entry = at.get(name);
      if (!VAR_NAME.test(name)) entry.report(expected('a name of letters, digits, "-" and "_"', name));
      if (GO_WORDS.includes(name)) entry.report(`{{${name}}} is left alone, for Go templates. Choose another name.`);
      return [name, entry.present ? (entry.required(anyText) ?? '') : null];
    }),
  );
}

function isMappingOf(at: YamlNode, what: string): boolean {
  if (at.present && !isMapping(at.value)) at.report(expected(what, at.value));
  return isMapping(at.value);
}
