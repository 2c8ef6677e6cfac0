import { parseJson } from '../../system/index.js';

/** The lines of an agent's output that are JSON. Wrappers and version managers print others. */
export function parseEvents(output: string): unknown[] {
  return output.split('\n').flatMap((line) => parseJson(line) ?? []);
}

export function ofType(events: readonly unknown[], type: string): unknown[] {
  return events.filter((event) => at(event, 'type') === type);
}

/** The CLIs add and drop fields often, so each is read alone, by a dotted path. */
export function at(value: unknown, path: string): unknown {
  return path.split('.').reduce((inner, key) => (Object(inner) as Record<string, unknown>)[key], value);
}

export function textAt(value: unknown, path: string): string {
  const found = at(value, path);
  return typeof found === 'string' ? found : '';
}

/** The total of these fields over all the events. */
export function sumAt(events: readonly unknown[], ...paths: string[]): number {
  const counts = events.flatMap((event) => paths.map((path) => at(event, path)));
  return counts.reduce<number>((sum, count) => sum + (typeof count === 'number' && count > 0 ? count : 0), 0);
}
