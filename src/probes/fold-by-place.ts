import { listSome } from '../system/words.js';
import type { Hit } from './probe.js';

const MOST_HITS = 4;

/** Keeps the first few hits, notes last, and lists the places of the others in one, which is a note only if they all are. */
export function foldByPlace(hits: readonly Hit[], titleOf: (count: number) => string, cure: string): Hit[] {
  const sorted = [...hits.filter(({ excused }) => !excused), ...hits.filter(({ excused }) => excused)];
  const [first, ...others] = sorted.slice(MOST_HITS);
  if (first === undefined || others.length === 0) return sorted;
  const places = [first, ...others].map(({ path, line, title }) => (path === null ? title : placeOf(path, line)));
  const folded = {
    ...first,
    title: titleOf(places.length),
    body: `${listSome(places, 20)}.\n\n${cure}`,
    // A waiver of these places must not cover others.
    key: JSON.stringify([first, ...others].map(({ path, title }) => [path, title])),
  };
  return [...sorted.slice(0, MOST_HITS), folded];
}

/** `path:line`, as code. */
export function placeOf(path: string, line: number | null = null): string {
  return `\`${path.replace(/[`\n]/g, ' ')}${line === null ? '' : `:${line}`}\``;
}
