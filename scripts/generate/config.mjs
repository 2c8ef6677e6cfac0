import { configSchema as configField } from '../../src/config/config-schema.js';
import { readShippedLenses } from '../../src/config/shipped-lenses.js';
import { allRules } from '../../src/probes/all-probes.js';
import { either, keySchema, mappingSchema, oneOrMore, orNull } from './json-schema.mjs';
import { keysIn } from './key-of.mjs';

/** A repository's own lenses are not known here, so any name that a lens file could have is accepted. */
const OWN_LENS = '^[a-z][a-z0-9-]*$';

export async function configKeys() {
  const lenses = await readShippedLenses();
  return { keys: keysIn({ holds: configField(lenses, allRules) }), lenses };
}

export function configSchema({ keys, lenses }) {
  const schema = mappingSchema(keys);
  const { models, rules } = schema.properties;
  const shipped = lenses.map(({ name, description }) => ({ const: name, description }));
  const lens = either(...shipped, { type: 'string', pattern: OWN_LENS });
  schema.properties.lenses = keySchema({ ...keys.lenses, holds: { json: oneOrMore(lens, { minItems: 1 }) } });
  models.propertyNames = { pattern: OWN_LENS };
  models.additionalProperties = models.properties.challenge;
  for (const { rule, summary, severity } of allRules) {
    Object.assign(rules.properties[rule], { description: summary, default: severity });
  }
  const { description: _, default: __, ...ownRule } = rules.properties['structure/gate-edit'];
  rules.patternProperties = { '^team/': ownRule };
  return orNull(schema);
}
