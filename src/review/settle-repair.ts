import type { Grounded } from './grounding/ground-finding.js';

/**
 * Joins a model's answer with its repair. A repair can replace only a finding that had a fault, so that one which
 * checked out is neither lost nor lowered. A faulty one that is not sent again stays as it was.
 */
export function settleRepair(first: readonly Grounded[], repair: readonly Grounded[]): Grounded[] {
  const unmatched = new Set(first);
  const replaced = new Map<Grounded, Grounded>();
  const added: Grounded[] = [];
  for (const later of repair) {
    const earlier = restatedBy(later, [...unmatched]);
    if (!earlier) added.push(later);
    else if (isFaulty(earlier) && (later.draft !== null || earlier.draft === null)) replaced.set(earlier, later);
    if (earlier) unmatched.delete(earlier);
  }
  return [...first.map((earlier) => replaced.get(earlier) ?? earlier), ...added];
}

export function isFaulty({ problems }: Grounded): boolean {
  return problems.length > 0;
}

function restatedBy({ proposal, draft }: Grounded, candidates: readonly Grounded[]): Grounded | undefined {
  const sameTitle = (other: Grounded): boolean => other.proposal.title === proposal.title;
  const sameSeverity = (other: Grounded): boolean => other.proposal.severity === proposal.severity;
  const here = candidates.filter(
    (other) => draft && other.draft?.path === draft.path && other.draft.line === draft.line,
  );
  return (
    here.find(
      (other) => sameTitle(other) && (isFaulty(other) || sameSeverity(other) || proposal.severity !== 'blocker'),
    ) ??
    here.find(sameSeverity) ??
    candidates.find((other) => sameTitle(other) && isFaulty(other)) ??
    (draft === null ? candidates.find(sameTitle) : undefined)
  );
}
