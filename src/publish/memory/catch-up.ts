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
 * A review takes minutes. Meanwhile another run can find a blocker in the same commits or run their tests, and a maintainer can make or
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
    const checks = Object.values(memory.missedChecks(lens.name, now.earlier.get(lens.name))).filter(
      (each) => each.base === base,
    );
    const missed = memory
      // A lens that is not needed keeps its model's blockers only for a push that needs it again.
      .missed(lens.name, lens.notNeeded ? null : now.earlier.get(lens.name))
      // The other run may have read another description.
      .filter(({ finding, seenAt }) => seenAt.head === head && seenAt.base === base && finding.path !== null)
      .map(({ finding }) => finding)
      .concat(checks.flatMap(({ findings }) => findings));
    const isOther = ({ id }: { id: string }): boolean => missed.every((finding) => finding.id !== id);
    const findings = [...lens.findings.filter(isOther), ...missed].map((finding) =>
      settleFinding(unsettled(finding), waivers, now.dismissals),
    );
    const error = [lens.error ?? [], ...checks.map(({ errors }) => errors)].flat().join('\n\n') || null;
    const caughtUp = { findings: mostSevereFirst(findings), fixed: lens.fixed.filter(isOther), error };
    return {
      ...lens,
      ...caughtUp,
      tests: lens.tests ?? checks.find(({ tests }) => tests)?.tests,
      verdict: lensVerdict(findings, error),
    };
  });
  return { ...report, ...concluded(lenses) };
}

function unsettled({ settled, ...finding }: Finding): Finding {
  return { ...finding, severity: settled?.severity ?? finding.severity };
}
