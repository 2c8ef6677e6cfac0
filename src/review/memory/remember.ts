import type { Finding } from '../../probes/finding.js';
import type { ModelOutcome } from '../lens/model-outcome.js';
import type { FindingBrief } from '../report.js';
import { type Ends, type LensMemory, type Remembered, briefOf } from './memory.js';

const MOST_CLOSED = 20;

interface RoundOutcome {
  now: Ends;
  probed: readonly Finding[];
  fromModel: ModelOutcome;
  before: FindingBrief[] | null;
}

/** What the next run of a lens is to know. */
export function remember(
  memory: LensMemory | undefined,
  { now, probed, fromModel: modelled, before }: RoundOutcome,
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
    probed: probed.map(briefOf),
    before,
  };
}
