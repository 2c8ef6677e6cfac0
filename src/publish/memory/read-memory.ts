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
import type { Redactor } from '../../system/index.js';
import { OwnComments } from '../comments/own-comments.js';
import { readDismissals } from '../disputes/read-dismissals.js';
import { type Destination, isLocal } from '../thread.js';
import { PullMemory } from './pull-memory.js';
import { decodeMemories } from './stored-memories.js';

/** What a pull request's comments remember. It rejects if they cannot be read: that is no first round. */
export async function readMemory(to: Destination): Promise<PullMemory> {
  const pr = to.target.pr ?? to.queuedPr;
  if (pr === undefined) return new PullMemory();
  const { own, all } = await new OwnComments(pr, isLocal(to)).read(to.github);
  return new PullMemory(decodeMemories(own), await readDismissals(to.github, all, to.onWarning));
}

/** The same, with secrets masked in the reasons for dismissals. */
export async function readMaskedMemory(to: Destination, redactor: Redactor): Promise<PullMemory> {
  const { earlier, dismissals } = await readMemory(to);
  const masked = dismissals.map(async (each) => ({ ...each, reason: await redactor.text(each.reason) }));
  return new PullMemory(earlier, await Promise.all(masked));
}

/**
 * A review takes minutes, in which another run can find a blocker, and a maintainer can dismiss one.
 * Adds to a report what has happened since its run read `memory`: blockers that another run has found in the same
 * commits, and dismissals made or withdrawn. The reasons in `now` must be redacted already.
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
