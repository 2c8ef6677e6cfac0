import type { Hit } from './probe.js';
import { showPlace } from './show-place.js';

const MOST_LISTED = 20;

/** Gives at most `most` hits, of which the last lists the rest. What gates comes first, so that a note never hides it. */
export function foldHits(hits: readonly Hit[], titleOf: (count: number) => string, most = 5): Hit[] {
  const sorted = hits.toSorted((a, b) => Number(a.excused ?? false) - Number(b.excused ?? false));
  const rest = sorted.slice(most - 1);
  const [first] = rest;
  if (!first || rest.length === 1) return sorted;
  const places = rest
    .slice(0, MOST_LISTED)
    .map(({ path, line, title }) => `- ${path === null ? '' : `${showPlace(path, line)}: `}${title}`);
  if (rest.length > MOST_LISTED) places.push(`- and ${rest.length - MOST_LISTED} more`);
  const folded = {
    ...first,
    title: titleOf(rest.length),
    body: `${places.join('\n')}\n\nAbout the first of them:\n\n${first.body}`,
    // A waiver for these must not cover others that join them later.
    key: JSON.stringify(rest.map(({ path, key, title }) => [path, key ?? title])),
  };
  return [...sorted.slice(0, most - 1), folded];
}
