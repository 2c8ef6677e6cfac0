import { createHash } from 'node:crypto';

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export type Json = Record<string, unknown>;

/** Part of a parsed file, which says nothing if it is not a mapping. */
export function objectOf(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}

/** The SHA-256 of a value's JSON, in hex. Ids and keys that are stored depend on it. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
