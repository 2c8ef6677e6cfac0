// A mapping's keys are one table, which the reader, the JSON Schema and the manual all go by.
import type { Field } from '../../config/parsing.js';
import type { YamlNode } from './yaml-node.js';

export interface Key {
  description: string;
  /** What reads the value, the keys of a mapping, or JSON Schema for a form that neither can express. */
  holds: Field<unknown> | { keys: Keys } | { json: object };
  /** One item may stand for a list of one. */
  list?: true;
  required?: true;
  default?: unknown;
  /** What holds when the key is left out, where that is no value. */
  unset?: string;
}

export type Keys = Readonly<Record<string, Key>>;

export interface ReadKey<Value> extends Key {
  read(at: YamlNode): Value;
}

export function required<Value>(description: string, holds: Field<Value>): ReadKey<Value | undefined> {
  return { description, holds, required: true, read: (at) => at.required(holds) };
}

export function optional<Value>(description: string, holds: Field<Value>, unset?: string): ReadKey<Value | undefined> {
  return { description, holds, unset, read: (at) => at.optional(holds) };
}

export function defaulted<Value>(description: string, holds: Field<Value>, value: NoInfer<Value>): ReadKey<Value> {
  return { description, holds, default: value, read: (at) => at.optional(holds) ?? value };
}

export function several<Item>(description: string, holds: Field<Item>, unset?: string): ReadKey<Item[]> {
  return { description, holds, list: true, unset, read: (at) => at.list(holds) };
}

type ValueOf<Row> = Row extends ReadKey<infer Value> ? Value : never;
type Readable<Table> = { [Name in keyof Table]: Table[Name] extends ReadKey<unknown> ? Name : never }[keyof Table];

/** Reads the keys of the mapping `at` by name. */
export function readerOf<Table extends Keys>(
  at: YamlNode,
  keys: Table,
): <Name extends Readable<Table>>(name: Name) => ValueOf<Table[Name]> {
  return (name) => (keys[name] as ReadKey<never>).read(at.get(name));
}
