import type { Grounded } from './grounding/ground-finding.js';

/**
 * Joins a model's first answer with its repair. What checked out the first time stands unless the repair restates it:
 * a model that sends only the mended findings must not lose the others. What failed and was not sent again is dropped.
 */
export function settleRepair(first: readonly Grounded[], repair: readonly Grounded[]): Grounded[] {
  const stands = (earlier: Grounded): boolean =>
    !repair.some((later) => restates(later, earlier) && (later.draft !== null || earlier.draft === null));
  const kept = first.filter(stands);
  const spoilt = (later: Grounded): boolean => later.draft === null && kept.some((each) => restates(later, each));
  return [...kept, ...repair.filter((later) => !spoilt(later))];
}

function restates(later: Grounded, earlier: Grounded): boolean {
  if (later.proposal.title === earlier.proposal.title) {
    return !later.draft || !earlier.draft || later.draft.path === earlier.draft.path;
  }
  const [a, b] = [later.draft, earlier.draft];
  return a !== null && b !== null && a.path === b.path && a.line === b.line && a.severity === b.severity;
}
