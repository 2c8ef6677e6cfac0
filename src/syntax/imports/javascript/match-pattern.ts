import type { Json } from '../../../system/object-of.js';
import { stringsOf } from './manifests.js';

/** Looks a name up in `paths`, `exports` or `imports`: an exact key wins, then the one with the most before its `*`. */
export function matchPattern(table: Json, name: string): string[] {
  if (Object.hasOwn(table, name)) return stringsOf(table[name]);
  const matches = Object.keys(table).flatMap((key) => {
    const [start = '', end] = key.split('*');
    const fits = end !== undefined && name.length >= key.length - 1 && name.startsWith(start) && name.endsWith(end);
    return fits ? { key, start, middle: name.slice(start.length, name.length - end.length) } : [];
  });
  const best = matches.sort((a, b) => b.start.length - a.start.length)[0];
  return best ? stringsOf(table[best.key]).map((target) => target.replaceAll('*', () => best.middle)) : [];
}
