import type { Config } from '../../config/index.js';
import type { Finding } from '../../probes/index.js';
import {
  type LensResult,
  type Memory,
  type Report,
  concluded,
  lensVerdict,
  mostSevereFirst,
  settleFinding,
} from '../../review/index.js';
import { PullMemory } from './pull-memory.js';

/**
 * A review takes minutes. Meanwhile another run can find a blocker in the same commits, and a maintainer can make or
 * withdraw a dismissal. This brings the report up to date with those. The reasons in `now` must be masked already.
 */
export function catchUp(
  report: Report,
  memory: PullMemory,
  now: Pick<Memory, 'earlier' | 'dismissals'>,
  waivers: Config['waivers'],
): Report {
  const { base, head } = report.change;
  const lenses = report.lenses.map((lens): LensResult => {
    const missed = memory
      .missed(lens.name, now.earlier.get(lens.name))
      // The other run may have read another description.
      .filter(({ finding, seenAt }) => seenAt.head === head && seenAt.base === base && finding.path !== null)
      .map(({ finding }) => finding);
    const isOther = ({ id }: { id: string }): boolean => missed.every((finding) => finding.id !== id);
    const findings = [...lens.findings.filter(isOther), ...missed].map((finding) =>
      settleFinding(unsettled(finding), waivers, now.dismissals),
    );
    const verdict = lensVerdict(findings, lens.error);
    return { ...lens, findings: mostSevereFirst(findings), fixed: lens.fixed.filter(isOther), verdict };
  });
  return { ...report, ...concluded(lenses) };
}

function unsettled({ settled, ...finding }: Finding): Finding {
  return { ...finding, severity: settled?.severity ?? finding.severity };
}
