import type { Config } from '../config/index.js';
import type { Finding } from '../probes/index.js';
import { mostSevereFirst } from './lens/finish-findings.js';
import type { Dismissal } from './memory/memory.js';
import type { LensResult, LensVerdict, Report, SwarmVerdict } from './report.js';
import { linkRepeats } from './same-fault.js';
import { isWaivedBy } from './waivers.js';

const INITIALS = new Map([
  ['maintainability', 'M'],
  ['history', 'H'],
  ['structure', 'S'],
]);

export function lensVerdict(findings: readonly Finding[], error: string | null): LensVerdict {
  if (findings.some((finding) => finding.severity === 'blocker')) return 'fail';
  return error === null ? 'pass' : 'error';
}

/** A run with no lens checked nothing, so it cannot pass. */
export function swarmVerdict(lenses: readonly Pick<LensResult, 'verdict'>[]): SwarmVerdict {
  if (lenses.some((lens) => lens.verdict === 'fail')) return 'failed';
  return lenses.length > 0 && lenses.every((lens) => lens.verdict === 'pass') ? 'passed' : 'error';
}

/** Teams merge automatically on this line: its form is public. */
export function verdictLine(lenses: readonly Pick<LensResult, 'name' | 'verdict' | 'model'>[]): string {
  const parts = lenses.map((lens) => `${INITIALS.get(lens.name) ?? lens.name}:${lens.verdict}`);
  const detail = parts.length > 0 ? ` (${parts.join(' ')})` : '';
  const probesOnly = lenses.length > 0 && lenses.every((lens) => lens.model === null);
  return `🎯 review-swarm: ${swarmVerdict(lenses).toUpperCase()}${detail}${probesOnly ? ' · probes only' : ''}`;
}

/** The fields of a report that follow from its lenses, and so must change with them. */
export function concluded(results: readonly LensResult[]): Pick<Report, 'verdict' | 'line' | 'lenses'> {
  const linked = linkRepeats(results);
  const lenses = results.map((lens, i) => {
    const findings = mostSevereFirst(linked[i] ?? []);
    return { ...lens, findings, verdict: lensVerdict(findings, lens.error) };
  });
  return { verdict: swarmVerdict(lenses), line: verdictLine(lenses), lenses };
}

/** The built-in lenses lead, in the order M, H, S; the others keep the order they were given in. */
export function inReportOrder<Lens extends { name: string }>(lenses: readonly Lens[]): Lens[] {
  const leading = [...INITIALS.keys()];
  const rank = ({ name }: Lens): number => (INITIALS.has(name) ? leading.indexOf(name) : leading.length);
  return lenses.toSorted((a, b) => rank(a) - rank(b));
}

export const exitCodes: Record<SwarmVerdict, number> = { passed: 0, failed: 1, error: 2 };

/** A trial forgives a failed review, but not one that could not be done. */
export function exitCodeOf({ verdict, enforced }: Pick<Report, 'verdict' | 'enforced'>): number {
  return verdict === 'failed' && enforced === false ? exitCodes.passed : exitCodes[verdict];
}

/** Lowers a finding that people have accepted to a note, and records who did and why. */
export function settleFinding(finding: Finding, waivers: Config['waivers'], dismissals: readonly Dismissal[]): Finding {
  const waiver = waivers.findLast((each) => isWaivedBy(each, finding));
  const accepted =
    dismissals.findLast(({ id }) => id === finding.id) ??
    (waiver && { by: null, reason: waiver.until ? `${waiver.reason} (until ${waiver.until})` : waiver.reason });
  if (!accepted) return finding;
  return {
    ...finding,
    severity: 'note',
    settled: { by: accepted.by, reason: accepted.reason, severity: finding.severity },
  };
}
