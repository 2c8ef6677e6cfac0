import type { Finding } from '../../probes/index.js';
import type { ModelOutcome } from '../lens/model-outcome.js';
import type { FindingBrief } from '../report.js';
import { type Checks, type Ends, type LensMemory, type Remembered, briefOf } from './memory.js';

const MOST_CLOSED = 20;

interface RoundOutcome {
  now: Ends;
  probed: readonly Finding[];
  checks: Checks;
  fromModel: ModelOutcome;
  before: FindingBrief[] | null;
}

/** What the next run of a lens is to know. */
export function remember(
  memory: LensMemory | undefined,
  { now, probed, checks, fromModel: modelled, before }: RoundOutcome,
): LensMemory {
  const { pending, round } = modelled;
  const seenAt = { base: now.base, head: now.head };
  const affirmed = modelled.findings.filter(({ id }) => !pending.some(({ finding }) => finding.id === id));
  const stamped = (finding: Finding): Remembered => {
    const old = memory?.findings.find((each) => each.finding.id === finding.id);
    const foundAt = old?.finding.severity === finding.severity ? (old.foundAt ?? old.seenAt) : seenAt;
    return foundAt.head === seenAt.head ? { finding, seenAt } : { finding, seenAt, foundAt };
  };
  const findings = [...affirmed.map(stamped), ...pending];
  const closed = [...(memory?.closed ?? []), ...(memory?.findings ?? [])].filter(
    ({ finding }) => finding.severity === 'blocker' && findings.every((each) => each.finding.id !== finding.id),
  );
  return {
    head: now.head,
    reviewed: round ?? (memory?.reviewed ? { ...memory.reviewed, key: null } : null),
    findings,
    closed: closed.slice(-MOST_CLOSED),
    probed: probed.map((finding) => ({ ...briefOf(finding), rule: finding.rule })),
    ...checks,
    before,
  };
}

interface Compared {
  findings: Finding[];
  fixed: FindingBrief[];
  /** For `LensMemory.before`. */
  before: FindingBrief[] | null;
}

/** Marks findings as new or still open, and lists what is gone. Running again on one commit tells the same story. */
export function compareRounds(findings: readonly Finding[], memory: LensMemory | undefined, head: string): Compared {
  if (!memory) return { findings: [...findings], fixed: [], before: null };
  const present = new Set(findings.map(({ id }) => id));
  const last = [...memory.probed, ...memory.findings.map(({ finding }) => finding)].map(briefOf);
  const gone = last.filter(({ id }) => !present.has(id));
  const known = memory.head === head ? [...(memory.before ?? []), ...gone] : last;
  if (memory.head === head && memory.before === null && gone.length === 0) {
    return { findings: [...findings], fixed: [], before: null };
  }
  const before = new Map(known.map((brief) => [brief.id, brief]));
  return {
    findings: findings.map((finding) => ({ ...finding, status: before.has(finding.id) ? 'open' : 'new' })),
    fixed: [...before.values()].filter(({ id, severity }) => !present.has(id) && severity !== 'note'),
    before: [...before.values()],
  };
}
