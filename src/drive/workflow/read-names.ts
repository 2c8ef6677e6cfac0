import type { Field } from '../../config/fields.js';
import { clip } from '../../system/words.js';
import type { YamlNode } from '../schema/yaml-node.js';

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
