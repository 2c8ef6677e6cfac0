import type { Finding } from '../../probes/finding.js';
import type { Modelled } from '../modelled.js';
import type { FindingBrief } from '../report.js';
import { type Ends, type LensMemory, briefOf } from './memory.js';

interface Outcome {
  now: Ends;
  probed: readonly Finding[];
  modelled: Modelled;
  before: FindingBrief[] | null;
}

/** What the next run of a lens is to know. */
export function remember(memory: LensMemory | undefined, { now, probed, modelled, before }: Outcome): LensMemory {
  const { pending, round } = modelled;
  const seenAt = { base: now.base, head: now.head };
  const affirmed = modelled.findings.filter(({ id }) => !pending.some(({ finding }) => finding.id === id));
  return {
    head: now.head,
    reviewed: round ?? (memory?.reviewed ? { ...memory.reviewed, key: null } : null),
    findings: [...affirmed.map((finding) => ({ finding, seenAt })), ...pending],
    probed: probed.map(briefOf),
    before,
  };
}
