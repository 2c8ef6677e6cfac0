export type Json = Record<string, unknown>;

/** Part of a parsed file, which says nothing if it is not a mapping. */
export function objectOf(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}
