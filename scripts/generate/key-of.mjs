// Reads a zod field of src/config/fields.ts as a `Key` of src/drive/workflow/schema/keys.ts, so that one writer serves
// both. Zod's own toJSONSchema cannot: these fields read every scalar as text, and expand short forms in a transform.
import * as z from 'zod/mini';
import { flag } from '../../src/config/yaml/fields.js';

const defOf = (field) => field._zod.def;
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** The field and all that it wraps, outermost first. */
function layersOf(field) {
  const def = defOf(field);
  const inner = def.type !== 'pipe' ? def.innerType : defOf(def.in).type === 'transform' ? def.out : def.in;
  return inner ? [field, ...layersOf(inner)] : [field];
}

/** What a field is made of: its innermost definition, what `z.meta` says of it, and what it makes of a bare word. */
export function inspect(field) {
  const layers = layersOf(field);
  const expansions = layers.map(defOf).flatMap((def) => (def.type === 'pipe' && defOf(def.in).transform) || []);
  return {
    def: defOf(layers.at(-1)),
    meta: Object.assign({}, ...layers.map((layer) => z.globalRegistry.get(layer)).reverse()),
    isFlag: layers.some((layer) => defOf(layer).out === defOf(flag).out),
    expanded: expansions.reduce((value, expand) => expand(value), 'word'),
  };
}

export function keyOf(field) {
  const { def, meta } = inspect(field);
  const absent = field.safeParse(undefined);
  const isList = def.type === 'array';
  const shown = isList ? absent.data?.length > 0 : typeof absent.data !== 'object';
  return {
    description: meta.description,
    holds: field,
    required: !absent.success,
    default: meta.default ?? (shown && !meta.unset ? absent.data : undefined),
    unset: meta.unset,
  };
}

/** The keys of a key that holds a mapping, or a list of mappings; else null. */
export function keysIn({ holds }) {
  if (!holds._zod) return holds.keys ?? null;
  const { def } = inspect(holds);
  if (def.type === 'array') return keysIn({ holds: def.element });
  return def.type === 'object' ? mapValues(def.shape, keyOf) : null;
}

export const isList = ({ list, holds }) => list ?? (Boolean(holds._zod) && inspect(holds).def.type === 'array');
