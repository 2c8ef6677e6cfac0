// An editor reads YAML with its types, and the product reads every scalar as text. So a number may be quoted, text may
// look like a number, and a key with no value is null.
import { OFF, ON } from '../../src/config/yaml/fields.js';
import { MODEL_SPEC_FORMS } from '../../src/models/model-spec.js';
import { PROVIDERS } from '../../src/models/providers/all-providers.js';
import { inspect, keyOf, mapValues } from './key-of.mjs';

const anyCase = ({ source }) => source.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const FLAG = { type: ['boolean', 'string'], pattern: `${anyCase(ON)}|${anyCase(OFF)}` };
const DIGITS = String.raw`^\+?\.?\d[\d_]*(\.\d+)?([eE]\+?\d+)?$`;

export const ref = (name) => ({ $ref: `#/definitions/${name}` });
export const either = (...forms) => ({ anyOf: forms.flatMap((form) => (isUnion(form) ? form.anyOf : form)) });
export const oneOrMore = (item, limits) => either({ type: 'array', items: item, ...limits }, item);
// oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword, and never awaited
export const when = (condition, then) => ({ if: condition, then });
const isUnion = (schema) => Object.keys(schema).join() === 'anyOf';

export function orNull(schema) {
  if (Object.keys(schema).length === 0) return schema;
  if (schema.else) return { ...schema, else: orNull(schema.else) };
  return schema.type ? { ...schema, type: [schema.type, 'null'].flat() } : either(schema, { type: 'null' });
}

export function mappingSchema(keys) {
  const required = Object.keys(keys).filter((name) => keys[name].required);
  return {
    type: 'object',
    properties: mapValues(keys, keySchema),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

export function keySchema({ description, holds, list, required, default: fallback }) {
  const one = holds.json ?? (holds.keys ? mappingSchema(holds.keys) : fieldSchema(holds));
  const value = list ? oneOrMore(one, required && { minItems: 1 }) : one;
  return { description, default: fallback, ...(required ? value : orNull(value)) };
}

export function fieldSchema(field) {
  const { def, meta, isFlag, expanded } = inspect(field);
  const accepts = (value) => field.safeParse(value).success;
  if (isFlag) return FLAG;
  if (meta.modelSpec) return modelSchema(accepts);
  if (meta.enum) return accepts('false') ? either({ enum: meta.enum }, FLAG) : { enum: meta.enum };
  if (def.type === 'string') return scalarSchema(meta, accepts);
  if (def.type === 'array') {
    const [items, limits] = [fieldSchema(def.element), accepts([]) ? {} : { minItems: 1 }];
    return Array.isArray(expanded) ? oneOrMore(items, limits) : { type: 'array', items, ...limits };
  }
  if (def.type === 'record') return { type: 'object', additionalProperties: fieldSchema(def.valueType) };
  if (def.type === 'unknown') return {};
  if (def.type !== 'object') throw new Error(`A field of the kind "${def.type}" has no JSON Schema. Add it here.`);
  const long = mappingSchema(mapValues(def.shape, keyOf));
  if (typeof expanded === 'string') return long;
  // With anyOf, an editor explains a mistake in one form by what the other expects. With if, it suggests only examples.
  const short = def.shape[Object.keys(expanded)[0]];
  return { examples: inspect(short).meta.enum, ...when({ type: 'object' }, long), else: fieldSchema(short) };
}

function scalarSchema({ type, pattern, minimum, maximum, exclusiveMinimum }, accepts) {
  if (!type) return { type: ['string', 'number', 'boolean'], pattern, minimum, maximum };
  // Where a field states no range, it is asked: no number has a sign, and most are whole or above 0.
  const whole = type === 'integer' || (accepts('1') && !accepts('1.5'));
  const least = exclusiveMinimum === undefined ? (minimum ?? (accepts('0') || !accepts('1') ? 0 : 1)) : undefined;
  return { type: [whole ? 'integer' : 'number', 'string'], pattern: DIGITS, minimum: least, exclusiveMinimum, maximum };
}

/** Each place allows other providers, so the field is asked about each. */
function modelSchema(accepts) {
  const bare = MODEL_SPEC_FORMS.map((form) => /^\w+/.exec(form)[0]).filter(accepts);
  const named = [...PROVIDERS.keys()].filter((name) => accepts(`${name}:name`));
  const lens = accepts('lens=auto') ? '([^:=]*=)?' : '';
  const pattern = String.raw`^${lens}\s*((${bare.join('|')})\s*$|(${named.join('|')})\s*:\s*\S)`;
  return { type: 'string', pattern, examples: bare };
}
