import type { Redactor } from '../../system/redact.js';

/** Masks each text by itself: written as JSON, a key of several lines no longer looks like one. */
export async function maskTexts<Value>(value: Value, redactor: Redactor): Promise<Value> {
  if (typeof value === 'string') return (await redactor.text(value)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const parts: unknown[] = Array.isArray(value) ? value : Object.entries(value);
  const masked = await Promise.all(parts.map((part) => maskTexts(part, redactor)));
  return (Array.isArray(value) ? masked : Object.fromEntries(masked as [string, unknown][])) as Value;
}
