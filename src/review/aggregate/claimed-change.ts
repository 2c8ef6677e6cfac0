import type { ReportedChange } from '../report.js';
import type { ReportFile } from './parse-report.js';

/** The commits that most reports are about, so that the odd one out gets the error. */
export function claimedChange(files: readonly ReportFile[]): ReportedChange | undefined {
  const changes = files.flatMap((file) => ('report' in file ? file.report.change : []));
  const votes = ({ base, head }: ReportedChange): number =>
    changes.filter((change) => change.base === base && change.head === head).length;
  return changes.toSorted((a, b) => votes(b) - votes(a))[0];
}
