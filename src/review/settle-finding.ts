import type { Config } from '../config/config.js';
import type { Finding } from '../probes/finding.js';
import type { Dismissal } from './memory/memory.js';

/** Lowers a finding that people have accepted to a note, and records who did and why. */
export function settleFinding(finding: Finding, waivers: Config['waivers'], dismissals: readonly Dismissal[]): Finding {
  const accepted = [...waivers.map((waiver) => ({ ...waiver, by: null })), ...dismissals].findLast(
    ({ id }) => id === finding.id,
  );
  if (!accepted) return finding;
  return {
    ...finding,
    severity: 'note',
    settled: { by: accepted.by, reason: accepted.reason, severity: finding.severity },
  };
}
