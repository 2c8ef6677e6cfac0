/** Where a finding or a reference comment is. */
export interface Place {
  path: string | null;
  side: 'head' | 'base';
  /** Null for a finding about a whole file, or none. */
  lines: readonly [number, number] | null;
}

export interface Reviewed {
  found: readonly Place[];
  expected: readonly Place[];
}

/** A ratio of nothing is null, not zero. */
export interface Score {
  found: number;
  expected: number;
  matched: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

export type Matcher = (found: Place, expected: Place) => boolean;

/** The benchmark's own default. */
const LINES_APART = 1;

export const sameFile: Matcher = (found, expected) => found.path !== null && found.path === expected.path;

export const sameLines: Matcher = (found, expected) => {
  if (!sameFile(found, expected) || found.side !== expected.side || !found.lines || !expected.lines) return false;
  const [a, b] = [found.lines, expected.lines];
  return Math.max(Math.min(...a) - Math.max(...b), Math.min(...b) - Math.max(...a)) <= LINES_APART;
};

/** Totals over all pull requests. A finding matches at most one comment, and a comment one finding. */
export function score(pulls: readonly Reviewed[], matches: Matcher): Score {
  const total = (count: (pull: Reviewed) => number): number => pulls.reduce((sum, pull) => sum + count(pull), 0);
  const found = total((pull) => pull.found.length);
  const expected = total((pull) => pull.expected.length);
  const matched = total((pull) => mostPairs(pull, matches));
  const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  return {
    found,
    expected,
    matched,
    precision: ratio(matched, found),
    recall: ratio(matched, expected),
    f1: ratio(2 * matched, found + expected),
  };
}

/** A maximum matching, so that the order of the findings does not change the score. */
function mostPairs({ found, expected }: Reviewed, matches: Matcher): number {
  const partners = new Map<number, Place>();
  const pair = (finding: Place, tried: Set<number>): boolean =>
    expected.some((comment, i) => {
      if (tried.has(i) || !matches(finding, comment)) return false;
      tried.add(i);
      const rival = partners.get(i);
      if (rival && !pair(rival, tried)) return false;
      partners.set(i, finding);
      return true;
    });
  return found.filter((finding) => pair(finding, new Set())).length;
}
