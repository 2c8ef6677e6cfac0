import { createHash } from 'node:crypto';

/** The SHA-256 of a value's JSON, in hex. Ids and keys that are stored depend on it. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}
