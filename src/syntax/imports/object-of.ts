export type Json = Record<string, unknown>;

/** Part of a manifest, which says nothing if it is not a table. */
export function objectOf(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}
