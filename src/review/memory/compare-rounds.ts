import type { Finding } from '../../probes/finding.js';
import type { FindingBrief } from '../report.js';
import { type LensMemory, briefOf } from './memory.js';

export interface Compared {
  findings: Finding[];
  fixed: FindingBrief[];
  /** For `LensMemory.before`. */
  before: FindingBrief[] | null;
}

/** Marks findings as new or still open, and lists what is gone. Running again on one commit tells the same story. */
export function compareRounds(findings: readonly Finding[], memory: LensMemory | undefined, head: string): Compared {
  if (!memory) return { findings: [...findings], fixed: [], before: null };
  const present = new Set(findings.map(({ id }) => id));
  const last = [...memory.probed, ...memory.findings.map(({ finding }) => briefOf(finding))];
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
