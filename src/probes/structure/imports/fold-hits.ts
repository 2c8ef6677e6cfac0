import { plural } from '../../../system/words.js';
import type { Hit } from '../../probe.js';

const MOST_HITS = 5;
const MOST_LISTED = 20;

/** Keeps the first few hits, and makes one of the rest. What gates comes first, so that a note never hides it. */
export function foldHits(hits: readonly Hit[], noun: string): Hit[] {
  const sorted = hits.toSorted((a, b) => Number(a.excused ?? false) - Number(b.excused ?? false));
  const rest = sorted.slice(MOST_HITS - 1);
  const [first] = rest;
  if (!first || rest.length === 1) return sorted;
  const places = rest.map(({ path, line, title }) => `- \`${path}:${line}\`: ${title}`);
  const more = rest.length > MOST_LISTED ? [`- and ${rest.length - MOST_LISTED} more`] : [];
  const body = [...places.slice(0, MOST_LISTED), ...more].join('\n');
  // A waiver for these must not cover others that join them later.
  const key = rest.map((hit) => `${hit.path} ${hit.key}`).join('\n');
  return [...sorted.slice(0, MOST_HITS - 1), { ...first, title: plural(rest.length, `more ${noun}`), body, key }];
}
