import type { ChangedFile, Hunk } from '../git/index.js';
import { groupBy } from '../system/index.js';
import type { Severity } from './finding.js';
import type { Hit, ProbeContext } from './probe.js';

const MOST_LISTED = 20;

/** Gives at most `most` hits, of which the last lists the rest. What gates comes first, so that a note never hides it. */
export function foldHits(hits: readonly Hit[], titleOf: (count: number) => string, most = 5): Hit[] {
  const sorted = hits.toSorted((a, b) => mildnessOf(a) - mildnessOf(b));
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
    folded: { hits: rest, titleOf },
  };
  return [...sorted.slice(0, most - 1), folded];
}

type Scopes = Pick<ProbeContext, 'scopeOf'>;

/** Groups what may be told in one finding, and drops what lies outside the rule's paths. */
export function byScope<Item>(
  { scopeOf }: Scopes,
  items: readonly Item[],
  pathOf: (item: Item) => string | null,
): Item[][] {
  const groups = groupBy(items, (item) => {
    const path = pathOf(item);
    return scopeOf && path !== null ? scopeOf(path) : '';
  });
  groups.delete(null);
  return [...groups.values()];
}

/** Drops the hits outside the rule's paths, and splits a folded hit so that a waiver for one path hides no other. */
export function keepToScopes(scopes: Scopes, hits: readonly Hit[]): Hit[] {
  return hits.flatMap((hit) => {
    const { hits: parts = [hit], titleOf = () => hit.title } = hit.folded ?? {};
    return byScope(scopes, parts, ({ path }) => path).flatMap((group) =>
      group.length === parts.length ? hit : foldHits(group, titleOf, 1),
    );
  });
}

function mildnessOf({ excused, unsure }: Hit): number {
  return excused ? 2 : unsure ? 1 : 0;
}

/** The severity of a hit, given that of its rule. */
export function severityOf({ excused, unsure }: Hit, severity: Severity): Severity {
  if (excused) return 'note';
  return unsure && severity === 'blocker' ? 'concern' : severity;
}

/** A function's name as inline code. A callback's name quotes source, where a cut could hide a secret from masking. */
export function showName(name: string): string {
  const isPartial = name.endsWith('…') || name.length > 100 || /\n/.test(name);
  return `\`${(isPartial ? `${/^[\w$.:]*/.exec(name)?.[0]}(…)` : name).replaceAll('`', "'")}\``;
}

/** `path:line`, as code. */
export function showPlace(path: string, line: number | string | null = null): string {
  return `\`${path.replace(/[`\n]/g, ' ')}${line === null ? '' : `:${line}`}\``;
}

/** Where a hit on a hunk goes: on what it adds, or else on what it removes. */
export function placeOf(
  { path }: ChangedFile,
  hunk: Hunk | undefined,
  offset = 0,
): Pick<Hit, 'path' | 'line' | 'side'> {
  if (hunk === undefined) return { path, line: null };
  return hunk.newCount > 0
    ? { path, line: hunk.newStart + Math.min(offset, hunk.newCount - 1) }
    : { path, line: hunk.oldStart + offset, side: 'base' };
}
