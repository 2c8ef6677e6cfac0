// What can be known before a run of the value that a template or an expression names.
import { clip, unknownName } from '../../system/index.js';
import { ancestorsOf } from '../schema/dependencies.js';
import { unknownAmong } from '../schema/value-fields.js';
import type { JsonSchema } from '../schema/workflow.js';
import { isMapping } from '../schema/yaml-node.js';
import type { NamePath } from '../templates/expression.js';
import { DELIVERY_NAMES, RUN_NAMES, STEP_NAMES, TEXT, objectWith } from '../steps/template-names.js';
import type { DraftStep } from './read-steps.js';

export interface StepPlace {
  own: DraftStep;
  steps: readonly DraftStep[];
}

/** The value's schema, or why there is no such value, in words that follow its name. */
type Found = JsonSchema | string;

const ANY: JsonSchema = {};
const NO_ITEM = 'has no value, because this step has no "forEach".';

/** The first part of each name. */
const ROOTS: Record<string, (fields: NamePath, place: StepPlace) => Found> = {
  vars: (fields) => follow({ type: 'object', additionalProperties: TEXT }, fields),
  steps: inStep,
  run: (fields) => follow(schemaOf(RUN_NAMES), fields),
  delivery: (fields, place) =>
    stepsBefore(place).some(({ step }) => step === null || step.traits.delivers)
      ? follow(schemaOf(DELIVERY_NAMES), fields)
      : 'may not exist yet. Add a `deliver` step to this step\'s "dependsOn".',
  item: (fields, place) => (place.own.value.forEach ? follow(itemSchema(place), fields) : NO_ITEM),
  index: (fields, { own }) => (own.value.forEach ? follow({ type: 'integer' }, fields) : NO_ITEM),
};

export function lookUp([root, ...fields]: NamePath, place: StepPlace): Found {
  const find = Object.entries(ROOTS).find(([name]) => name === root)?.[1];
  return find?.(fields, place) ?? `has no value. ${unknownName('name', clip(root ?? '', 60), Object.keys(ROOTS))}`;
}

function stepsBefore({ own, steps }: StepPlace): DraftStep[] {
  const names = new Set(
    ancestorsOf(
      own.value,
      steps.map(({ value }) => value),
    ),
  );
  return steps.filter(({ value }) => names.has(value.name));
}

function inStep([name, ...fields]: NamePath, place: StepPlace): Found {
  const field = follow(schemaOf(STEP_NAMES), fields.slice(0, 1));
  if (typeof field === 'string') return field;
  if (name === undefined || name === null) return ANY;
  const unknown = unknownAmong(
    'step',
    name,
    place.steps.map(({ value }) => value.name),
  );
  if (unknown) return `cannot be filled. ${unknown}`;
  if (name === place.own.value.name) return 'is the output of this very step. Name an earlier one.';
  const before = stepsBefore(place);
  const named = before.find(({ value }) => value.name === name);
  if (!named) return `may not exist yet. Add "${name}" to this step's "dependsOn".`;
  if (fields[0] === 'answer' && named.value.forEach)
    return `has no value, because each item has its own answer. Read it from steps.${name}.json.`;
  if (fields[0] !== 'json') return follow(schemaOf(STEP_NAMES), fields);
  // With fewer steps each time, this ends even if they wait for each other.
  const json = jsonSchema({ own: named, steps: before });
  return json
    ? follow(json, fields.slice(1))
    : `has no value, because the step ${name} gives no JSON. Give it "output".`;
}

function jsonSchema(place: StepPlace): JsonSchema | null {
  const { step, value } = place.own;
  const own = step ? step.traits.json : ANY;
  if (!value.forEach) return own;
  const texts = { status: TEXT, output: TEXT, answer: TEXT, reason: TEXT };
  return { type: 'array', items: objectWith({ item: itemSchema(place), json: own ?? ANY, ...texts }) };
}

function itemSchema(place: StepPlace): JsonSchema {
  const list = place.own.value.forEach?.list ?? [];
  const path = Array.isArray(list) ? null : list.path;
  // A `*` makes a list of what follows it, and a computed field does not. The path does not say which it has.
  const found = path?.[0] === 'steps' && !path.includes(null) ? lookUp([...path, null], place) : ANY;
  return typeof found === 'string' ? ANY : found;
}

function schemaOf(table: Record<string, { schema: JsonSchema }>): JsonSchema {
  return objectWith(Object.fromEntries(Object.entries(table).map(([name, { schema }]) => [name, schema])));
}

export function rulesOut({ type }: JsonSchema, wanted: string): boolean {
  return type !== undefined && ![type].flat().includes(wanted);
}

/** It refuses only what the schema plainly rules out. */
function follow(schema: JsonSchema, [field, ...rest]: NamePath): Found {
  if (field === undefined) return schema;
  const into = (part: unknown): Found => follow(isMapping(part) ? part : ANY, rest);
  const isPosition = field === null || /^\d+$/.test(field);
  if (rulesOut(schema, 'object')) {
    if (rulesOut(schema, 'array')) return `has no value: a ${[schema.type].flat().join(' or ')} has no fields.`;
    if (isPosition) return into(schema.prefixItems ? ANY : schema.items);
    return `has no value: a list has no field "${clip(field, 60)}". Name an item by its position, from 0.`;
  }
  if (field === null || (isPosition && !rulesOut(schema, 'array'))) return ANY;
  const properties = isMapping(schema.properties) ? schema.properties : {};
  if (Object.hasOwn(properties, field)) return into(properties[field]);
  if (schema.patternProperties) return ANY;
  if (schema.additionalProperties !== false) return into(schema.additionalProperties);
  return `has no value. ${unknownName('field', clip(field, 60), Object.keys(properties))}`;
}
